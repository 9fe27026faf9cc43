import { isList, isObject, type Value, type ValueObject } from "../plan/value.ts";

/** These patterns are for text that is known to be valid and has no space, so they only have to find the ends. */
const REST_OF_STRING = String.raw`[^"\\]*(?:\\.[^"\\]*)*"`;
/** An escape may stand for a bracket. */
const WORDS = String.raw`"(?![{[\\])${REST_OF_STRING}`;
const PLAIN = String.raw`${WORDS}|null|false|true|[-\d.]+|\{\}|\[(?:${WORDS},?)*\]`;

function container(levels: number): string {
  const inner = levels > 1 ? `|${container(levels - 1)}` : "";
  return String.raw`[{[](?:"${REST_OF_STRING}|[^"{}[\]]${inner})*[}\]]`;
}

const ANY = String.raw`"${REST_OF_STRING}|[-\w.]+|${container(6)}`;
const MAX_MEMBERS = 300;
const MAX_KEPT = 40;

export const opensDocument = (text: string): boolean => text[0] === "{" || text[0] === "[";

const isWords = (value: Value): boolean => typeof value === "string" && !opensDocument(value);

function isPlain(value: Value): boolean {
  if (isList(value)) return value.every(isWords);
  return isObject(value) ? Object.keys(value).length === 0 : typeof value !== "string" || isWords(value);
}

/** Gives part of the object that a valid JSON text holds, or undefined if the text has another shape. */
export type Prefilter = (json: string) => Value | undefined;

/**
 * For objects with the members of `sample`, in its order. It parses those that are wanted, and any with a name or a
 * document somewhere inside. Passing over the others is several times as fast.
 */
export function prefilterFor(sample: ValueObject, isWanted: (name: string) => boolean): Prefilter {
  const names = Object.keys(sample);
  const kept = new Set(names.filter((name) => isWanted(name) || !isPlain(sample[name] ?? null)));
  if (names.length > MAX_MEMBERS || kept.size > MAX_KEPT || !names.every((name) => /^\w{1,99}$/.test(name)))
    return () => undefined;
  const members = names.map((name) => (kept.has(name) ? `("${name}":(?:${ANY}))` : `"${name}":(?:${PLAIN})`));
  const pattern = new RegExp(String.raw`^\{${members.join()}\}$`);
  if (kept.size === 0) return (json) => (pattern.test(json) ? {} : undefined);
  return (json) => {
    const found = pattern.exec(json);
    return found ? (JSON.parse(`{${found.slice(1).join()}}`) as Value) : undefined;
  };
}
