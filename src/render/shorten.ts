import { number } from "../report/prose.ts";
import { code, line, paragraph, type Block, type Cell, type Line, type Plain } from "./blocks.ts";
import { counted } from "./words.ts";

/** Ways to make blocks smaller. They work before any markup is written, so they cannot break it. */

const LONGEST_TEXT = 400;
const LONGEST_LINE = 1500;
const LONGEST_SNIPPET = 8000;
/** How many of each count as one row. */
const PER_ROW = { fingerprints: 50, names: 3, treeLines: 3, blocks: 2 };
/** Enough for a finding's own blocks, so that only a long run of fixes or warnings is cut. */
const FEWEST_BLOCKS = 8;

/** Keeps both ends, since the end of an address is what tells it from its neighbours. */
export function clip(text: string, most = LONGEST_TEXT): string {
  if (text.length <= most) return text;
  const start = text.slice(0, most / 2).replace(/[\ud800-\udbff]$/, "");
  return `${start}…${text.slice(-most / 2).replace(/^[\udc00-\udfff]/, "")}`;
}

function clipLine(spans: Line): Line {
  let length = 0;
  const clipped = spans.map((span) => ({ ...span, text: clip(span.text) }));
  const kept = clipped.filter(({ text }) => (length += text.length) <= LONGEST_LINE);
  return kept.length < spans.length ? line`${kept} …` : kept;
}

/** Applies a change to each block, inside folds too. */
function each(blocks: readonly Block[], change: (block: Plain) => Plain[], items = (all: Cell): Cell => all): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.kind === "fold") return [{ ...block, blocks: block.blocks.flatMap(change) }];
    if (block.kind === "alert") return [{ ...block, items: items(block.items) }];
    return block.kind === "headline" ? [{ ...block, line: items([block.line]).flat() }] : change(block);
  });
}

function clipBlock(block: Plain): Plain {
  if ("line" in block) return { ...block, line: clipLine(block.line) };
  if ("items" in block) return { ...block, items: block.items.map(clipLine) };
  if ("rows" in block) return { ...block, rows: block.rows.map((row) => row.map((cell) => cell.map(clipLine))) };
  if (block.language === "text") return { ...block, lines: block.lines.map((text) => clip(text)) };
  // Half a command is worse than none.
  if (block.lines.join("\n").length <= LONGEST_SNIPPET) return block;
  return paragraph(line`The snippet is too long to show here. It is under ${code("remedies")} in the whole report.`);
}

export function withoutLongTexts(blocks: readonly Block[]): Block[] {
  return each(
    blocks,
    (block) => [clipBlock(block)],
    (items) => items.map(clipLine),
  );
}

/** Tables keep the path of each difference, and lose its two values. */
export function withoutValues(blocks: readonly Block[]): Block[] {
  const bare = (cell: Cell): Cell =>
    cell.map((spans) => spans.filter((span) => !span.value)).filter((spans) => spans.length > 0);
  return each(blocks, (block) => [
    block.kind === "table" ? { ...block, rows: block.rows.map((row) => row.map(bare)) } : block,
  ]);
}

const andMore = (count: number): string => `… and ${number(count)} more`;

function firstOf(items: Cell, most: number): Cell {
  return items.length > most ? [...items.slice(0, most), line`${andMore(items.length - most)}`] : items;
}

function cutBlock(block: Plain, most: number): Plain[] {
  const rest = (count: number, noun: string): Plain[] =>
    count > 0 ? [paragraph(`… and ${counted(count, `more ${noun}`)}, left out here.`)] : [];
  switch (block.kind) {
    case "list":
    case "names":
      return [{ ...block, items: firstOf(block.items, block.kind === "names" ? most * PER_ROW.names : most) }];
    case "table": {
      const rows = block.rows.slice(0, most).map((row) => row.map((cell) => firstOf(cell, most)));
      return [{ ...block, rows }, ...rest(block.rows.length - most, "row")];
    }
    case "approval": {
      const fingerprints = block.fingerprints.slice(0, most * PER_ROW.fingerprints);
      return [{ ...block, fingerprints }, ...rest(block.fingerprints.length - fingerprints.length, "fingerprint")];
    }
    case "preformatted": {
      const lines = block.language === "text" ? block.lines.slice(0, most * PER_ROW.treeLines) : block.lines;
      return [{ ...block, lines }, ...rest(block.lines.length - lines.length, "line")];
    }
    default:
      return [block];
  }
}

/** Keeps the first rows of each table, list and tree, and says beside each how many are missing. */
export function withFirstRows(blocks: readonly Block[], most: number): Block[] {
  let end = FEWEST_BLOCKS + most * PER_ROW.blocks;
  // A fix stays with its snippet.
  if (blocks[end]?.kind === "preformatted") end += 1;
  const rest = blocks.slice(end);
  const approval = rest.filter((block) => block.kind === "approval").slice(0, 1);
  const gap = rest.length > approval.length ? [paragraph("… and more, left out here.")] : [];
  return each(
    [...blocks.slice(0, end), ...gap, ...approval],
    (block) => cutBlock(block, most),
    (items) => firstOf(items, most),
  );
}
