import { groupBy, uniqueBy } from "../common/collections.ts";
import { realigned } from "../hcl/align.ts";
import type { Range, SourceFile } from "../hcl/hcl.ts";
import { indented } from "../hcl/print.ts";
import type { Edit } from "./remedy.ts";

/** Turns edits into the new text of their files. */

export interface Splice extends Range {
  readonly text: string;
}

export interface Patched {
  readonly file: SourceFile;
  readonly text: string;
}

const INDENT = "  ";
const HEREDOC = /(chomp\()?<<(EOT\d*)\n([^]*?\n)\2(?:\n\))?/g;

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";

function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end - Number(text[end - 1] === "\r");
}

/** The comments inside what is replaced. A here-document has none. */
function commentsIn(old: string): string[] {
  const found = old.includes("<<") ? [] : old.match(/"(?:[^"\\\n]|\\.)*"|\/\*[^]*?\*\/|(?:#|\/\/)[^\r\n]*/g);
  return (found ?? []).filter((token) => !token.startsWith('"'));
}

function above({ file, start }: Range, text: string): Splice {
  // The comment on a block stays with it. A line with `*/` may end a comment that starts further up.
  let at = lineStart(file.text, start);
  if (file.text.slice(at, start).trim() !== "") return { file, start, end: start, text: `\n${text}\n` };
  while (at > 0 && /^(#|\/\/)(?![^]*\*\/)/.test(file.text.slice(lineStart(file.text, at - 1), at)))
    at = lineStart(file.text, at - 1);
  if (at === 0 && file.text.startsWith("\uFEFF")) at = 1;
  return { file, start: at, end: at, text: `${text}\n` };
}

/** Before a closing brace. A block on one line is opened up. */
function inserted({ file, start }: Range, text: string): Splice {
  const [from, indent] = [lineStart(file.text, start), indentAt(file.text, start)];
  const member = `${indented(text, indent + INDENT)}\n`;
  const lead = file.text.slice(from, start);
  if (lead.trim() === "") return { file, start: from, end: from, text: (/^[\w-]+ \{/.test(text) ? "\n" : "") + member };
  const open = lead.indexOf("{") + 1;
  const only = lead.slice(open).trim();
  return { file, start: from + open, end: start, text: `\n${only && `${indent}${INDENT}${only}\n`}${member}${indent}` };
}

function replaced({ file, start, end }: Range, text: string): Splice {
  const [from, to, indent] = [lineStart(file.text, start), lineEnd(file.text, end), indentAt(file.text, start)];
  const [lead, tail] = [file.text.slice(from, start), file.text.slice(end, to)];
  if (lead.trim() !== "") {
    const own = text.includes("\n") ? `\n${indented(text, indent + INDENT)}\n${indent}` : text && ` ${text} `;
    return { file, start: from + lead.trimEnd().length, end: to - tail.trimStart().length, text: own };
  }
  const keepsTail = text !== "" && !text.includes("\n");
  const comments = [...commentsIn(file.text.slice(start, end)), ...(keepsTail ? [] : commentsIn(tail))];
  const lines = [...comments, ...(text === "" ? [] : [text])].join("\n");
  if (lines === "") return { file, start: from, end: file.text.indexOf("\n", to) + 1 || to, text: "" };
  // An argument that keeps its name keeps the space before its sign.
  const [name = ""] = /^[\w-]+ *= /.exec(file.text.slice(start, end)) ?? [];
  const own =
    comments.length === 0 && keepsTail && text.startsWith(name.replace(/ +/, " "))
      ? name + text.slice(name.replace(/ +/, " ").length)
      : lines;
  return { file, start, end: keepsTail ? end : to, text: indented(own, indent).slice(indent.length) };
}

export function spliceOf({ range, text, form }: Edit): Splice | undefined {
  if (range === undefined) return undefined;
  const isCrlf = range.file.text.includes("\r\n");
  // In such a file, a here-document's line endings would become a part of its value.
  const plain = isCrlf
    ? text.replace(HEREDOC, (_, chomp: string | undefined, __, body: string) =>
        JSON.stringify(chomp ? body.slice(0, -1) : body),
      )
    : text;
  let splice: Splice;
  if (form === "inline") splice = { ...range, text };
  else if (form === "above") splice = above(range, plain);
  else if (range.start < range.end) splice = replaced(range, plain);
  else splice = plain === "" ? { ...range, text } : inserted(range, plain);
  return isCrlf ? { ...splice, text: splice.text.replace(/\r?\n/g, "\r\n") } : splice;
}

export const splicesOf = (edits: readonly Edit[]): Splice[] => edits.flatMap((edit) => spliceOf(edit) ?? []);

/** Several plans may ask for the very same edit of a module that they share. */
const spliceKey = ({ file, start, end, text }: Splice): string => JSON.stringify([file.path, start, end, text]);

export function overlap(a: Splice, b: Splice): boolean {
  return a.file.path === b.file.path && a.start < b.end && b.start < a.end && spliceKey(a) !== spliceKey(b);
}

export function spliced({ file, start, end }: Range, splices: readonly Splice[]): string {
  const sorted = uniqueBy(splices, spliceKey).sort((a, b) => a.start - b.start || a.end - b.end);
  const pieces = sorted.map((one, at) => file.text.slice(sorted[at - 1]?.end ?? start, one.start) + one.text);
  return pieces.join("") + file.text.slice(sorted.at(-1)?.end ?? start, end);
}

/** Each file that changes. No two of the splices may overlap. */
export function patch(splices: readonly Splice[]): Patched[] {
  return [...groupBy(splices, ({ file }) => file.path).values()].flatMap((own) => {
    const file = own[0]?.file;
    if (file === undefined) return [];
    const text = realigned(file, spliced({ file, start: 0, end: file.text.length }, own));
    return text === file.text ? [] : [{ file, text }];
  });
}
