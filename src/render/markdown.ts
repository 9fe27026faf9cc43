import type { Report, SuggestionReport } from "../report/schema.ts";
import { approvalLine, prose, type Block, type Line } from "./blocks.ts";
import { fit, type FitOptions, type Limit } from "./fit.ts";
import { escapePreformatted } from "./escape.ts";
import { ICONS, inline, inlineCell, inlineHtml } from "./markdown-inline.ts";

/** GitHub takes 65,536 characters. The rest is for the marker, whose encoded key may take 1,800. */
export const COMMENT_LIMIT: Limit = { most: 63_000, unit: "characters" };
/** GitHub drops a step's summary of more than 1 MiB. */
export const SUMMARY_LIMIT: Limit = { most: 1_000_000, unit: "bytes" };

const ALERTS = { danger: "CAUTION", warning: "WARNING", note: "NOTE" };

// A bare dash would make a heading of the line above it.
const bullet = (item: Line): string => `- ${inline(item) || "…"}`;
const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

function fenced(language: string, body: string): string {
  let longest = 2;
  for (const [run] of body.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

function write(block: Block): string {
  switch (block.kind) {
    case "headline":
      return `### ${ICONS[block.tone] ?? ""} ${inline(block.line)}`;
    case "heading":
      return `#### ${inline(block.line)}`;
    case "paragraph":
      return inline(block.line);
    case "list":
      return block.items.map(bullet).join("\n");
    case "names":
      return block.items.map(inline).join(", ");
    case "approval":
      // In a fence, the line is no approval, even if someone copies the whole comment.
      return `${inline(block.line)}\n\n${fenced("text", approvalLine(block.fingerprints))}`;
    case "alert": {
      const lines = block.items.map(block.items.length > 1 ? bullet : inline);
      return [`[!${ALERTS[block.tone]}]`, ...lines].map((text) => `> ${text}`).join("\n");
    }
    case "table": {
      const rows = block.rows.map((cells) => cells.map((cell) => cell.map(inlineCell).join("<br>")));
      const isFigure = (index: number): boolean => block.figures === true && index % (block.columns.length - 1) > 0;
      return [block.columns, block.columns.map((_, index) => (isFigure(index) ? "--:" : "---")), ...rows]
        .map(row)
        .join("\n");
    }
    case "preformatted":
      return fenced(
        block.language === "values" ? "hcl" : block.language,
        block.lines.map(escapePreformatted).join("\n"),
      );
    case "entries":
      return writeAll(block.entries.flat());
    case "fold":
      return `<details${block.open ? " open" : ""}><summary>${inlineHtml(block.summary)}</summary>\n\n${writeAll(block.blocks)}\n\n</details>`;
  }
}

function writeAll(blocks: readonly Block[]): string {
  return blocks.map(write).join("\n\n");
}

export const writeMarkdown = (blocks: readonly Block[]): string => `${writeAll(blocks)}\n`;

/** The report without the hidden marker. It fits a pull request comment, unless another limit is given. */
export function renderMarkdown(report: Report, options: FitOptions = {}): string {
  return fit(report, writeMarkdown, { ...options, limit: options.limit ?? COMMENT_LIMIT });
}

/** The text of a review comment. Undefined if a line would have to be escaped, since a click writes it as it stands. */
export function renderSuggestion({ summary, new: lines }: SuggestionReport): string | undefined {
  if (lines.some((text) => escapePreformatted(text) !== text)) return undefined;
  const fence = fenced("suggestion", lines.join("\n"));
  return `${inline(prose(summary))}\n\n${lines.length > 0 ? fence : fence.replace("\n\n", "\n")}`;
}

/** The answer to an approval that has not taken effect. */
export function renderReply(why: string): string {
  return `**plansift** did not run the job again. ${inline(prose(why))}`;
}
