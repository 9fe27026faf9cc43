import type { Catalog } from "../../catalog/catalog.ts";
import { guessStateful } from "../../catalog/guess-stateful.ts";
import { LOSSES, UNNAMED } from "../../catalog/losses.ts";
import { groupBy } from "../../common/collections.ts";
import { formatPath } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { isEmpty, textOf } from "../../plan/value.ts";
import type { Message } from "../../messages/message.ts";
import { LOSS } from "../../messages/risk.ts";
import { isProvenReal, type Finding, type Outcome } from "../finding.ts";
import { isNoise, type Verdict } from "../verdict.ts";
import { safeguardNotes } from "./safeguards.ts";

export interface Loss {
  readonly noun: string;
  readonly contents: string;
  readonly notes: readonly Message[];
}

export interface Risk {
  readonly stateful: boolean;
  readonly loss?: Loss;
  readonly risky: boolean;
}

/** The noun for what a resource holds, or undefined if it is not stateful. `declared` is the team's word. */
export function statefulNoun(
  catalog: Catalog,
  resource: ResourceChange,
  declared: boolean | undefined,
  isPartial: boolean,
): string | undefined {
  const { type, before, after } = resource;
  if (declared === false) return undefined;
  const values = before ?? after;
  const fact = catalog.at(type, "", values).first(["stateful", "stateless"]);
  if (fact?.kind === "stateful") return typeof fact.value === "string" ? fact.value : UNNAMED;
  const guess = fact === undefined || declared ? guessStateful(type, values) : undefined;
  // A type may hold data only with some value, which text and streams need not show.
  const mayBe = isPartial && catalog.dependsOnMissing(type, "stateful", values);
  return guess ?? (declared === true || mayBe ? UNNAMED : undefined);
}

const lossOf = (noun: string, notes: Message[]): Loss => ({ noun, contents: LOSSES.get(noun) ?? "its data", notes });

/** Whether an update of this value destroys a part of the resource. A part that is added destroys nothing. */
export function rebuilds(finding: Finding): boolean {
  const { site } = finding;
  const isNewPart = site.path.length <= 2 && (site.kind === "added" || site.kind === "order" || isEmpty(site.before));
  return site.facts.has("rebuilds") && !isNewPart && !isNoise(finding) && !finding.doubtOnly;
}

const rebuiltParts = (findings: readonly Finding[]): Finding[][] => [
  ...groupBy(findings.filter(rebuilds), ({ site }) => formatPath(site.path.slice(0, 2))).values(),
];

/** An update that destroys a part for a doubtful cause is in doubt, whatever proven edit rides along. */
export function doubtedByRebuild(verdict: Verdict, findings: readonly Finding[]): Verdict {
  const doubtful = rebuiltParts(findings).find((part) => !part.some(isProvenReal));
  return (isProvenReal(verdict) ? doubtful?.find((one) => one.verdict === "real") : undefined) ?? verdict;
}

function riskOfUpdate(findings: readonly Finding[]): Omit<Risk, "stateful"> {
  const parts = rebuiltParts(findings);
  const needless = parts.find((part) => !part.some(isProvenReal));
  const site = (needless ?? parts[0])?.[0]?.site;
  if (site === undefined) return { risky: false };
  const noun = site.facts.text("rebuilds") ?? "";
  const note = LOSS.rebuilt({ path: (display) => display.site(site) });
  return { loss: lossOf(noun, [note]), risky: needless !== undefined };
}

/** A stream has no values, so any update of a type that some updates rebuild may be one of those. */
function riskOfUnseenUpdate(catalog: Catalog, type: string): Omit<Risk, "stateful"> {
  const fact = catalog.about(type).find(({ kind }) => kind === "rebuilds");
  if (fact === undefined) return { risky: false };
  return { loss: lossOf(textOf(fact.value) ?? "", [LOSS.mayRebuild]), risky: true };
}

/** What a change destroys, and whether it does so without a proven real cause. */
export function riskOf(catalog: Catalog, resource: ResourceChange, outcome: Outcome, noun: string | undefined): Risk {
  if (noun === undefined) return { stateful: false, risky: false };
  const { action, forgetsOld, before } = resource;
  if (action === "update" && outcome.rule === "no-values")
    return { stateful: true, ...riskOfUnseenUpdate(catalog, resource.type) };
  if (action === "update") return { stateful: true, ...riskOfUpdate(outcome.findings) };
  const destroys =
    action === "delete" || (action === "replace" && !forgetsOld) || (action === "unknown" && before !== null);
  return destroys
    ? { stateful: true, loss: lossOf(noun, safeguardNotes(catalog, resource)), risky: !isProvenReal(outcome) }
    : { stateful: true, risky: false };
}
