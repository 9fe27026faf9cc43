import { JUDGE } from "../messages/judge.ts";
import type { Plan } from "../plan/plan.ts";
import { placeNamed } from "../rules/site.ts";
import { doubted, probablyReal, probablySpurious, type Finding } from "./finding.ts";
import { isNoise, verdictOfAll, verdictOfAny, type Verdict } from "./verdict.ts";

/** What differs for a plan that was read from text or from a stream. */

export const NO_VALUES = probablyReal("no-values", JUDGE.streamHasNoValues);

/** The verdict on a replacement in whose text nothing is marked as forcing it. */
export function verdictOfUnmarked({ marksCauses }: Plan, findings: readonly Finding[]): Verdict {
  const having = (kind: "unmarked" | "forces"): Verdict | undefined =>
    verdictOfAll(
      findings.filter(
        (one) =>
          !one.doubtOnly && !isNoise(one) && placeNamed(one.site.subject, String(one.site.path[0])).facts.has(kind),
      ),
    );
  const certain = having(marksCauses === true ? "unmarked" : "forces");
  if (certain) return certain;
  const possible = marksCauses === true ? having("forces") : verdictOfAny(findings, []);
  return possible ? doubted(possible, JUDGE.causeNotNamed) : probablySpurious("no-visible-cause", JUDGE.textHidesCause);
}
