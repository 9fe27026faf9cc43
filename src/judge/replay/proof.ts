import { diff } from "../../diff/diff.ts";
import { JUDGE } from "../../messages/judge.ts";
import { guideFor } from "../../rules/guide.ts";
import { siteOf, type Site } from "../../rules/site.ts";
import { weighDifference } from "../../rules/weigh.ts";
import { holdersOf, type Choice } from "../cascade/references.ts";
import { allOf, ownCause, type Cause } from "../finding.ts";
import { isSameValue, type Replayed, type Wanted } from "./replay.ts";

/** What a replay shows of an unknown value. */
export interface Proof {
  /** Exactly what the value comes from. */
  readonly choices: readonly Choice[];
  /** The verdict on the rest of the expression, unless that gives exactly the old value. */
  readonly rest?: Cause | undefined;
}

export function wantedAt({ path, before, facts }: Site): Wanted {
  return { path, before, inSet: facts.has("set") };
}

/** The provider may store another spelling than the expression gives, so the rules judge what differs. */
function restOf(site: Site, { value }: Replayed): Cause | undefined {
  if (isSameValue(value, site.before)) return undefined;
  const differences = diff(site.before ?? null, value, guideFor(site.subject), site.path).filter(
    ({ kind, before, after }) => !isSameValue(before, after) && !(kind === "order" && site.facts.has("set")),
  );
  const verdict = allOf(
    differences.map((one) => ownCause(weighDifference({ ...siteOf(site.subject, one), forces: site.forces }))),
  );
  if (verdict === undefined || (verdict.verdict === "spurious" && verdict.confidence === "high")) return undefined;
  return {
    ...verdict,
    rule: verdict.verdict === "real" ? "edit" : "cascade",
    reason: verdict.confidence === "high" ? JUDGE.expressionEdited : JUDGE.expressionUnclear,
  };
}

/** A replay that used no unknown value does not explain one. */
export function proofOf(site: Site, replayed: Replayed | undefined): Proof | undefined {
  if (replayed === undefined || replayed.sources.length === 0) return undefined;
  const distinct = new Map(
    replayed.sources.map((group) => {
      const [source] = group;
      return [source && group.length === 1 ? `${source.resource.address} ${source.attribute ?? ""}` : group, group];
    }),
  );
  const choices = [...distinct.values()].map((group) => ({ groups: [holdersOf(group, site.before)] }));
  return { choices, rest: restOf(site, replayed) };
}
