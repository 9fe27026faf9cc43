import type { Report } from "../report/schema.ts";
import { merged, type Block, type Line, type Row, type Tone } from "./blocks.ts";
import { diffText } from "./diff-text.ts";
import { fit, type FitOptions } from "./fit.ts";
import { escapeLine, escapePreformatted, withoutCommands } from "./escape.ts";

type Style = Tone | "strong" | "code" | "faint";
type Paint = (style: Style, text: string) => string;

/** The codes that start and end each style. Bold and colour end separately, so one may stand inside the other. */
const ANSI: Record<Style, readonly [number, number]> = {
  danger: [31, 39],
  warning: [33, 39],
  note: [34, 39],
  good: [32, 39],
  code: [36, 39],
  strong: [1, 22],
  faint: [2, 22],
};

const SIGNS: Partial<Record<Row["sign"], Style>> = {
  "+": "good",
  "-": "danger",
  "-/+": "danger",
  "~": "warning",
  "#": "faint",
};

const coloured: Paint = (style, text) => text && `\u001b[${ANSI[style][0]}m${text}\u001b[${ANSI[style][1]}m`;
const uncoloured: Paint = (_style, text) => text;

function inline(line: Line, paint: Paint): string {
  const spans = merged(line).map(({ style, text, href }) =>
    style === "text" ? escapeLine(href ?? text) : paint(style, escapeLine(text)),
  );
  return spans.join("");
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
      return block.items.map((item) => `  ${inline(item, paint)}`);
    case "alert":
      return block.items.map((item) => `${paint(block.tone, "│")} ${inline(item, paint)}`);
    case "table": {
      const rows = block.rows.map((cells) => cells.map((cell) => inline(cell, uncoloured)));
      const widths = rows[0]?.map((_, at) => rows.reduce((max, cells) => Math.max(max, cells[at]?.length ?? 0), 0));
      return rows.map((cells) =>
        `  ${cells.map((cell, at) => cell.padEnd(Math.min(widths?.[at] ?? 0, 60))).join("  ")}`.trimEnd(),
      );
    }
    case "diff":
      return diffText(block.entries.flat(), "~").map(({ sign, text, note }) => {
        const style = SIGNS[sign];
        return `  ${style ? paint(style, text) : text}${paint("faint", note)}`;
      });
    case "snippet":
      // It is not indented, since that would break a pasted here-document.
      return block.lines.map(escapePreformatted);
    case "fold":
      return writeAll(block.blocks, paint);
  }
}

const writeAll = (blocks: readonly Block[], paint: Paint): string[] =>
  blocks.flatMap((block) => ["", ...write(block, paint)]).slice(1);

/** The report for a terminal or a CI log. */
export function renderTerminal(
  report: Report,
  { colour, inPullRequest = false, ...options }: FitOptions & { readonly colour: boolean },
): string {
  const text = (blocks: readonly Block[]): string =>
    `${writeAll(blocks, colour ? coloured : uncoloured)
      .map(withoutCommands)
      .join("\n")}\n`;
  return fit(report, text, { ...options, sourceUrl: undefined, hasFolds: false, inPullRequest });
}
