import { getHeapStatistics } from "node:v8";
import { InputError } from "../../errors.ts";
import { inNumber, LONG_NUMBER, MAX_DEPTH, tooDeep } from "../../plan/json.ts";
import { INPUT } from "../../messages/input.ts";
import { sentences } from "../../messages/message.ts";

/**
 * `JSON.parse` cannot be stopped, and three bytes of JSON can take 64 of the heap. A plan of 500 MB has about 23 million
 * values, 5 million of them objects and lists, and a few thousand different keys. A long number is kept exact, which
 * costs far more than any other value.
 */
const MAX = { values: 40e6, containers: 12e6, keys: 1e6, longNumbers: 1e6 };
const HEAP_BYTES = { values: 24, containers: 64 };
/** Up to here, even the worst JSON is parsed in seconds. */
const HARMLESS_VALUES = 6e6;
const PROBES = 50_000;
/** A plan's own structure is around its values, and a document that is cut off closes none of it. */
const MAX_NESTING = 8 * MAX_DEPTH;
const KEY_BITS = 22;

const [QUOTE, BACKSLASH, NEWLINE, COMMA, COLON] = [34, 92, 10, 44, 58];
/** A bracket differs from its brace in one bit. */
const opens = (char: number): boolean => (char | 32) === 123;
const closes = (char: number): boolean => (char | 32) === 125;

/** The probes are random, so that no pattern in a text can slip between them. They only decide whether to count. */
function estimateValues(text: string): number {
  const probes = Math.ceil(Math.min(PROBES, text.length / 100));
  let hits = 0;
  for (let probe = 0; probe < probes; probe++) {
    const at = Math.floor(((probe + Math.random()) * text.length) / probes);
    const char = text.charCodeAt(at);
    if (char === COMMA || opens(char)) hits++;
  }
  return hits === 0 ? 0 : (hits / probes) * text.length;
}

function tooMany(kind: keyof typeof MAX): InputError {
  return new InputError(sentences(INPUT[kind]({ millions: MAX[kind] / 1e6 }), INPUT.split));
}

/** Throws as soon as a limit is passed. Keys are told apart by a hash, so a few too few are counted. */
function count(texts: readonly string[]): typeof HEAP_BYTES {
  const seen = new Uint8Array(2 ** KEY_BITS);
  let [values, containers, keys, longNumbers] = [0, 0, 0, 0];
  for (const text of texts) {
    let [depth, hash, digits] = [0, 0, 0];
    for (let at = 0; at < text.length; at++) {
      let char = text.charCodeAt(at);
      digits = inNumber(char) ? digits + 1 : 0;
      if (digits === LONG_NUMBER && ++longNumbers > MAX.longNumbers) throw tooMany("longNumbers");
      if (char === QUOTE) {
        for (hash = 0; ++at < text.length && (char = text.charCodeAt(at)) !== QUOTE && char !== NEWLINE;) {
          hash = Math.imul(hash ^ (char === BACKSLASH ? text.charCodeAt(++at) : char), 0x9e3779b1);
        }
      } else if (char === COLON) {
        if (seen[hash >>> (32 - KEY_BITS)] === 0 && ++keys > MAX.keys) throw tooMany("keys");
        seen[hash >>> (32 - KEY_BITS)] = 1;
      } else if (char === COMMA) {
        if (++values > MAX.values) throw tooMany("values");
      } else if (opens(char)) {
        values++;
        if (++depth > MAX_NESTING) throw tooDeep();
        if (++containers > MAX.containers) throw tooMany("containers");
      } else if (closes(char)) depth--;
    }
  }
  return { values, containers };
}

/** Throws an InputError if parsing these texts together could exhaust the heap. */
export function checkBulk(texts: readonly string[], heapLimit?: number): void {
  const sum = (of: (text: string) => number): number => texts.reduce((total, text) => total + of(text), 0);
  if (sum(estimateValues) <= HARMLESS_VALUES) return;
  const { values, containers } = count(texts);
  const needed = sum((text) => text.length) + values * HEAP_BYTES.values + containers * HEAP_BYTES.containers;
  if (needed <= (heapLimit ?? getHeapStatistics().heap_size_limit)) return;
  const size = 1024 * Math.ceil((2 * needed) / 2 ** 30);
  throw new InputError(INPUT.memory({ option: `--max-old-space-size=${size}` }));
}
