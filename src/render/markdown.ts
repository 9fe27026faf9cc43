import type { Report } from "../report/schema.ts";
import type { Block, Line, Tone } from "./blocks.ts";
import { compose } from "./compose.ts";
import { inertPreformatted } from "./inert.ts";
import { inline, inlineCell } from "./markdown-inline.ts";

const ICONS: Record<Tone, string> = { danger: "⛔", warning: "⚠️", note: "ℹ️", good: "✅" };
const ALERTS = { danger: "CAUTION", warning: "WARNING", note: "NOTE" };

const bullet = (item: Line): string => `- ${inline(item)}`;
const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

function fenced(language: string, lines: readonly string[]): string {
  const body = lines.map(inertPreformatted).join("\n");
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
    case "alert": {
      const lines = block.items.map(block.items.length > 1 ? bullet : inline);
      return [`[!${ALERTS[block.tone]}]`, ...lines].map((text) => `> ${text}`).join("\n");
    }
    case "table": {
      const rows = block.rows.map((cells) => cells.map((cell) => cell.map(inlineCell).join("<br>")));
      return [block.columns, block.columns.map(() => "---"), ...rows].map(row).join("\n");
    }
    case "preformatted":
      return fenced(block.language, block.lines);
    case "fold": {
      const summary = block.summary.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
      return `<details${block.open ? " open" : ""}><summary>${summary}</summary>\n\n${writeAll(block.blocks)}\n\n</details>`;
    }
  }
}

function writeAll(blocks: readonly Block[]): string {
  return blocks.map(write).join("\n\n");
}

/** The pull request comment, without its hidden marker. */
export function renderMarkdown(report: Report): string {
  return `${writeAll(compose(report))}\n`;
}
