import { NOTE, SHORTENED } from "../messages/comment.ts";
import { paragraph, plain, prose, text, type Block, type Line, type Row } from "./blocks.ts";

/** Ways to make blocks smaller. They work before any markup is written, so they cannot break it. */

const MAX_TEXT_LENGTH = 400;
const MAX_LINE_LENGTH = 1500;
const MAX_SNIPPET_LENGTH = 8000;
/** Enough for a finding's own blocks, so that only a long run of fixes is cut. */
const MIN_BLOCKS = 12;

/** Keeps both ends, since the end of an address is what tells it from its neighbours. */
export function clip(words: string, max = MAX_TEXT_LENGTH): string {
  if (words.length <= max) return words;
  const start = words.slice(0, max / 2).replace(/[\ud800-\udbff]$/, "");
  return `${start}…${words.slice(-max / 2).replace(/^[\udc00-\udfff]/, "")}`;
}

function clipLine(line: Line): Line {
  let length = 0;
  const kept = line
    .map((span) => ({ ...span, text: clip(span.text) }))
    .filter((span) => (length += span.text.length) <= MAX_LINE_LENGTH);
  return kept.length < line.length ? [...kept, ...text(" …")] : kept;
}

const clipRow = (row: Row): Row => ({ ...row, text: clip(row.text), note: clip(row.note ?? "") });

/** Clips long texts, drops optional folds, and keeps the first `max` of each list, with the number that is missing. */
export function shortened(blocks: readonly Block[], max: number): Block[] {
  const first = <T>(all: readonly T[], edit: (one: T) => T, more: (words: string) => T, keep = max): T[] => [
    ...all.slice(0, keep).map(edit),
    ...(all.length > keep ? [more(plain(NOTE.more({ count: all.length - keep })))] : []),
  ];
  const more = (words: string, depth: Row["depth"] = 1): Row => ({ sign: "#", depth, text: words });
  const each = (block: Block): Block[] => {
    switch (block.kind) {
      case "fold":
        return block.optional ? [] : [{ ...block, blocks: shortened(block.blocks, max) }];
      case "list":
      case "alert":
        return [{ ...block, items: first(block.items, clipLine, text, max + 2) }];
      case "table":
        return [
          {
            ...block,
            rows: first(
              block.rows,
              (cells) => cells.map(clipLine),
              (words) => [text(words)],
              max + 1,
            ),
          },
        ];
      case "diff": {
        const cut = (rows: readonly Row[]): Row[] => first(rows, clipRow, more, max + 1);
        return [{ ...block, entries: first(block.entries, cut, (words) => [more(words, 0)]) }];
      }
      case "snippet":
        // Half a command is worse than none.
        return block.lines.join("\n").length <= MAX_SNIPPET_LENGTH ? [block] : paragraph(prose(SHORTENED.snippet));
      default:
        return [{ ...block, line: clipLine(block.line) }];
    }
  };
  // The last block of a finding has its approval code.
  return blocks.filter((_, at) => at < MIN_BLOCKS + max || at === blocks.length - 1).flatMap(each);
}
