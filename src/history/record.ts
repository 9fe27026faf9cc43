import { groupBy, unique } from "../common/collections.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import { RECORD } from "../messages/history.ts";
import type { Message } from "../messages/message.ts";
import { byAddress, type Plan, type ResourceChange } from "../plan/plan.ts";
import { children, equal, isEmpty, valueAt, type Maybe } from "../plan/value.ts";
import { isElement, type Site } from "../rules/site.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { canRecur, isSafeguard, waitsForWindow } from "./exempt.ts";
import type { History } from "./format.ts";
import { keyOfDifference } from "./key.ts";

/** Why the plan after the apply shows that the apply was not whole, if it does. */
export function whyIncomplete(applied: Plan, after: Plan): Message | undefined {
  if (!applied.complete) return RECORD.partial;
  const later = byAddress(after);
  const undone = applied.resources.find(
    ({ address, action, deposed }) =>
      (action === "create" || action === "delete") && deposed === undefined && later.get(address)?.action === action,
  );
  // A create that failed half-way leaves a tainted object.
  const failed = undone ?? after.resources.find(({ reason }) => reason === "replace_because_tainted");
  return failed && RECORD.unfinished(failed);
}

const same = (one: Maybe, other: Maybe): boolean => equal(one, other) || (isEmpty(one) && isEmpty(other));

/** Whether the apply wrote the very value that the next plan asks for again. Anything else may be drift. */
function wasSet(applied: ResourceChange, again: ResourceChange, site: Site): boolean {
  const { action } = applied;
  if ((action !== "create" && action !== "replace" && action !== "update") || waitsForWindow(applied)) return false;
  // An element has no fixed index, and a document is written whole.
  const path = site.path.slice(0, site.documents[0]?.depth ?? (isElement(site) ? -1 : undefined));
  const [old, written] = [valueAt(applied.before, path), valueAt(applied.after, path)];
  if (!same(written, valueAt(again.after, path))) return false;
  if (action !== "update") return true;
  const wasThere = site.kind === "added" && isElement(site) && children(old).some((one) => equal(one, site.after));
  return !equal(old, written) && !wasThere;
}

/** The differences that the apply did not settle, by provider. */
export function unsettled(applied: Plan, { changes, lookup }: JudgedPlan, secrets: Secrets): History["providers"] {
  const earlier = byAddress(applied);
  const found = changes.filter(canRecur).flatMap(({ resource, outcome }) => {
    const own = earlier.get(resource.address);
    return outcome.findings
      .filter(({ site }) => own !== undefined && wasSet(own, resource, site) && !isSafeguard(site))
      .flatMap(({ site }) => keyOfDifference(secrets, resource, site) ?? [])
      .map((key) => ({ source: resource.provider ?? "", key }));
  });
  return [...groupBy(found, ({ source }) => source)].map(([source, all]) => ({
    source,
    version: lookup.source.locked?.get(source),
    differences: unique(all.map(({ key }) => key)).sort(),
  }));
}
