import type { Decimal } from "../../plan/decimal.ts";
import { numberText, parseNumber } from "./numbers.ts";
import { setOf } from "./sets.ts";
import {
  canConvert,
  holdsKind,
  mapMemberTypes,
  memberType,
  memberTypes,
  sameType,
  typeOf,
  typeText,
  unify,
} from "./types.ts";
import {
  ANY,
  bool,
  gapIn,
  identityOf,
  Invalid,
  isMapping,
  isSequence,
  mapping,
  object,
  sequence,
  string,
  traced,
  tuple,
  unknown,
} from "./value.ts";
import type { HclValue, Mapping, Sequence, Type } from "./value.ts";

export { typeOf, unify };

const BOOLEANS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

function mismatch(): never {
  throw new Invalid();
}

/** The wanted type, with each `any` in it filled in from the given one. */
function filledIn(given: Type, wanted: Type): Type {
  if (wanted.kind === "any") return given;
  return mapMemberTypes(wanted, (member, key) =>
    filledIn(("element" in wanted ? unify(memberTypes(given)) : memberType(given, key)) ?? ANY, member),
  );
}

const nullOf = (given: Type, wanted: Type): HclValue => ({ kind: "null", type: filledIn(given, wanted) });

function toPrimitive(value: HclValue, type: Type): HclValue {
  if (type.kind === "string" && value.kind === "number") return string(numberText(value.value));
  if (type.kind === "string" && value.kind === "bool") return string(String(value.value));
  if (value.kind !== "string") return mismatch();
  return type.kind === "number" ? parseNumber(value.value) : bool(BOOLEANS.get(value.value) ?? mismatch());
}

const typesOf = (members: readonly HclValue[]): Type[] => members.filter(({ kind }) => kind !== "unknown").map(typeOf);

function withOneType(members: readonly HclValue[]): HclValue[] {
  const shared = unify(typesOf(members));
  if (!shared) throw new Invalid();
  return members.map((one) => convert(one, shared));
}

/** The members of a list, a set or a map, which must all have one type. */
function toMembers(value: Sequence | Mapping, wanted: Type & { element: Type }): [readonly HclValue[], Type] {
  const given = isSequence(value) ? value.elements : [...value.attributes.values()];
  const members = given.map((one) => convert(one, wanted.element));
  const types = typesOf(members);
  if (types.length === 0 || !holdsKind(wanted.element, "any"))
    return [members, filledIn(wanted.element.kind === "any" ? (value.elementType ?? ANY) : ANY, wanted.element)];
  let unified = wanted.element.kind === "any" ? withOneType(members) : members;
  // An `any` that is left is filled in from the converted members, but not in every conversion.
  if (wanted.kind === "map" || (wanted.kind === "list" && value.kind === "tuple")) unified = withOneType(unified);
  // A part that is not known has a type in Terraform, so a difference there proves nothing.
  const known = typesOf(unified.filter((one) => !gapIn(one))).filter(({ kind }) => kind !== "any");
  const element = known[0] ?? unify(typesOf(unified)) ?? ANY;
  if (!known.every((one) => sameType(one, element))) mismatch();
  return [unified.map((one) => (one.kind === "null" ? { ...one, type: element } : one)), element];
}

function toCollection(value: HclValue, type: Type & { element: Type }): HclValue {
  if (type.kind === "map" && isMapping(value)) {
    const [members, element] = toMembers(value, type);
    const names = [...value.attributes.keys()];
    return mapping(
      "map",
      members.map((one, index) => [names[index] ?? "", one]),
      element,
    );
  }
  if (type.kind === "map" || !isSequence(value)) return mismatch();
  const [members, element] = toMembers(value, type);
  const list = sequence("list", members, element);
  if (type.kind === "list") return list;
  return list.gap ? unknown(list.gap, `convert ${typeText(type)}`, [list]) : setOf(members, element);
}

function toStructure(value: HclValue, type: Type): HclValue {
  if (type.kind === "tuple" && value.kind === "tuple" && value.elements.length === type.elements.length)
    return tuple(value.elements.map((one, index) => convert(one, type.elements[index] ?? ANY)));
  if (type.kind !== "object" || !isMapping(value)) return mismatch();
  return object(
    [...type.attributes].map(([name, wanted]) => {
      const given = value.attributes.get(name);
      return [name, given ? convert(given, wanted) : type.optional?.has(name) ? nullOf(ANY, wanted) : mismatch()];
    }),
  );
}

/** Terraform's conversion. Throws Invalid if there is none. */
export function convert(value: HclValue, type: Type): HclValue {
  if (type.kind === "any") return value;
  // A set reorders and drops elements, so the result is not the value that was given.
  if (value.kind === "unknown")
    return holdsKind(type, "set") ? unknown(value.gap, `convert ${typeText(type)}`, [value]) : value;
  const given = typeOf(value);
  if (sameType(given, type)) return value;
  if (!gapIn(value) && !canConvert(given, type)) return mismatch();
  if (value.kind === "null") return traced(nullOf(given, type), value.from);
  if ("element" in type) return traced(toCollection(value, type), value.from);
  const isStructure = type.kind === "tuple" || type.kind === "object";
  return traced(isStructure ? toStructure(value, type) : toPrimitive(value, type), value.from);
}

/** `==` of two known values: the types must be equal too, but any two nulls are equal. */
export function equals(a: HclValue, b: HclValue): boolean {
  if (a.kind === "null" || a.kind !== b.kind) return a.kind === b.kind;
  if (a.kind === "string" && b.kind === "string") return a.value === b.value;
  return identityOf(a) === identityOf(b) && sameType(typeOf(a), typeOf(b));
}

export function stringOf(value: HclValue): string {
  const converted = convert(value, { kind: "string" });
  return converted.kind === "string" ? converted.value : mismatch();
}

export function numberOf(value: HclValue): number | Decimal {
  const converted = convert(value, { kind: "number" });
  return converted.kind === "number" ? converted.value : mismatch();
}

/** A whole number of 64 bits. One beyond 2 ** 53 is rounded, which is still beyond any length. */
export function integerOf(value: HclValue): number {
  const text = numberText(numberOf(value));
  if (text.includes(".") || BigInt.asIntN(64, BigInt(text)) !== BigInt(text)) throw new Invalid();
  return Number(text) + 0;
}

export function booleanOf(value: HclValue): boolean {
  const converted = convert(value, { kind: "bool" });
  return converted.kind === "bool" ? converted.value : mismatch();
}
