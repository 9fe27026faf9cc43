import { groupBy, uniqueBy } from "../../common/collections.ts";
import { MAX_DEPTH, tooDeep } from "../../plan/json.ts";
import { formatPath } from "../../plan/path.ts";
import { UNCHANGED, unshown } from "../../plan/unshown.ts";
import { isZero, UNKNOWN, type Path, type Value } from "../../plan/value.ts";

/** One line of a Terraform 0.11 change, such as `ingress.2541437006.from_port`. */
export interface FlatAttribute {
  readonly key: string;
  readonly before: Value;
  readonly after: Value;
  readonly forces: boolean;
}

interface Nested {
  readonly before: Value;
  readonly after: Value;
  readonly replacePaths: readonly Path[];
}

/** A set's elements are under their hashes, which are almost never as small as a list's indexes. */
const MAX_LENGTH = 10_000;

const headOf = ({ key }: FlatAttribute): string => key.split(".", 1)[0] ?? "";

function beneath(attributes: readonly FlatAttribute[], head: string): FlatAttribute[] {
  return attributes.map((one) => ({ ...one, key: one.key.slice(head.length + 1) }));
}

function object(members: readonly (readonly [string, Nested])[]): Nested {
  return {
    before: Object.fromEntries(members.map(([name, { before }]) => [name, before])),
    after: Object.fromEntries(members.map(([name, { after }]) => [name, after])),
    replacePaths: members.flatMap(([name, { replacePaths }]) => replacePaths.map((path) => [name, ...path])),
  };
}

function block(attributes: readonly FlatAttribute[], depth: number): Nested {
  const groups = [...groupBy(attributes, headOf)];
  return object(groups.map(([name, group]) => [name, nested(beneath(group, name), depth + 1)]));
}

/** A key may hold dots. Only the keys that change are listed. */
function map(attributes: readonly FlatAttribute[]): Nested {
  const members = attributes.filter(({ key }) => key !== "%" && key !== "#");
  const size = attributes.find(({ key }) => key === "%" || key === "#");
  const side = (which: "before" | "after"): Value => {
    const set = members.filter((one) => one[which] !== null).map((one) => [one.key, one[which]] as const);
    const hidesSome = size === undefined || (typeof size.before === "number" && size.before > members.length);
    return Object.fromEntries(hidesSome ? [...set, [UNCHANGED, UNCHANGED]] : set);
  };
  const after = size?.after === UNKNOWN ? UNKNOWN : side("after");
  return { before: side("before"), after, replacePaths: attributes.some(({ forces }) => forces) ? [[]] : [] };
}

/** An element that a side lacks is printed there with empty values. */
function isMissing(leaves: readonly FlatAttribute[], which: "before" | "after"): boolean {
  const other = which === "before" ? "after" : "before";
  return leaves.every((one) => isZero(one[which])) && leaves.some((one) => one[other] !== one[which]);
}

function collection(attributes: readonly FlatAttribute[], depth: number): Nested {
  const size = attributes.find(({ key }) => key === "#");
  const groups = groupBy(attributes, headOf);
  groups.delete("#");
  const lengthOn = (which: "before" | "after"): number => {
    const length = size?.[which] ?? 0;
    // A list whose length is not printed keeps it.
    return size && typeof length === "number" ? length : MAX_LENGTH;
  };
  const isList = [...groups.keys()].every((key) => Number(key) < Math.max(lengthOn("before"), lengthOn("after")));
  const elements = [...groups].sort(([a], [b]) => (isList ? Number(a) - Number(b) : 0));
  const sides = { before: [] as Value[], after: [] as Value[] };
  const replacePaths: Path[] = size?.forces === true ? [[]] : [];
  let expected = 0;
  for (const [key, group] of elements) {
    const leaves = beneath(group, key);
    const element = leaves[0]?.key === "" ? nested(leaves, depth + 1) : block(leaves, depth);
    const isOn = (which: "before" | "after"): boolean =>
      isList ? Number(key) < lengthOn(which) : !isMissing(leaves, which);
    const isPaired = isList && isOn("before") && isOn("after");
    for (const which of ["before", "after"] as const) {
      if (isList && Number(key) > expected) sides[which].push(unshown("same", key));
      if (isOn(which)) sides[which].push(element[which]);
    }
    for (const path of element.replacePaths) replacePaths.push(isPaired ? [sides.after.length - 1, ...path] : []);
    expected = Number(key) + 1;
  }
  return { before: sides.before, after: size?.after === UNKNOWN ? UNKNOWN : sides.after, replacePaths };
}

function nested(attributes: readonly FlatAttribute[], depth: number): Nested {
  if (depth > MAX_DEPTH) throw tooDeep();
  const leaf = attributes.find(({ key }) => key === "");
  if (leaf) return { ...leaf, replacePaths: leaf.forces ? [[]] : [] };
  return attributes.every((one) => /^(#|~?\d+)$/.test(headOf(one))) ? collection(attributes, depth) : map(attributes);
}

/** Rebuilds a resource's two values from the attributes that its change lists. */
export function unflatten(attributes: readonly FlatAttribute[]): Nested {
  const { before, after, replacePaths } = block(attributes, 0);
  return { before, after, replacePaths: uniqueBy(replacePaths, formatPath) };
}
