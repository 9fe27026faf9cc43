import { number } from "../messages/prose.ts";
import { code, line, paragraph, type Block, type Cell, type Line, type Plain } from "./blocks.ts";
import { counted } from "./words.ts";

/** Ways to make blocks smaller. They work before any markup is written, so they cannot break it. */

const MAX_TEXT_LENGTH = 400;
const MAX_LINE_LENGTH = 1500;
const MAX_SNIPPET_LENGTH = 8000;
/** How many of each count as one row. */
const PER_ROW = { fingerprints: 50, names: 3, treeLines: 3, blocks: 2 };
/** Enough for a finding's own blocks, so that only a long run of fixes or warnings is cut. */
const FEWEST_BLOCKS = 8;

/** Keeps both ends, since the end of an address is what tells it from its neighbours. */
export function clip(text: string, most = MAX_TEXT_LENGTH): string {
  if (text.length <= most) return text;
  const start = text.slice(0, most / 2).replace(/[\ud800-\udbff]$/, "");
  return `${start}…${text.slice(-most / 2).replace(/^[\udc00-\udfff]/, "")}`;
}

/** These three give back the very same value if nothing changes, which tells a caller that nothing was left out. */
function orSame<T>(list: readonly T[], edited: readonly T[]): readonly T[] {
  return list.length === edited.length && list.every((item, index) => item === edited[index]) ? list : edited;
}

const mapped = <T>(list: readonly T[], edit: (item: T) => T): readonly T[] => orSame(list, list.map(edit));

export function withField<T, K extends keyof T>(object: T, key: K, value: T[K]): T {
  return object[key] === value ? object : { ...object, [key]: value };
}

function clipLine(spans: Line): Line {
  if (spans.reduce((sum, { text }) => sum + text.length, 0) <= MAX_TEXT_LENGTH) return spans;
  let length = 0;
  const clipped = mapped(spans, (span) => withField(span, "text", clip(span.text)));
  const kept = clipped.filter(({ text }) => (length += text.length) <= MAX_LINE_LENGTH);
  return kept.length < spans.length ? line`${kept} …` : clipped;
}

type Blocks = readonly Block[];

/** Applies a change to each block, those inside others first. */
function eachPlain(blocks: readonly Plain[], change: (block: Plain) => Plain[]): readonly Plain[] {
  const opened = (block: Plain): Plain => {
    if (block.kind === "fold") return withField(block, "blocks", eachPlain(block.blocks, change));
    if (block.kind !== "entries") return block;
    return withField(
      block,
      "entries",
      mapped(block.entries, (entry) => eachPlain(entry, change)),
    );
  };
  return orSame(
    blocks,
    blocks.flatMap((block) => change(opened(block))),
  );
}

function each(blocks: Blocks, change: (block: Plain) => Plain[], items = (all: Cell): Cell => all): Blocks {
  const changed = blocks.flatMap((block): readonly Block[] => {
    if (block.kind === "alert") return [withField(block, "items", items(block.items))];
    if (block.kind !== "headline") return eachPlain([block], change);
    return [withField(block, "line", orSame(block.line, items([block.line]).flat()))];
  });
  return orSame(blocks, changed);
}

const withCells = (table: Extract<Plain, { kind: "table" }>, edit: (cell: Cell) => Cell): Plain =>
  withField(
    table,
    "rows",
    mapped(table.rows, (row) => mapped(row, edit)),
  );

const clipLines = (lines: Cell): Cell => mapped(lines, clipLine);

const isSnippet = (language: string): boolean => language === "hcl" || language === "sh";

function clipBlock(block: Plain): Plain {
  if (block.kind === "entries") return block;
  if (block.kind === "fold") return withField(block, "summary", clipLine(block.summary));
  if ("line" in block) return withField(block, "line", clipLine(block.line));
  if ("items" in block) return withField(block, "items", clipLines(block.items));
  if ("rows" in block) return withCells(block, clipLines);
  if (!isSnippet(block.language))
    return withField(
      block,
      "lines",
      mapped(block.lines, (text) => clip(text)),
    );
  // Half a command is worse than none.
  if (block.lines.join("\n").length <= MAX_SNIPPET_LENGTH) return block;
  return paragraph(line`The snippet is too long to show here. It is under ${code("remedies")} in the whole report.`);
}

export function withoutLongTexts(blocks: Blocks): Blocks {
  return each(blocks, (block) => [clipBlock(block)], clipLines);
}

/** A create or a delete keeps the line that says what it is. */
export function withoutListings(blocks: Blocks): Blocks {
  return each(blocks, (block) => [block.kind === "fold" && block.values ? paragraph(block.summary) : block]);
}

/** A difference keeps its path, and loses its two values. */
export function withoutValues(blocks: Blocks): Blocks {
  const bareLine = (spans: Line): Line =>
    orSame(
      spans,
      spans.filter((span) => !span.value),
    );
  const bare = (cell: Cell): Cell =>
    orSame(
      cell,
      cell.map(bareLine).filter((spans) => spans.length > 0),
    );
  return each(blocks, (block): Plain[] => {
    if (block.kind === "preformatted" && block.language === "diff") return [];
    if (block.kind === "paragraph") return [withField(block, "line", bareLine(block.line))];
    if (block.kind === "list") return [withField(block, "items", mapped(block.items, bareLine))];
    return [block.kind === "table" ? withCells(block, bare) : block];
  });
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
    case "entries":
      return [{ ...block, entries: block.entries.slice(0, most) }, ...rest(block.entries.length - most, "entry")];
    case "approval": {
      const fingerprints = block.fingerprints.slice(0, most * PER_ROW.fingerprints);
      return [{ ...block, fingerprints }, ...rest(block.fingerprints.length - fingerprints.length, "fingerprint")];
    }
    case "preformatted": {
      const lines = isSnippet(block.language) ? block.lines : block.lines.slice(0, most * PER_ROW.treeLines);
      return [{ ...block, lines }, ...rest(block.lines.length - lines.length, "line")];
    }
    default:
      return [block];
  }
}

/** Keeps the first rows of each table, list and tree, and says beside each how many are missing. */
export function withFirstRows(blocks: Blocks, most: number): Blocks {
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
