import { cached, uniqueBy } from "../../common/collections.ts";
import { ANY, compareStrings, isMapping, isSequence, type HclValue, type Type } from "./value.ts";

const PRIMITIVES = { string: { kind: "string" }, number: { kind: "number" }, bool: { kind: "bool" } } as const;
const types = new WeakMap<object, Type>();
const texts = new WeakMap<Type, string>();

export function typeOf(value: HclValue): Type {
  if (value.kind === "null") return value.type;
  if (value.kind === "unknown") return ANY;
  if (!isSequence(value) && !isMapping(value)) return PRIMITIVES[value.kind];
  if (value.kind !== "tuple" && value.kind !== "object") return { kind: value.kind, element: value.elementType ?? ANY };
  if (isSequence(value))
    return cached(types, value.elements, () => ({ kind: "tuple", elements: value.elements.map(typeOf) }));
  return cached(types, value.attributes, () => ({
    kind: "object",
    attributes: new Map([...value.attributes].map(([name, one]) => [name, typeOf(one)])),
  }));
}

/** As a type constraint is written. Two types share it exactly when they are equal. */
export function typeText(type: Type): string {
  return cached(texts, type, () => {
    if ("element" in type) return `${type.kind}(${typeText(type.element)})`;
    if (type.kind === "tuple") return `tuple([${type.elements.map(typeText).join()}])`;
    if (type.kind !== "object") return type.kind;
    const pairs = [...type.attributes]
      .sort(([a], [b]) => compareStrings(a, b))
      .map(
        ([name, one]) =>
          `${JSON.stringify(name)}=${type.optional?.has(name) ? `optional(${typeText(one)})` : typeText(one)}`,
      );
    return `object({${pairs.join()}})`;
  });
}

export const sameType = (a: Type, b: Type): boolean => a === b || (a.kind === b.kind && typeText(a) === typeText(b));

export function memberTypes(type: Type): readonly Type[] {
  if ("element" in type) return [type.element];
  return type.kind === "tuple" ? type.elements : type.kind === "object" ? [...type.attributes.values()] : [];
}

export function mapMemberTypes(type: Type, change: (member: Type, key: string | number) => Type): Type {
  if ("element" in type) return { kind: type.kind, element: change(type.element, 0) };
  if (type.kind === "tuple") return { kind: "tuple", elements: type.elements.map(change) };
  if (type.kind !== "object") return type;
  return { kind: "object", attributes: new Map([...type.attributes].map(([name, one]) => [name, change(one, name)])) };
}

export function memberType(type: Type, key: string | number): Type | undefined {
  if ("element" in type) return type.element;
  if (type.kind === "tuple") return type.elements[Number(key)];
  return type.kind === "object" ? type.attributes.get(String(key)) : undefined;
}

export const holdsKind = (type: Type, kind: Type["kind"]): boolean =>
  type.kind === kind || memberTypes(type).some((member) => holdsKind(member, kind));

/** Whether some values of one type can be converted to another. */
export function canConvert(from: Type, to: Type): boolean {
  if (from.kind === "any" || to.kind === "any" || from === to) return true;
  if ("element" in to) {
    if (!(to.kind === "map" ? ["map", "object"] : ["list", "set", "tuple"]).includes(from.kind)) return false;
    const members = memberTypes(from);
    if (to.element.kind !== "any") return members.every((member) => canConvert(member, to.element));
    const shared = members.length === 0 ? ANY : unify(members);
    if (shared?.kind !== "any" || to.kind === "map") return shared !== undefined;
    return members.every(({ kind }) => kind === "any");
  }
  if (to.kind === "tuple") {
    if (from.kind !== "tuple" || from.elements.length !== to.elements.length) return false;
    return from.elements.every((one, index) => canConvert(one, to.elements[index] ?? ANY));
  }
  if (to.kind !== "object")
    return from.kind === to.kind || (from.kind in PRIMITIVES && (from.kind === "string" || to.kind === "string"));
  if (from.kind !== "object" && from.kind !== "map") return false;
  return [...to.attributes].every(([name, wanted]) => {
    const [given, isOptional] = [memberType(from, name), to.optional?.has(name) === true];
    return given === undefined ? isOptional : canConvert(given, wanted) || (isOptional && from.kind === "map");
  });
}

function collectionOf(kind: "list" | "set" | "map", all: readonly Type[]): Type | undefined {
  const element = unify(all.flatMap(memberTypes));
  return element && all.every((one) => canConvert(one, { kind, element })) ? { kind, element } : undefined;
}

/** Tuples or objects. Those of different shapes can only become lists or maps. */
function unifyStructures(first: Type, all: readonly Type[]): Type | undefined {
  const kind = first.kind === "tuple" ? "list" : "map";
  const shapeOf = (type: Type): string => typeText(mapMemberTypes(type, () => ANY));
  if (new Set(all.map(shapeOf)).size > 1) return collectionOf(kind, all);
  const failed: (string | number)[] = [];
  const shared = mapMemberTypes(first, (_, key) => {
    const member = unify(all.map((one) => memberType(one, key) ?? ANY));
    if (!member) failed.push(key);
    return member ?? ANY;
  });
  if (failed.length > 0) return undefined;
  return all.every((one) => canConvert(one, shared)) ? shared : collectionOf(kind, all);
}

const PREFERRED = ["string", "number", "bool", "list", "tuple", "set", "map", "object", "any"];

function byPreference(a: Type, b: Type): number {
  if (a.kind === b.kind && "element" in a && "element" in b) return byPreference(a.element, b.element);
  return PREFERRED.indexOf(a.kind) - PREFERRED.indexOf(b.kind);
}

/** The type to which Terraform converts values of all these types, if there is one. */
export function unify(given: readonly Type[]): Type | undefined {
  const all = uniqueBy(given, typeText);
  const typed = all.filter(({ kind }) => kind !== "any");
  const [first] = typed;
  if (first === undefined || all.length === 1) return all[0];
  const kinds = new Set(typed.map(({ kind }) => kind));
  if (kinds.size === 1 && !(first.kind in PRIMITIVES)) {
    if (typed.length < all.length) return ANY;
    return "element" in first ? collectionOf(first.kind, all) : unifyStructures(first, all);
  }
  for (const [kind, structure] of [
    ["map", "object"],
    ["list", "tuple"],
  ] as const) {
    if (kinds.size !== 2 || !kinds.has(kind) || !kinds.has(structure)) continue;
    const collection = collectionOf(
      kind,
      all.filter((one) => one.kind === structure),
    );
    const shared = collection && unify(all.map((one) => (one.kind === structure ? collection : one)));
    if (shared?.kind === kind) return shared;
  }
  if (kinds.has("object") && kinds.has("tuple")) return undefined;
  return all.toSorted(byPreference).find((wanted) => all.every((one) => canConvert(one, wanted)));
}
