import type { Finding } from "../judge/finding.ts";
import type { JudgedChange } from "../judge/judge.ts";
import { lacksPaths, pathsOn } from "../judge/replace-paths.ts";
import { rebuilds } from "../judge/risk/risk.ts";
import { attributeOf, isNoise } from "../judge/verdict.ts";

/** The differences that bring a change about: for a replacement or a loss, not those that ride along. */
export function causesOf({ resource, outcome, risk }: JudgedChange): Finding[] {
  const counted = outcome.findings.filter(({ doubtOnly }) => !doubtOnly);
  if (resource.action === "update") return risk.loss ? counted.filter(rebuilds) : counted;
  return counted.filter((one) => one.site.forces && (!isNoise(one) || one.site === outcome.site));
}

/** Whether this very difference is known to force its replacement, and does not merely lie in a block that does. */
export function surelyForces({ resource }: JudgedChange, { site }: Finding): boolean {
  if (resource.action !== "replace" || site.facts.has("forces")) return true;
  return !lacksPaths(resource) && pathsOn(resource, site).some((path) => path.length >= attributeOf(site).length);
}
