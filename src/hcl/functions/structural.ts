import { convert, stringOf, typeOf, unify } from "../values/convert.ts";
import { joinProvenance, type Provenance } from "../values/provenance.ts";
import { sameType } from "../values/types.ts";
import { ANY, entriesOf, gapIn, integer, isMapping, isSequence, mapping, object } from "../values/value.ts";
import { provenanceOf, sequence, string, traced, tuple } from "../values/value.ts";
import type { HclValue, Mapping, Sequence } from "../values/value.ts";
import {
  define,
  invalid,
  orUndecided,
  spendOnText,
  structural,
  undecided,
  variadic,
  type Call,
  type Family,
} from "./define.ts";
import { ANYTHING, INTEGER, LIST, MAPPING, nullable, ORDERED, partial, SEQUENCE } from "./parameters.ts";
import { STRING, STRING_LIST, TEXT, VALUE } from "./parameters.ts";
import { graphemesOf } from "./strings.ts";

/** What gave a merged value its keys. It is kept out of `from`, which every member would inherit. */
const mergedFrom = new WeakMap<Mapping["attributes"], Provenance | undefined>();

/** What decides a collection's length and keys. */
function shapeOf(value: HclValue): Provenance | undefined {
  if (value.kind === "set") return provenanceOf(value);
  return isMapping(value) ? joinProvenance([value.from, mergedFrom.get(value.attributes)]) : value.from;
}

const countOf = (value: HclValue): number =>
  isSequence(value) ? value.elements.length : isMapping(value) ? value.attributes.size : 0;

const spendOnMembers = ({ scope, given }: Call): void => {
  scope.spend(given.reduce((sum, value) => sum + countOf(value), 0));
};

/** A tuple stays a tuple, and anything else becomes a list. */
const like = (model: Sequence | Mapping, elements: readonly HclValue[]): Sequence =>
  model.kind === "tuple" || model.kind === "object" ? tuple(elements) : sequence("list", elements, model.elementType);

function merge(given: readonly HclValue[]): HclValue {
  const types = given.map(typeOf);
  const stray = types.findIndex(({ kind }) => kind !== "map" && kind !== "object" && kind !== "any");
  // Terraform stops checking the types at a bare null.
  if (stray >= 0 && types.slice(0, stray).some(({ kind }) => kind === "any")) undecided();
  if (stray >= 0) invalid();
  const mappings = given.filter(isMapping);
  const [first] = types;
  const shared = first && types.every((one) => one.kind === first.kind) ? first : undefined;
  // Some releases fail on nothing but null objects.
  if (shared?.kind === "object" && mappings.length === 0) undecided();
  const entries = mappings.flatMap(entriesOf);
  const isMap = shared?.kind === "map" && types.every((one) => sameType(one, shared));
  const merged = isMap ? mapping("map", entries, shared.element) : object(entries);
  const shape = joinProvenance(given.map(shapeOf));
  mergedFrom.set(merged.attributes, shape);
  return entries.length === 0 ? traced(merged, shape) : merged;
}

function concat(lists: readonly Sequence[]): HclValue {
  const shared = lists.every(({ kind }) => kind === "list") ? unify(lists.map(typeOf)) : undefined;
  const from = joinProvenance(lists.map(shapeOf));
  if (shared?.kind !== "list") return traced(tuple(lists.flatMap(({ elements }) => elements)), from);
  const all = lists.flatMap((one) => SEQUENCE.read(convert(one, shared)).elements);
  // An empty list of `any` leaves the shared type open, and the elements then decide it.
  const types = all
    .filter((one) => !gapIn(one))
    .map(typeOf)
    .filter(({ kind }) => kind !== "any");
  const [element = shared.element] = types;
  if (!types.every((one) => sameType(one, element))) invalid();
  return traced(sequence("list", all, element), from);
}

function flatten(value: HclValue, { scope }: Call): HclValue {
  const flat: HclValue[] = [];
  const shapes: (Provenance | undefined)[] = [];
  const add = (one: HclValue): void => {
    scope.spend(1);
    // It may be a list of any length.
    if (one.kind === "unknown") undecided(one.gap);
    if (!isSequence(one)) return void flat.push(one);
    shapes.push(one.from);
    for (const element of one.elements) add(element);
  };
  add(value);
  return traced(tuple(flat), joinProvenance(shapes));
}

function coalesce(given: readonly HclValue[]): HclValue {
  const type = unify(given.map(typeOf));
  const isEmpty = (one: HclValue): boolean => type?.kind === "string" && one.kind === "string" && one.value === "";
  const at = given.findIndex((one) => one.kind !== "null" && !isEmpty(one));
  const chosen = given[at] ?? invalid();
  // An unknown argument has a type to which the result may be converted, but a string stays a string.
  const open = given.find((one) => one.kind === "unknown");
  if (open && chosen.kind !== "string") undecided(gapIn(open));
  const skipped = given.slice(0, at).map(provenanceOf);
  if (!type) invalid();
  // Terraform passes over an argument that it fails to convert.
  return traced(
    orUndecided(() => convert(chosen, type)),
    ...skipped,
  );
}

function coalescelist(given: readonly HclValue[]): HclValue {
  if (given.some((one) => one.kind !== "unknown" && !["list", "tuple"].includes(typeOf(one).kind))) {
    invalid();
  }
  const at = given.findIndex((one) => one.kind === "unknown" || countOf(one) > 0);
  const chosen = SEQUENCE.read(given[at] ?? invalid());
  return traced(chosen, ...given.slice(0, at).map(shapeOf));
}

function lookup(map: Mapping, key: string, defaults: readonly HclValue[]): HclValue {
  if (defaults.length > 1) invalid();
  const [fallback] = defaults.map((one) => convert(one, map.elementType ?? ANY));
  const found = map.attributes.get(key);
  return found ? traced(found, map.from) : traced(fallback ?? invalid(), shapeOf(map));
}

const fromArguments = ({ given }: Call, start: number, end?: number): Provenance | undefined =>
  joinProvenance(given.slice(start, end).map(provenanceOf));

const FUNCTIONS: Family = {
  chunklist: define([partial(LIST), INTEGER], ([list, size], call) => {
    if (size < 0) invalid();
    spendOnMembers(call);
    const length = size || list.elements.length;
    const chunks = Array.from({ length: Math.ceil(list.elements.length / (length || 1)) }, (_, at) =>
      like(list, list.elements.slice(at * length, (at + 1) * length)),
    );
    return traced(sequence("list", chunks, typeOf(list)), list.from, fromArguments(call, 1));
  }),
  coalesce: variadic([], ANYTHING, (given, call) => (spendOnMembers(call), coalesce(given))),
  coalescelist: variadic([], ANYTHING, coalescelist),
  concat: variadic([partial(ORDERED)], partial(ORDERED), (lists, call) => (spendOnMembers(call), concat(lists))),
  element: define([partial(ORDERED), INTEGER], ([{ elements, from }, index], call) => {
    if (!Number.isSafeInteger(index)) undecided();
    const element = elements.length > 0 ? elements.at(index % elements.length) : undefined;
    return traced(element ?? invalid(), from, fromArguments(call, 1));
  }),
  flatten: define([partial(SEQUENCE)], ([list], call) => flatten(list, call)),
  keys: define([partial(MAPPING)], ([map], call) => {
    spendOnMembers(call);
    return traced(like({ ...map, elementType: STRING }, [...map.attributes.keys()].map(string)), shapeOf(map));
  }),
  length: define([partial(VALUE)], ([value], { scope }) => {
    if (value.kind === "number" || value.kind === "bool") invalid();
    if (value.kind !== "string") return traced(integer(countOf(value)), shapeOf(value));
    spendOnText(scope, value.value.length);
    return traced(integer(graphemesOf(value.value, scope).length), value.from);
  }),
  lookup: variadic([partial(MAPPING), TEXT], ANYTHING, ([map, key, ...defaults], call) =>
    traced(lookup(map, key, defaults), fromArguments(call, 1, 2)),
  ),
  merge: variadic([], nullable(partial(VALUE)), (given, call) => (spendOnMembers(call), merge(given))),
  one: define([partial(SEQUENCE)], ([{ elements, elementType = ANY, from }]) => {
    if (elements.length > 1) invalid();
    return traced<HclValue>(elements[0] ?? { kind: "null", type: elementType }, from);
  }),
  reverse: define([partial(SEQUENCE)], ([list], call) => {
    spendOnMembers(call);
    return traced(like(list, list.elements.toReversed()), list.from);
  }),
  slice: define([partial(ORDERED), INTEGER, INTEGER], ([list, start, end], call) => {
    if (start < 0 || start > end || end > list.elements.length) invalid();
    call.scope.spend(end - start);
    return traced(like(list, list.elements.slice(start, end)), list.from, fromArguments(call, 1));
  }),
  values: define([partial(MAPPING)], ([map], call) => {
    spendOnMembers(call);
    return traced(like(map, [...map.attributes.values()]), shapeOf(map));
  }),
  zipmap: define([STRING_LIST, partial(ORDERED)], ([keys, list], call) => {
    if (keys.elements.length !== list.elements.length) invalid();
    spendOnMembers(call);
    const entries = keys.elements.map((key, at) => [stringOf(key), list.elements[at] ?? key] as const);
    const zipped = list.kind === "list" ? mapping("map", entries, list.elementType) : object(entries);
    return traced(zipped, provenanceOf(keys), list.from);
  }),
};

/** These only move members about, so each member keeps its own provenance and may be unknown. */
export const STRUCTURAL: Family = Object.fromEntries(
  Object.entries(FUNCTIONS).map(([name, builtIn]) => [name, structural(builtIn)]),
);
