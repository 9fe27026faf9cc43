import { cached } from "../common/collections.ts";
import type { Cursor, Guide } from "../diff/diff.ts";
import type { Key } from "../diff/pair.ts";
import { child, children, entries, isList, isObject, isScalar, isZero, keyOf, textOf } from "../plan/value.ts";
import type { Value } from "../plan/value.ts";
import { RULES } from "./rules.ts";
import { catalogSays } from "./rule.ts";
import { placeOf, placeWithin, type Place, type Subject } from "./site.ts";

/** The attributes that commonly tell the blocks of a list apart, best first. */
const IDENTITIES = ["name", "Name", "Sid", "key", "Key", "device_name", "index_name", "lun", "containerPort", "id"];

/** The keys made so far, by attribute and value. Most values stand on both sides, and many in every block. */
type Seen = Map<string, Map<Value, string>>;

/** Loose enough that an element meets its equivalent. Only the pairing rests on it, never a verdict. */
function looseKey(value: Value, place: Place, startsDocument: boolean, seen: Seen): string {
  if (isList(value))
    return `[${value
      .map((inner) => looseKey(inner, place, startsDocument, seen))
      .sort()
      .join()}]`;
  if (isObject(value)) {
    const set = entries(value).filter(([, inner]) => !isZero(inner));
    const keys = set.map(
      ([name, inner]) => `${name}=${looseKey(inner, placeWithin(place, [name], startsDocument), false, seen)}`,
    );
    return `{${keys.sort().join()}}`;
  }
  if (!isScalar(value)) return keyOf(value);
  const read = (): string => {
    const canonical = RULES.reduce((form, rule) => (rule.canonical ? rule.canonical(form, place) : form), value);
    return (textOf(canonical) ?? "").toLowerCase();
  };
  return cached(
    cached(seen, place.attribute, () => new Map<Value, string>()),
    value,
    read,
  );
}

function keys(subject: Subject, list: Cursor): Key[] {
  const startsDocument = list.documents.length > 0;
  const place = placeOf(subject, list);
  const [sample] = children(list.after);
  const declared = entries(sample)
    .map(([name]) => String(name))
    .filter((name) => placeWithin(place, [name], startsDocument).facts.has("identity"));
  const byName =
    (name: string): Key =>
    (element) => {
      const identity = child(element, name);
      return isZero(identity) ? undefined : textOf(identity)?.toLowerCase();
    };
  const seen: Seen = new Map();
  return [(element) => looseKey(element, place, startsDocument, seen), ...[...declared, ...IDENTITIES].map(byName)];
}

function open(subject: Subject, strings: Cursor): ReturnType<Guide["open"]> {
  const { before, after } = strings;
  if (typeof before !== "string" || typeof after !== "string") return undefined;
  const place = placeOf(subject, strings);
  for (const rule of RULES) {
    if (!rule.open || catalogSays(place.facts, rule.id) === "matters") continue;
    const from = rule.open(before, place);
    const to = from === undefined ? undefined : rule.open(after, place);
    if (to !== undefined) return { format: rule.id, before: from, after: to };
  }
  return undefined;
}

/** Tells the differ what the rules know: how elements pair, and which strings are documents. */
export function guideFor(subject: Subject): Guide {
  return { keys: (list) => keys(subject, list), open: (strings) => open(subject, strings) };
}
