import type { Report } from "../report/schema.ts";
import { approvalLine, merged, type Block, type Cell, type Line, type Tone } from "./blocks.ts";
import { fit, type FitOptions } from "./fit.ts";
import { escapeLine, escapePreformatted, withoutCommands } from "./escape.ts";

type Style = Tone | "strong" | "code";
type Paint = (style: Style, text: string) => string;

/** The codes that start and end each style. Bold and colour end separately, so one may stand inside the other. */
const ANSI: Record<Style, readonly [number, number]> = {
  danger: [31, 39],
  warning: [33, 39],
  note: [34, 39],
  good: [32, 39],
  code: [36, 39],
  strong: [1, 22],
};

const SIGNS = new Map<string, Style>([
  ["+", "good"],
  ["-", "danger"],
]);

const coloured: Paint = (style, text) => `\u001b[${ANSI[style][0]}m${text}\u001b[${ANSI[style][1]}m`;
const uncoloured: Paint = (_style, text) => text;

function inline(line: Line, paint: Paint): string {
  let written = "";
  for (const { style, text } of merged(line.filter((span) => span.style !== "mark")))
    written += style === "code" || style === "strong" ? paint(style, escapeLine(text)) : escapeLine(text);
  return written;
}

/** Addresses and values are too long for columns: the short cells share a line, and the last one goes below. */
function record(cells: readonly Cell[], paint: Paint): string[] {
  const texts = cells.map((cell) => cell.map((line) => inline(line, paint)));
  const details = texts.pop() ?? [];
  return [`  ${texts.flat().join("  ")}`, ...details.map((detail) => `      ${detail}`)];
}

/** Each count has its column's name beside it. */
function figures(cells: readonly Cell[], columns: readonly string[], paint: Paint): string {
  const [name = "", ...texts] = cells.map((cell) => inline(cell.flat(), paint));
  const marks = texts.pop() ?? "";
  const counts = texts.flatMap((text, index) =>
    text === "" ? [] : `${text} ${columns[index + 1]?.toLowerCase() ?? ""}`,
  );
  return `  ${[name, counts.join(", "), marks].filter((part) => part !== "").join("  ")}`;
}

function preformatted(text: string, language: string, paint: Paint): string {
  // A snippet is not indented, since that would break a pasted here-document.
  if (language === "sh" || language === "hcl") return escapePreformatted(text);
  const style = language === "diff" ? SIGNS.get(text.charAt(0)) : undefined;
  return `  ${style ? paint(style, escapePreformatted(text)) : escapePreformatted(text)}`;
}

function write(block: Block, paint: Paint): string[] {
  switch (block.kind) {
    case "headline":
      return [paint("strong", paint(block.tone, inline(block.line, uncoloured)))];
    case "heading":
      return [paint("strong", inline(block.line, uncoloured))];
    case "paragraph":
      return [inline(block.line, paint)];
    case "list":
      return block.items.map((item) => `- ${inline(item, paint)}`);
    case "names":
      return block.items.map((item) => `  ${inline(item, paint)}`);
    case "approval":
      // Indented, the line is a code block to anyone who posts this text as a comment.
      return [inline(block.line, paint), "", `    ${paint("code", approvalLine(block.fingerprints))}`];
    case "alert":
      return block.items.map((item) => `${paint(block.tone, "!")} ${inline(item, paint)}`);
    case "table":
      return block.rows.flatMap((cells) =>
        block.figures ? figures(cells, block.columns, paint) : record(cells, paint),
      );
    case "preformatted":
      return block.lines.map((line) => preformatted(line, block.language, paint));
    case "entries":
      return block.entries.flatMap((entry) => entry.flatMap((inner) => write(inner, paint)));
    case "fold":
      return block.values
        ? [inline(block.summary, paint), ...block.blocks.flatMap((inner) => write(inner, paint))]
        : [paint("strong", inline(block.summary, uncoloured)), ...writeAll(block.blocks, paint)];
  }
}

/** Each block comes after a blank line. */
function writeAll(blocks: readonly Block[], paint: Paint): string[] {
  const lines: string[] = [];
  for (const block of blocks) {
    lines.push("");
    for (const line of write(block, paint)) lines.push(line);
  }
  return lines;
}

/** What the comment says, for a terminal or a CI log. */
export function renderTerminal(report: Report, options: FitOptions & { readonly colour: boolean }): string {
  const paint = options.colour ? coloured : uncoloured;
  return fit(report, (blocks) => `${writeAll(blocks, paint).slice(1).map(withoutCommands).join("\n")}\n`, options);
}
