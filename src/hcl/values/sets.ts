import { uniqueBy } from "../../common/collections.ts";
import { compareNumbers, numberText } from "./numbers.ts";
import { joinProvenance } from "./provenance.ts";
import { compareStrings, identityOf, isMapping, isSequence, provenanceOf, sequence, traced } from "./value.ts";
import type { HclValue, Type } from "./value.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "\\a",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\v": "\\v",
  '"': '\\"',
  "\\": "\\\\",
};

function escaped(character: string): string {
  const point = character.codePointAt(0) ?? 0;
  const [letter, width] = point < 0x80 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
  return ESCAPES[character] ?? `\\${letter}${point.toString(16).padStart(width, "0")}`;
}

/** Go's `%q`. */
const goQuoted = (text: string): string => `"${text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, escaped)}"`;

/** Go's `%.10g`. */
function tenDigits(text: string): string {
  const [digits = "", power = ""] = Number(text).toExponential(9).split("e");
  if (Number(power) >= -4 && Number(power) < 10) return String(Number(`${digits}e${power}`));
  return `${Number(digits)}e${power.charAt(0)}${power.slice(1).padStart(2, "0")}`;
}

/** The text by which Terraform orders the collections in a set. */
function sortKey(value: HclValue): string {
  const listed = (members: Iterable<HclValue>): string => [...members].map((one) => `${sortKey(one)};`).join("");
  if (isSequence(value)) return value.kind === "tuple" ? `<${listed(value.elements)}>` : `[${listed(value.elements)}]`;
  if (isMapping(value)) {
    if (value.kind === "object") return `<${listed(value.attributes.values())}>`;
    return `{${[...value.attributes].map(([name, one]) => `${goQuoted(name)}:${sortKey(one)};`).join("")}}`;
  }
  if (value.kind === "string") return goQuoted(value.value);
  if (value.kind === "number") return tenDigits(numberText(value.value));
  return value.kind === "bool" ? (value.value ? "T" : "F") : "~";
}

/** The elements are known, and of the type. */
export function setOf(elements: readonly HclValue[], type: Type): HclValue {
  const keyed = uniqueBy(elements, identityOf).map((one) => ({
    one,
    key: one.kind === "string" ? one.value : sortKey(one),
  }));
  keyed.sort((a, b) => {
    if (a.one.kind === "null" || b.one.kind === "null") return a.one.kind === "null" ? 1 : -1;
    return a.one.kind === "number" ? compareNumbers(a.one, b.one) : compareStrings(a.key, b.key);
  });
  const set = sequence(
    "set",
    keyed.map(({ one }) => one),
    type,
  );
  if (keyed.length === elements.length) return set;
  // A duplicate that was dropped is one reason why the set has no more elements.
  const kept = new Set(set.elements);
  return traced(set, joinProvenance(elements.filter((one) => !kept.has(one)).map(provenanceOf)));
}
