import { groupBy, uniqueBy } from "../common/collections.ts";
import type { JudgedChange } from "../judge/judge.ts";
import { withKeys } from "../plan/address.ts";
import { hasUnknown, keyOf, valueAt } from "../plan/value.ts";
import { causesOf } from "./causes.ts";

const ANY_INDEX = "[*]";

/** Of the numbered instances of one block, those whose forcing values another one gets. */
function shiftedAmong(changes: readonly JudgedChange[]): JudgedChange[] {
  const made = changes.filter(({ resource }) => resource.action !== "delete");
  const forcing = made.flatMap((one) => (one.resource.action === "replace" ? causesOf(one) : []));
  const paths = uniqueBy(
    forcing.map(({ site }) => site.path),
    (path) => JSON.stringify(path),
  ).filter((path) => made.every(({ resource }) => !hasUnknown(valueAt(resource.after, path))));
  const valuesOf = ({ resource }: JudgedChange, side: "before" | "after"): string =>
    keyOf(paths.map((path) => valueAt(resource[side], path) ?? null));
  const wanted = new Set(made.map((one) => valuesOf(one, "after")));
  return changes.filter((one) => {
    const stored = valuesOf(one, "before");
    const staysPut = one.resource.action === "replace" && stored === valuesOf(one, "after");
    return paths.length > 0 && one.resource.action !== "create" && !staysPut && wanted.has(stored);
  });
}

/** Taking an element out of a list, or putting one in, destroys those after it, which nobody asked to lose. */
export function findShifted(changes: readonly JudgedChange[]): ReadonlySet<JudgedChange> {
  const rebuilt = changes.filter(
    ({ resource: { action, deposed } }) => ["create", "replace", "delete"].includes(action) && deposed === undefined,
  );
  const groups = groupBy(rebuilt, ({ resource }) =>
    withKeys(resource.address, (key) => (/^\["?\d+"?\]$/.test(key) ? ANY_INDEX : key)),
  );
  return new Set([...groups.values()].filter(({ length }) => length > 1).flatMap(shiftedAmong));
}
