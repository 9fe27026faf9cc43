import { InputError } from "../errors.ts";
import { exactNumber } from "./decimal.ts";
import type { Value } from "./value.ts";
import { INPUT } from "../messages/input.ts";

/** Deeper values are refused, so that everything else may recurse. */
export const MAX_DEPTH = 256;
/** A number of fewer characters always survives a float64. */
export const LONG_NUMBER = 16;

export interface ParsedJson {
  /** Long numbers may still be tagged strings here. */
  readonly root: unknown;
  /** Turns a part of `root` into a Value, in place. */
  readonly toValue: (part: unknown) => Value;
}

export function tooDeep(): InputError {
  return new InputError(INPUT.tooDeep({ max: MAX_DEPTH }));
}

export const inNumber = (code: number): boolean => (code >= 48 && code <= 57) || code === 46;

function isEscaped(text: string, quote: number): boolean {
  let at = quote;
  while (text[at - 1] === "\\") at--;
  return (quote - at) % 2 === 1;
}

/**
 * Whether `at` is inside a string, given the answer for an earlier position. Only punctuation or space comes before
 * an opening quote, so the walk back usually ends at the first or second quote.
 */
function isInString(text: string, at: number, earlier: { at: number; inside: boolean }): boolean {
  let odd = false;
  for (let quote = at - 1; quote >= earlier.at; quote--) {
    if (text[quote] !== '"' || isEscaped(text, quote)) continue;
    if (/[^{[,:\s]/.test(text.charAt(quote - 1))) return odd;
    odd = !odd;
  }
  return earlier.inside !== odd;
}

/** Rewrites each long number as a tagged string. It looks at one character in 16, which no long number can avoid. */
function tagLongNumbers(text: string, tag: string): string {
  const pieces: string[] = [];
  const earlier = { at: 0, inside: false };
  let copied = 0;
  for (let probe = 0; probe < text.length; probe += LONG_NUMBER) {
    if (!inNumber(text.charCodeAt(probe))) continue;
    let start = probe;
    while (inNumber(text.charCodeAt(start - 1))) start--;
    while (inNumber(text.charCodeAt(probe))) probe++;
    if (probe - start < LONG_NUMBER) continue;
    if (text[start - 1] === "-") start--;
    if (/[^[,:\s]/.test(text.charAt(start - 1))) continue;
    earlier.inside = isInString(text, start, earlier);
    earlier.at = start;
    if (earlier.inside) continue;
    probe += /^[eE][+-]?\d+/.exec(text.slice(probe, probe + 11))?.[0].length ?? 0;
    const number = text.slice(start, probe);
    if (typeof exactNumber(number) !== "object") continue;
    pieces.push(text.slice(copied, start), `"${tag}${number}"`);
    copied = probe;
  }
  return pieces.length === 0 ? text : pieces.join("") + text.slice(copied);
}

/**
 * `JSON.parse` with exact numbers. Its SyntaxError quotes the text, so never show it.
 * `standsFor` gives the value of a string that the caller put in that value's place.
 */
export function parseJson(text: string, standsFor?: (part: string) => Value | undefined): ParsedJson {
  const tag = `~${Math.random().toString(36)}=`;
  const revive = (part: unknown, depth: number): unknown => {
    if (typeof part === "string")
      return part.startsWith(tag) ? exactNumber(part.slice(tag.length)) : (standsFor?.(part) ?? part);
    if (typeof part !== "object" || part === null) return part ?? null;
    if (depth > MAX_DEPTH) throw tooDeep();
    const container = part as Record<string, unknown>;
    for (const key of Array.isArray(part) ? part.keys() : Object.keys(part)) {
      const inner = container[key];
      const revived = revive(inner, depth + 1);
      if (revived !== inner) container[key] = revived;
    }
    return part;
  };
  return { root: JSON.parse(tagLongNumbers(text, tag)), toValue: (part) => revive(part, 1) as Value };
}

/** A JSON object or list held in a string, or undefined if the string is anything else. */
export function parseJsonDocument(text: string): Value | undefined {
  // An exponent of three digits may overflow, and different numbers would then be equal.
  if (!/^\s*[[{]/.test(text) || /\d[eE][+-]?\d{3,9}\s{0,99}[,\]}]/.test(text)) return undefined;
  try {
    const { root, toValue } = parseJson(text);
    return toValue(root);
  } catch {
    return undefined;
  }
}
