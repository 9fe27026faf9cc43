import type { Finding } from "../judge/finding.ts";
import type { Lookup } from "../judge/lookup.ts";
import { differAt } from "../judge/subject.ts";
import { ORIGIN } from "../messages/origin.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Site } from "../rules/site.ts";
import type { Evidence } from "./evidence.ts";

const DRIFTED: Evidence = {
  kind: "drift",
  summary: ORIGIN.drifted,
};
const GONE: Evidence = { kind: "drift", summary: ORIGIN.deletedOutside };

export function ifGone(lookup: Lookup, { action, address }: ResourceChange): Evidence | undefined {
  return action === "create" && lookup.drift(address)?.action === "delete" ? GONE : undefined;
}

/** Whether the plan puts back the value that the state held before the refresh. */
export function ifUndone(lookup: Lookup, { address, after }: ResourceChange, site: Site): Evidence | undefined {
  const isUndone = site.subject.drifted(site.path) && !differAt(lookup.drift(address)?.before, after, site.path);
  return isUndone ? DRIFTED : undefined;
}

/** What needs no base: the plan only puts back what the state held. */
export function ifOnlyDrift(
  lookup: Lookup,
  resource: ResourceChange,
  causes: readonly Finding[],
): Evidence | undefined {
  const real = causes.filter(({ verdict }) => verdict === "real");
  return real.length > 0 && real.every(({ site }) => ifUndone(lookup, resource, site))
    ? DRIFTED
    : ifGone(lookup, resource);
}
