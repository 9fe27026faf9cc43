import { groupBy, unique } from "../common/collections.ts";
import { isProvenReal, type Finding, type Outcome } from "../judge/finding.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import { isForcedByValues, lacksPaths } from "../judge/replace-paths.ts";
import { rebuilds } from "../judge/risk/risk.ts";
import { isNoise } from "../judge/verdict.ts";
import { withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isLegacy, placeNamed } from "../rules/site.ts";
import { ADVICE, IF_UNINTENDED } from "../messages/remedies.ts";

/** A change that nobody is known to have asked for, with those of its causes that follow no other change. */
export interface FixCandidate {
  readonly resource: ResourceChange;
  readonly outcome: Outcome;
  readonly causes: readonly Finding[];
}

/** The candidates of one resource block. */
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
  const significant = causes.filter((one) => !(isNoise(one) && isLegacy(one.site)));
  return significant.length > 0 ? significant : causes;
}

export function findCandidates({ changes, moves }: JudgedPlan): CandidateBlock[] {
  const atRisk = new Set(
    changes.flatMap(({ resource, outcome, risk }) => (risk.risky ? [resource, ...outcome.roots] : [])),
  );
  const candidates = changes.flatMap(({ resource, outcome }): FixCandidate[] => {
    const isEdited = resource.action === "replace" || resource.action === "update";
    if (!isEdited || outcome.rule === "action" || moves.byOrigin.has(resource) || moves.byTarget.has(resource))
      return [];
    const causes = outcome.verdict === "spurious" || atRisk.has(resource) ? causesOf(resource, outcome) : [];
    return causes.length > 0 ? [{ resource, outcome, causes }] : [];
  });
  return byBlock(candidates);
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

/** The updates with differences of their own that are spurious or in doubt. */
export function findDoubted({ changes }: JudgedPlan): FixCandidate[] {
  return changes.flatMap(({ resource, outcome }) => {
    if (resource.action !== "update") return [];
    const causes = outcome.findings.filter(
      (one) => one.roots.length === 0 && !one.doubtOnly && !isProvenReal(one) && !isNoise(one) && !isDerived(one),
    );
    return causes.length > 0 ? [{ resource, outcome, causes }] : [];
  });
}

function byBlock(candidates: readonly FixCandidate[]): CandidateBlock[] {
  return [...groupBy(candidates, ({ resource }) => withoutKeys(resource.address))].flatMap(([address, all]) =>
    all[0] ? [{ address, first: all[0], all }] : [],
  );
}

/** Where the change may be intended, the advice has a condition. */
export function adviceFor(causes: readonly Finding[]): typeof ADVICE {
  const isSpurious = ({ verdict, confidence, site }: Finding): boolean =>
    verdict === "spurious" && (confidence === "high" || site.forces);
  return causes.every(isSpurious) ? ADVICE : IF_UNINTENDED;
}

/** The attributes that hold these differences. Their names come from the schema, so none is a secret. */
export const attributesOf = (findings: readonly Finding[]): string[] =>
  unique(findings.map(({ site }) => String(site.path[0])));
