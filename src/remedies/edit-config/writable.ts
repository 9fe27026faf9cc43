import type { Finding } from "../../judge/finding.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { equal, isEmpty, isList, isZero, valueAt } from "../../plan/value.ts";
import type { Site } from "../../rules/site.ts";
import { isStateMisleading } from "../misleading-state.ts";
import { canMatch, isRecompressed } from "../matchable.ts";

const DIGEST = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128}|[\w+/]{27}=|[\w+/]{43}=|[\w+/]{86}==)$/i;

/** The provider stores a hash of what is written, so the hash itself would become the content. */
function isStoredAsHash({ site: { before, facts }, rule }: Finding): boolean {
  const isHashed = rule === "encoding-or-hash" || facts.all("applies").includes("encoding-or-hash");
  return isHashed && typeof before === "string" && DIGEST.test(before);
}

/** The configuration has the stored value already, and it is the provider that respells it. */
function isWritten(lookup: Lookup, resource: ResourceChange, { path, beforePath, documents }: Site): boolean {
  const end = documents[0]?.depth;
  const stored = valueAt(resource.before, beforePath.slice(0, end));
  const { expressions } = lookup.setting(resource, path.slice(0, end));
  return (
    expressions.length > 0 && expressions.every(({ constant }) => constant !== undefined && equal(constant, stored))
  );
}

/** Whether writing the stored value ends a difference. */
export function isWritable(lookup: Lookup, resource: ResourceChange, finding: Finding): boolean {
  const { site, rule, verdict, heldBy } = finding;
  if (isStateMisleading(finding)) return false;
  // A single block is an object in the plan, yet it cannot be written as an argument.
  const written = lookup.plannedConfig(resource.address)?.body.get(String(site.path[0]));
  if (Array.isArray(written) && typeof site.path[1] !== "number" && !isList(site.before ?? site.after)) return false;
  if (site.kind === "unknown") return heldBy === undefined && !isEmpty(site.before);
  // To write down what a refresh lost, or a placeholder, would only hide the loss.
  const isLost = rule === "lost-at-refresh" && (verdict === "spurious" || isZero(site.before));
  if (isLost || isStoredAsHash(finding) || isRecompressed(finding)) return false;
  return !isWritten(lookup, resource, site) && canMatch(finding);
}
