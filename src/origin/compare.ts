import { cached, groupBy } from "../common/collections.ts";
import { gapIn, identityOf, isMapping, isSequence, NULL, traced, tuple } from "../hcl/values/value.ts";
import type { Gap, HclValue, Sequence } from "../hcl/values/value.ts";
import { isSameValue } from "../judge/replay/replay.ts";
import { child, children, hasUnknown, isEmpty, isList, type Maybe, type Path, type Value } from "../plan/value.ts";
import type { Site, Subject } from "../rules/site.ts";
import { closest, gives, plainOf } from "./gives.ts";

/** What the source gives for one value of a resource. */
export interface Written {
  /** The pull request's source, with the planned values of other resources. */
  readonly planned: HclValue;
  /** The same source with their stored values. It differs from `base` only by what the pull request edits. */
  readonly head: HclValue;
  readonly base: HclValue;
}

/** A value of the plan, beside what the source gives for it. */
export interface Compared extends Written {
  readonly path: Path;
  readonly before: Maybe;
  readonly after: Maybe;
}

/**
 * `edit`: the base gives the stored value, and the head the planned one. `same`: the pull request leaves it alone.
 * `base` and `head`: that side is known, and disagrees with the plan.
 */
export type Outcome = Compared &
  ({ readonly kind: "edit" | "same" | "base" | "head" } | { readonly kind: "gap"; readonly gap: Gap });

/** What the comparison needs to know besides the values. */
export interface Context {
  readonly subject: Subject;
  /** Whether a gap stands for a value of a resource that the plan creates. */
  isNew(gap: Gap): boolean;
  /** The base's inputs are evaluated with another release of a module, in which they may no longer reach the value. */
  readonly isUpgraded: boolean;
  /** Many differences may lie in one list or document, which is compared once. Both are by its path. */
  readonly outcomes: Map<string, Outcome>;
  readonly unapplied: Map<string, boolean>;
}

const NO_ELEMENTS: readonly Value[] = [];

const isOutcome = (at: Compared): at is Outcome => "kind" in at;

export const isIdentical = (a: HclValue, b: HclValue): boolean => a === b || identityOf(a) === identityOf(b);

function weighed(at: Compared, context: Context): Outcome {
  const { planned, head, base, path, before, after } = at;
  const { subject, isUpgraded } = context;
  const isUnknown = hasUnknown(after);
  const plannedGap = gapIn(planned);
  const isPlanned = plannedGap !== undefined || gives(subject, path, planned, after);
  // `1` and `"1"` are one value to a provider, unless that is the very difference.
  const isConverted = isSameValue(plainOf(head), plainOf(base)) && !isSameValue(before, after);
  if (isIdentical(head, base) || isConverted) return { ...at, kind: isPlanned ? "same" : "head" };
  const gap = gapIn(base) ?? [gapIn(head), plannedGap].find((one) => one && !(isUnknown && context.isNew(one)));
  if (gap) return { ...at, kind: "gap", gap };
  if (!isPlanned) return { ...at, kind: "head" };
  const isStored = (value: HclValue): boolean => gives(subject, path, value, before);
  const isSet = base.kind !== "null";
  if (!isStored(base) || (isUpgraded && !isSet && !isEmpty(before)))
    return { ...at, kind: isSet && !isUnknown && gives(subject, path, base, after) ? "same" : "base" };
  // If the edit alone leaves the value as it is stored, what changes it lies upstream.
  const isUpstream = head.kind !== "null" && (isUnknown || !isIdentical(planned, head)) && isStored(head);
  return { ...at, kind: isUpstream ? "same" : "edit" };
}

function ofValue(at: Compared, context: Context): Outcome {
  // A removed and an added element may have one path, so only a list or a document that is on both sides is kept.
  const isWhole = at.before !== undefined && at.after !== undefined;
  return isWhole ? cached(context.outcomes, JSON.stringify(at.path), () => weighed(at, context)) : weighed(at, context);
}

/** A block that is written as one object has no index. */
const listOf = (value: HclValue): Sequence =>
  isSequence(value) ? value : traced(tuple(value.kind === "null" ? [] : [value]), value.from);

const elementOf = ({ elements, from }: Sequence, index: number): HclValue => traced(elements[index] ?? NULL, from);

const positions = new WeakMap<Sequence["elements"], ReadonlyMap<string, readonly HclValue[]>>();
const byIdentity = ({ elements }: Sequence): ReadonlyMap<string, readonly HclValue[]> =>
  cached(positions, elements, () => groupBy(elements, identityOf));
const copiesIn = (list: Sequence, value: HclValue): readonly HclValue[] =>
  byIdentity(list).get(identityOf(value)) ?? [];

/** The element of the source that gives one of the plan. */
function indexGiving(subject: Subject, list: Sequence, path: Path, wanted: Maybe): number | undefined {
  const candidates = closest(children(plainOf(list)), wanted, Number(path.at(-1)));
  return candidates.find((index) => gives(subject, path, elementOf(list, index), wanted));
}

interface Lists {
  readonly planned: Sequence;
  readonly head: Sequence;
  readonly base: Sequence;
}

/** Whether the pull request edits an element that the base has and the state lacks. The base would add that one too. */
function editsUnapplied({ path, before }: Compared, { head, base }: Lists, context: Context): boolean {
  const stored = isList(before) ? before : NO_ELEMENTS;
  const isStored = (one: HclValue, index: number): boolean =>
    closest(stored, plainOf(one), index).some((own) => gives(context.subject, [...path, own], one, stored[own]));
  return cached(context.unapplied, JSON.stringify(path), () =>
    base.elements.some((one, index) => isMapping(one) && copiesIn(head, one).length === 0 && !isStored(one, index)),
  );
}

function ofAdded(at: Compared, lists: Lists, path: Path, after: Maybe, context: Context): Outcome {
  const index = indexGiving(context.subject, lists.planned, path, after);
  if (index === undefined || gapIn(lists.base)) return ofValue(at, context);
  const [planned, head] = [elementOf(lists.planned, index), elementOf(lists.head, index)];
  const isAtBase = copiesIn(lists.base, head).length >= copiesIn(lists.head, head).length;
  const isRewritten =
    copiesIn(lists.base, head).length === 0 && indexGiving(context.subject, lists.base, path, after) !== undefined;
  const added = { path, before: undefined, after, planned, head };
  if (isAtBase || isRewritten) return { ...added, base: head, kind: "same" };
  return editsUnapplied(at, lists, context) ? { ...at, kind: "base" } : { ...added, base: at.base, kind: "edit" };
}

function ofRemoved(at: Compared, lists: Lists, path: Path, before: Maybe, context: Context): Outcome {
  const { subject } = context;
  const index = indexGiving(subject, lists.base, path, before);
  if (index === undefined || gapIn(lists.head)) return ofValue(at, context);
  const base = elementOf(lists.base, index);
  const kept = copiesIn(lists.head, base).length;
  const isGone =
    kept > 0 ? kept < copiesIn(lists.base, base).length : indexGiving(subject, lists.head, path, before) === undefined;
  return isGone ? { ...at, before, after: undefined, kind: "edit" } : ofValue(at, context);
}

/** One step into a list: the elements that the difference lies in, or the outcome if it adds or removes one. */
function intoList(at: Compared, to: number, from: number, site: Site, context: Context): Compared | Outcome {
  const lists = { planned: listOf(at.planned), head: listOf(at.head), base: listOf(at.base) };
  const path = [...at.path, to];
  const isLast = path.length === site.path.length;
  const [before, after] = isLast ? [site.before, site.after] : [child(at.before, from), child(at.after, to)];
  // Only in lists of one length is it the same element on both of the head's sides.
  if (lists.planned.elements.length !== lists.head.elements.length) return ofValue(at, context);
  if (after === undefined) return ofRemoved(at, lists, path, before, context);
  if (before === undefined) return hasUnknown(after) ? ofValue(at, context) : ofAdded(at, lists, path, after, context);
  // In place of an unknown value, the source gives the stored one.
  const [index] = closest(children(plainOf(lists.planned)), hasUnknown(after) ? before : after, to);
  if (index === undefined) return ofValue(at, context);
  const head = elementOf(lists.head, index);
  const old = isIdentical(lists.head, lists.base) ? index : indexGiving(context.subject, lists.base, path, before);
  const [nearest] = closest(children(plainOf(lists.base)), before, from);
  const base =
    old === undefined && copiesIn(lists.base, head).length > 0 ? head : elementOf(lists.base, old ?? nearest ?? -1);
  return { path, before, after, planned: elementOf(lists.planned, index), head, base };
}

function intoObject(at: Compared, name: string): Compared {
  const member = (value: HclValue): HclValue =>
    traced((isMapping(value) && value.attributes.get(name)) || NULL, value.from);
  const [before, after] = [child(at.before, name), child(at.after, name)];
  return {
    path: [...at.path, name],
    before,
    after,
    planned: member(at.planned),
    head: member(at.head),
    base: member(at.base),
  };
}

/** Holds what the source gives for an attribute against one difference in it. */
export function compare(written: Written, site: Site, context: Context): Outcome {
  const [name = "", ...rest] = site.path.slice(0, site.documents[0]?.depth);
  const { before, after } = context.subject;
  let at: Compared = { ...written, path: [name], before: child(before, name), after: child(after, name) };
  for (const [depth, step] of rest.entries()) {
    const sides = [at.planned, at.head, at.base];
    const canEnter = (one: HclValue): boolean =>
      one.kind === "null" || isMapping(one) || (typeof step === "number" && isSequence(one));
    if (!sides.every(canEnter)) break;
    const inner: Compared | Outcome =
      typeof step === "string"
        ? intoObject(at, step)
        : intoList(at, step, Number(site.beforePath[depth + 1]), site, context);
    if (isOutcome(inner)) return inner;
    at = inner;
  }
  return ofValue(at, context);
}
