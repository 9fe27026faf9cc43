import type { Catalog, Facts } from "../../catalog/catalog.ts";
import type { FactKind } from "../../catalog/fact.ts";
import { cached } from "../../common/collections.ts";
import { pair, type Key } from "../../diff/pair.ts";
import { changedNames } from "../../plan/changed.ts";
import { dotted } from "../../plan/path.ts";
import { markedDepth, type ResourceChange } from "../../plan/plan.ts";
import {
  child,
  children,
  equal,
  isList,
  isNull,
  isObject,
  isScalar,
  textOf,
  UNKNOWN,
  namesIn,
} from "../../plan/value.ts";
import type { Maybe, Path, Step, Value } from "../../plan/value.ts";

/** One scalar of a resource that bears on the safety of its data, on both sides of its change. */
export interface Setting {
  readonly path: Path;
  readonly before: Maybe;
  readonly after: Maybe;
  readonly facts: Facts;
}

/** Maps whose keys are the user's own, so that their names say nothing. */
const FREE_FORM = /(^|_)(tags|tags_all|labels|annotations|variables|app_settings|triggers|keepers|input|output|data)$/;
const MAX_DEPTH = 7;
const GUARDING: readonly FactKind[] = ["safeguard", "retention", "expires"];
const BY_NAME = ["id", "name", "rule_name"].map(
  (name): Key =>
    (block) =>
      textOf(child(block, name)),
);

export function isMarked({ beforeSensitive, afterSensitive }: ResourceChange, path: Path): boolean {
  return (markedDepth(beforeSensitive, path) ?? markedDepth(afterSensitive, path)) !== undefined;
}

/** Each new block with the old one that it stands for, and then the old ones that go. */
export function pairedBlocks(
  before: readonly Value[],
  after: readonly Value[],
): { old: Maybe; fresh: Maybe; index: number }[] {
  const [old, fresh] = [before.filter(isObject), after.filter(isObject)];
  const { partners, removed } = pair(old, fresh, () => BY_NAME);
  return [
    ...partners.map((from, index) => ({ old: old[from ?? -1], fresh: fresh[index], index })),
    ...removed.map((index) => ({ old: old[index], fresh: undefined, index })),
  ];
}

function settingAt(catalog: Catalog, resource: ResourceChange, path: Path, before: Maybe, after: Maybe): Setting[] {
  const facts = catalog.at(resource.type, dotted(path), resource.before ?? resource.after);
  return facts.first(GUARDING) && !isMarked(resource, path) ? [{ path, before, after, facts }] : [];
}

const hasMembers = (value: Maybe): boolean => typeof value === "object" && children(value).length > 0;

function findStored(catalog: Catalog, resource: ResourceChange): Setting[] {
  const mayGuard = catalog.mayHave(resource.type, GUARDING);
  const visit = (before: Maybe, after: Maybe, path: Path): Setting[] => {
    if (isScalar(before)) return settingAt(catalog, resource, path, before, after);
    if (path.length >= MAX_DEPTH || [before, after].some((side) => isList(side) && side.length > 1)) return [];
    const steps = isList(before) ? [...before.keys()] : namesIn(before, undefined);
    const members = children(before);
    const isLive = (step: Step, at: number): boolean =>
      (path.length > 0 || mayGuard(String(step)) || hasMembers(members[at])) && !FREE_FORM.test(String(step));
    return steps
      .filter(isLive)
      .flatMap((step) => visit(child(before, step), after === UNKNOWN ? after : child(after, step), [...path, step]));
  };
  return visit(resource.before, resource.after, []);
}

const stored = new WeakMap<Catalog, WeakMap<ResourceChange, readonly Setting[]>>();

/** Those that the old object has, outside blocks of which there are several. */
export function storedSettings(catalog: Catalog, resource: ResourceChange): readonly Setting[] {
  const known = cached(stored, catalog, () => new WeakMap<ResourceChange, readonly Setting[]>());
  return cached(known, resource, () => findStored(catalog, resource));
}

/** Those that differ. A side is undefined where the block around the setting is not there. */
export function changedSettings(catalog: Catalog, resource: ResourceChange): Setting[] {
  const visit = (before: Maybe, after: Maybe, path: Path): Setting[] => {
    if (path.length > MAX_DEPTH || after === UNKNOWN || equal(before, after)) return [];
    if (isList(before) || isList(after)) {
      return pairedBlocks(children(before), children(after)).flatMap(({ old, fresh, index }) =>
        visit(old, fresh, [...path, index]),
      );
    }
    if (!isObject(before) && !isObject(after))
      return isNull(before) && isNull(after) ? [] : settingAt(catalog, resource, path, before, after);
    const names = path.length === 0 ? changedNames(resource) : namesIn(before, after);
    return names
      .filter((name) => child(after, name) !== UNKNOWN && !FREE_FORM.test(name))
      .flatMap((name) => visit(child(before, name), child(after, name), [...path, name]));
  };
  return visit(resource.before, resource.after, []);
}
