import type { Source } from "./configuration/load/module.ts";
import { judge } from "./judge/judge.ts";
import { findOrigins, type Comparison } from "./origin/origin.ts";
import type { Plan } from "./plan/plan.ts";
import { findRemedies } from "./remedies/remedies.ts";
import type { Findings } from "./report/report.ts";
import { DisplaySecrets } from "./secrets/display.ts";
import { Secrets } from "./secrets/secrets.ts";
import type { TeamFacts } from "./settings/config/team.ts";

type Judgement = Pick<Findings, "judged" | "secrets" | "display">;

export function judgePlan(plan: Plan, source: Source, { catalog, isStateful, hide }: TeamFacts): Judgement {
  const secrets = new Secrets(plan, catalog);
  const judged = judge(plan, source, { catalog, isStateful, isSecret: (owner, at) => secrets.at(owner, at).named });
  return { judged, secrets, display: new DisplaySecrets(secrets, hide) };
}

/** With a base, it may run more than once, so it must keep nothing that it learnt from the base's files. */
export function explain({ judged, secrets, display }: Judgement, comparison: Comparison | undefined): Findings {
  const origins = findOrigins(judged, comparison);
  return { judged, origins, remedies: findRemedies(judged, display, origins), secrets, display };
}

/** From a plan to its remedies, without a base. The result holds true values. */
export function examine(plan: Plan, source: Source, team: TeamFacts): Findings {
  return explain(judgePlan(plan, source, team), undefined);
}
