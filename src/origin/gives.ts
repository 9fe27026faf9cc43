import { cached } from "../common/collections.ts";
import { diff } from "../diff/diff.ts";
import { toPlain } from "../hcl/values/plain.ts";
import type { HclValue } from "../hcl/values/value.ts";
import { isSameValue } from "../judge/replay/replay.ts";
import { dotted } from "../plan/path.ts";
import { child, eachLeaf, hasUnknown, isList, isObject, isZero, namesIn, textOf, UNKNOWN } from "../plan/value.ts";
import type { Maybe, Path, Value } from "../plan/value.ts";
import { guideFor } from "../rules/guide.ts";
import { siteOf, type Subject } from "../rules/site.ts";
import { weighDifference } from "../rules/weigh.ts";

/** Whether a value of the source is one of the plan, allowing for what a provider does to it. */

const MAX_CANDIDATES = 16;

function leavesOf(value: Maybe): Set<string> {
  const leaves = new Set<string>();
  eachLeaf(value, (leaf, path) => {
    if (leaf !== UNKNOWN && leaf !== null) leaves.add(`${dotted(path)}=${textOf(leaf) ?? ""}`);
  });
  return leaves;
}

interface Index {
  readonly leaves: readonly ReadonlySet<string>[];
  readonly holders: ReadonlyMap<string, readonly number[]>;
}

const indexes = new WeakMap<readonly Value[], Index>();

function indexOf(list: readonly Value[]): Index {
  const leaves = list.map(leavesOf);
  const holders = new Map<string, number[]>();
  for (const [index, own] of leaves.entries())
    for (const leaf of own) cached(holders, leaf, (): number[] => []).push(index);
  return { leaves, holders };
}

/** The indexes of the elements that are most like one of the plan, best first. A set has another order there. */
export function closest(list: readonly Value[], wanted: Maybe, sameIndex: number): number[] {
  const { leaves, holders } = cached(indexes, list, indexOf);
  const own = [...leavesOf(wanted)];
  const rarestFirst = own.map((leaf) => holders.get(leaf) ?? []).sort((a, b) => a.length - b.length);
  const alike = rarestFirst.flatMap((all) => all.slice(0, MAX_CANDIDATES)).slice(0, MAX_CANDIDATES);
  const shared = (index: number): number => own.filter((leaf) => leaves[index]?.has(leaf)).length;
  return [...new Set([...(sameIndex < list.length ? [sameIndex] : []), ...alike])].sort(
    (a, b) => shared(b) - shared(a),
  );
}

/** An argument of a resource or of one of its blocks, as against a key of a map or an element of a list. */
export const isArgument = (path: Path): boolean => typeof path.at(-1) === "string" && typeof path.at(-2) !== "string";

function isWrittenDifferently(subject: Subject, path: Path, written: Value, wanted: Maybe): boolean {
  return diff(wanted ?? null, written, guideFor(subject), path).every(
    (one) => isSameValue(one.before, one.after) || weighDifference(siteOf(subject, one)).verdict === "spurious",
  );
}

export function givesPlain(subject: Subject, path: Path, written: Value, wanted: Maybe): boolean {
  if (wanted === UNKNOWN || isSameValue(written, wanted)) return true;
  if (written === UNKNOWN) return false;
  // The provider chooses the value of an argument that is not set.
  if (written === null) return isArgument(path) || isZero(wanted);
  if (isObject(written) && isList(wanted) && wanted.length === 1)
    return givesPlain(subject, [...path, 0], written, wanted[0]);
  if (isObject(written) && isObject(wanted))
    return namesIn(written, wanted).every((name) =>
      givesPlain(subject, [...path, name], child(written, name) ?? null, child(wanted, name)),
    );
  if (isList(written) && isList(wanted) && written.length === wanted.length) {
    const isGiven = (one: Value, index: number): boolean =>
      closest(written, one, index).some((own) => givesPlain(subject, [...path, index], written[own] ?? null, one));
    if (wanted.every(isGiven)) return true;
  }

  return !hasUnknown(written) && isWrittenDifferently(subject, path, written, wanted);
}

const plain = new WeakMap<object, Value>();

/** Many differences may lie in one list, so it is converted once. */
export function plainOf(value: HclValue): Value {
  const members = "elements" in value ? value.elements : "attributes" in value ? value.attributes : undefined;
  return members ? cached(plain, members, () => toPlain(value)) : toPlain(value);
}

export const gives = (subject: Subject, path: Path, written: HclValue, wanted: Maybe): boolean =>
  givesPlain(subject, path, plainOf(written), wanted);
