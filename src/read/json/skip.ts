import { parseJson, type ParsedJson } from "../../plan/json.ts";
import { EntryReader, type Unparsed } from "./entry.ts";

/** Shorter texts are parsed in one go. */
export const LARGE = 1_000_000;
const ENTRY_START = '{"address":';

/** In its `root`, the entries of resources that do not change may still be tagged strings. */
export interface PlanJson extends ParsedJson {
  /** The entry that a part of `root` stands in for, if it is such a string. */
  readonly unparsed: (part: unknown) => Unparsed | undefined;
}

/** The text with each such entry replaced by what `standIn` returns for it. */
export function withoutBulk(text: string, standIn: (entry: Unparsed) => string): string {
  const reader = new EntryReader();
  const pieces: string[] = [];
  let copied = 0;
  for (let at = text.indexOf(ENTRY_START); at >= 0; at = text.indexOf(ENTRY_START, Math.max(at + 1, copied))) {
    const entry = reader.read(text, at);
    if (entry === undefined) continue;
    pieces.push(text.slice(copied, at), standIn(entry));
    copied = at + entry.json.length;
  }
  pieces.push(text.slice(copied));
  return pieces.join("");
}

/**
 * Most of a large plan is entries that are wanted late or never, and checking them is far quicker than parsing them.
 * Whatever has another form, such as deeper nesting, a long number or an error, is parsed as usual.
 * Undefined unless the text is one JSON document. The parser's own error quotes the text, which may hold a secret.
 */
export function parsePlanJson(text: string): PlanJson | undefined {
  const tag = `~${Math.random().toString(36)}@`;
  const skipped: Unparsed[] = [];
  const unparsed = (part: unknown): Unparsed | undefined =>
    typeof part === "string" && part.startsWith(tag) ? skipped[Number(part.slice(tag.length))] : undefined;
  const lean = text.length < LARGE ? text : withoutBulk(text, (entry) => `"${tag}${skipped.push(entry) - 1}"`);
  try {
    return { ...parseJson(lean, (part) => unparsed(part)?.whole()), unparsed };
  } catch {
    return undefined;
  }
}
