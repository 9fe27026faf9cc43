import { groupBy, unique } from "../common/collections.ts";
import { isProvenReal, type Finding, type Outcome } from "../judge/finding.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import { isForcedByValues, lacksPaths } from "../judge/replace-paths.ts";
import { rebuilds } from "../judge/risk/risk.ts";
import { isNoise } from "../judge/verdict.ts";
import { withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isLegacy, placeNamed } from "../rules/site.ts";

/** A change that nobody is known to have asked for, with those of its causes that follow no other change. */
export interface FixCandidate {
  readonly resource: ResourceChange;
  readonly outcome: Outcome;
  readonly causes: readonly Finding[];
}

/** The ailing instances of one resource block. */
export interface CandidateBlock {
  /** Without keys. */
  readonly address: string;
  readonly first: FixCandidate;
  readonly all: readonly FixCandidate[];
}

function isDerived({ site }: Finding): boolean {
  const { facts } = placeNamed(site.subject, String(site.path[0]));
  return facts.has("mirrors") || facts.has("derived");
}

function causesOf(resource: ResourceChange, outcome: Outcome): Finding[] {
  const counts = (finding: Finding): boolean => {
    const { site } = finding;
    if (resource.action === "update") return outcome.verdict === "spurious" || rebuilds(finding);
    if (site === outcome.site) return true;
    return site.forces && !isNoise(finding) && !(lacksPaths(resource) && site.facts.has("in-place"));
  };
  const causes = outcome.findings.filter(
    (one) => one.roots.length === 0 && !one.doubtOnly && !isProvenReal(one) && counts(one) && !isDerived(one),
  );
  // The legacy SDK shows `0` → null beside another difference in a block, and never plans it alone.
  const telling = causes.filter((one) => !(isNoise(one) && isLegacy(one.site)));
  return telling.length > 0 ? telling : causes;
}

export function findCandidates({ changes, moves }: JudgedPlan): CandidateBlock[] {
  const atStake = new Set(
    changes.flatMap(({ resource, outcome, risk }) => (risk.risky ? [resource, ...outcome.roots] : [])),
  );
  const ailing = changes.flatMap(({ resource, outcome }): FixCandidate[] => {
    const isEdited = resource.action === "replace" || resource.action === "update";
    if (!isEdited || outcome.rule === "action" || moves.byOrigin.has(resource) || moves.byTarget.has(resource))
      return [];
    const causes = outcome.verdict === "spurious" || atStake.has(resource) ? causesOf(resource, outcome) : [];
    return causes.length > 0 ? [{ resource, outcome, causes }] : [];
  });
  return byBlock(ailing);
}

/** The replacements that values of their own force, meant or not, each with all that forces it. */
export function findReplaced({ changes }: JudgedPlan): CandidateBlock[] {
  const replaced = changes.flatMap(({ resource, outcome }): FixCandidate[] => {
    if (resource.action !== "replace" || outcome.rule === "action" || !isForcedByValues(resource)) return [];
    const causes = outcome.findings.filter((one) => one.site.forces && !one.doubtOnly && !isNoise(one));
    return causes.length > 0 && causes.every(({ roots }) => roots.length === 0) ? [{ resource, outcome, causes }] : [];
  });
  return byBlock(replaced);
}

function byBlock(ailing: readonly FixCandidate[]): CandidateBlock[] {
  return [...groupBy(ailing, ({ resource }) => withoutKeys(resource.address))].flatMap(([address, all]) =>
    all[0] ? [{ address, first: all[0], all }] : [],
  );
}

/** The start of a summary. Where the change may be meant, the advice has a condition. */
export function advise(causes: readonly Finding[], advice: string): string {
  return causes.every(
    ({ verdict, confidence, site }) => verdict === "spurious" && (confidence === "high" || site.forces),
  )
    ? advice.charAt(0).toUpperCase() + advice.slice(1)
    : `If this change is not meant, ${advice}`;
}

/** The attributes that hold these differences. Their names come from the schema, so none is a secret. */
export const attributesOf = (findings: readonly Finding[]): string[] =>
  unique(findings.map(({ site }) => String(site.path[0])));
