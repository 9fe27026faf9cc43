import type { Row } from "./blocks.ts";
import { escapeLine, visible, withoutCommands } from "./escape.ts";

/** A comment shows about this many columns of a code block before it scrolls. */
const WIDTH = 104;
const MAX_NOTE_COLUMN = 64;
const INDENTS = [2, 6, 10];

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/**
 * The lines of a diff. Each starts with our own sign and indent, and no text can break its line, so a value cannot pass
 * for a resource, another attribute or the end of a fence. `update` is the sign of an update.
 */
export function diffText(rows: readonly Row[], update: "~" | "!"): { sign: Row["sign"]; text: string; note: string }[] {
  const start = ({ sign, depth }: Pick<Row, "sign" | "depth">): string =>
    `${sign === "~" ? update : sign} `.padEnd(INDENTS[depth] ?? 0);
  const escaped = ({ depth, text }: Row): string =>
    depth === 2
      ? withoutCommands(text.split("\t").map(visible).join("\t"))
      : escapeLine(depth === 0 ? text.trim() : text);
  const lines = rows.map((row) => ({
    sign: row.sign,
    depth: row.depth,
    text: escaped(row),
    note: escapeLine(row.note ?? ""),
  }));
  const column = lines.reduce((max, row) => {
    const { length } = start(row) + row.text;
    return row.note !== "" && length <= MAX_NOTE_COLUMN ? Math.max(max, length) : max;
  }, 0);
  const comment = (text: string, depth: Row["depth"]): ReturnType<typeof diffText> =>
    wrapped(text, WIDTH - 6).map((line) => ({ sign: "#", text: start({ sign: "#", depth }) + line, note: "" }));
  return lines.flatMap(({ sign, depth, text, note }) => {
    if (sign === "#") return comment(text, depth);
    const line = withoutCommands(start({ sign, depth }) + text).trimEnd();
    if (note === "") return { sign, text: line, note };
    const fitting = [line.padEnd(column), line].find(({ length }) => length + note.length + 4 <= WIDTH);
    return fitting === undefined
      ? [{ sign, text: line, note: "" }, ...comment(note, 1)]
      : { sign, text: fitting, note: `  # ${note}` };
  });
}
