import { ANNOTATION } from "../messages/comment.ts";
import type { Report, SuggestionReport } from "../report/schema.ts";
import { join, prose, type Block, type Line } from "./blocks.ts";
import { diffText } from "./diff-text.ts";
import { fit, type FitOptions, type Limit } from "./fit.ts";
import { escapePreformatted } from "./escape.ts";
import { inline, inlineCell, inlineHtml } from "./markdown-inline.ts";

/** GitHub takes 65,536 characters. The rest is for the marker, whose encoded key may take 1,800. */
export const COMMENT_LIMIT: Limit = { max: 63_000, unit: "characters" };
/** GitHub drops a step's summary of more than 1 MiB. */
export const SUMMARY_LIMIT: Limit = { max: 1_000_000, unit: "bytes" };

const ICONS = { danger: "⛔", warning: "⚠️", note: "ℹ️", good: "✅" };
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
      return `### ${ICONS[block.tone]} ${inline(block.line)}`;
    case "heading":
      return `#### ${inline(block.line)}`;
    case "paragraph":
      return inline(block.line);
    case "list":
      return block.items.map(bullet).join("\n");
    case "alert":
      // A backslash ends a line without starting a paragraph.
      return `> [!${ALERTS[block.tone]}]\n> ${block.items.map((item) => inline(item) || "…").join("\\\n> ")}`;
    case "table": {
      const [columns = [], ...rows] = block.rows.map((cells) => cells.map(inlineCell));
      return [columns, columns.map(() => "---"), ...rows].map(row).join("\n");
    }
    case "diff": {
      // GitHub colours a line that starts with `!`, and none that starts with `~`.
      const lines = diffText(block.entries.flat(), "!").map(({ text, note }) => text + note);
      return fenced("diff", lines.map(escapePreformatted).join("\n"));
    }
    case "snippet":
      return fenced(block.language, block.lines.map(escapePreformatted).join("\n"));
    case "fold":
      return `<details><summary>${inlineHtml(block.summary)}</summary>\n\n${writeAll(block.blocks)}\n\n</details>`;
  }
}

function writeAll(blocks: readonly Block[]): string {
  return blocks.map(write).join("\n\n");
}

export const writeMarkdown = (blocks: readonly Block[]): string => `${writeAll(blocks)}\n`;

/** The report without the hidden marker. It fits a pull request comment, unless another limit is given. */
export function renderMarkdown(report: Report, options: FitOptions = {}): string {
  return fit(report, writeMarkdown, {
    limit: COMMENT_LIMIT,
    ...options,
    hasFolds: true,
    inPullRequest: options.inPullRequest ?? true,
  });
}

/** The text of a review comment. Undefined if a line would have to be escaped, since a click writes it as it stands. */
export function renderSuggestion(
  { summary, new: lines }: SuggestionReport,
  language = "suggestion",
): string | undefined {
  if (lines.some((text) => escapePreformatted(text) !== text)) return undefined;
  const fence = fenced(language, lines.join("\n"));
  return `${inline(prose(summary))}\n\n${lines.length > 0 ? fence : fence.replace("\n\n", "\n")}`;
}

/** The answer to an approval that has not taken effect. */
export function renderReply(why: string): string {
  return inline(join([prose(ANNOTATION.notRerun), prose(why)]));
}
