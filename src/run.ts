import { Bases } from "./base/base.ts";
import { describeFailure } from "./errors.ts";
import { withEvidence } from "./gate/evidence.ts";
import { exitCode, gate } from "./gate/gate.ts";
import { givenApprovals } from "./gate/given.ts";
import { wantedBy } from "./gate/wanted.ts";
import type { Published } from "./forge/comment/publish.ts";
import type { Scope } from "./forge/scope.ts";
import { targetOfJob } from "./ci/actions/target.ts";
import { readHistories } from "./history/read.ts";
import type { Host } from "./host.ts";
import { format } from "./messages/message.ts";
import { repositoryRoot } from "./read/paths.ts";
import { plainProse } from "./render/escape.ts";
import { hidePatterns } from "./report/hide.ts";
import { unreadablePlan } from "./report/queries.ts";
import type { PlanReport, Report } from "./report/schema.ts";
import { reportPlans } from "./run-plans.ts";
import { loadConfig } from "./settings/config/config.ts";
import { teamFacts, type TeamFacts } from "./settings/config/team.ts";
import type { Settings } from "./settings/settings.ts";

export interface Ending {
  readonly exitCode: 0 | 1 | 2;
  readonly commentUrl?: string | undefined;
  /** The report, or what kept the run from finishing one. */
  readonly result: { readonly report: Report } | { readonly error: unknown };
}

/**
 * read → load source and base → judge → origins → remedies → report → baseline → approvals → gate → render → publish
 *
 * Whatever goes wrong is logged and ends in exit code 2.
 */
export async function run(settings: Settings, host: Host): Promise<Ending> {
  try {
    const isLocal = settings.repo === undefined && settings.prNumber === undefined && settings.comment === "never";
    const scope = isLocal ? undefined : await (await import("./forge/forges.ts")).openScope(settings, host.env);
    let failure: { error: unknown } | undefined;
    const report = await check(settings, scope, host).catch((error: unknown) => {
      failure = { error };
      host.log("error", failureLine(error));
      // It is only published, so that an earlier all-clear does not stand.
      const name = settings.planName ?? settings.planFiles.join(", ");
      return gate([unreadablePlan(name, describeFailure(error))], settings.failOn);
    });
    const commentUrl = scope && settings.comment !== "never" ? tell(await scope.comment(report), host) : undefined;
    if (scope && settings.labels) tell(await scope.label(report), host);
    if (scope && settings.issue) tell(await scope.issue(report, host.cwd), host);
    for (const warning of scope && settings.suggestions ? await scope.suggest(report) : [])
      host.log("warning", plainProse(format(warning)));
    return { exitCode: exitCode(report), commentUrl, result: failure ?? { report } };
  } catch (error) {
    host.log("error", failureLine(error));
    return { exitCode: 2, result: { error } };
  }
}

async function check(settings: Settings, scope: Scope | undefined, host: Host): Promise<Report> {
  const config = await loadConfig(settings.configFile, host.cwd, repositoryRoot(host.cwd) ?? host.cwd);
  const team = teamFacts(config ?? {});
  const { histories, notes: unused } = await readHistories(settings.history ?? [], host);
  const own = await reportPlans(settings, team, host, basesFor(settings, scope, host), scope?.checkAge, histories);
  const baselines = settings.baseline && (await readBaselines(settings, settings.baseline, team, host));
  const { plans, notes, errors } = withEvidence(own, baselines, settings.failOn);
  notes.push(...unused.map((note) => format(note)));
  for (const error of errors) host.log("error", plainProse(error));

  // The gate runs twice: first to learn what needs an approval, so that a passing plan asks the forge nothing.
  const allowances = {
    entries: config?.allow ?? [],
    required: config?.["require-approval"],
    today: new Date().toISOString().slice(0, "YYYY-MM-DD".length),
  };
  let report = gate(plans, settings.failOn, allowances);
  const given = settings.approve?.length ? givenApprovals(settings.approve, wantedBy(report)) : undefined;
  if (given) {
    report = gate(plans, settings.failOn, allowances, given.granted);
    notes.push(...given.notes.map((note) => format(note)));
  }
  if (scope) {
    const approvals = await scope.approvals(wantedBy(report), config?.approvals ?? {});
    for (const error of approvals.errors) host.log("warning", plainProse(format(error)));
    report = gate(plans, settings.failOn, allowances, new Map([...(given?.granted ?? []), ...approvals.granted]));
    notes.push(...approvals.notes.map((note) => format(note)));
  }
  if (notes.length > 0) report = { ...report, notes: [...(report.notes ?? []), ...notes] };
  report = hidePatterns(team.hide, report);
  await host.show(report, scope?.sourceUrl);
  return report;
}

function basesFor({ baseRef, token }: Settings, scope: Scope | undefined, { env }: Host): Bases {
  return new Bases({ baseRef, env, token, remote: scope?.remote, target: () => targetOfJob(env) });
}

/** What is wrong with one is for the gate to weigh, so nothing is logged. */
function readBaselines(
  settings: Settings,
  planFiles: readonly string[],
  team: TeamFacts,
  host: Host,
): Promise<PlanReport[]> {
  const quiet = { ...host, log: () => undefined };
  return reportPlans(
    { ...settings, planFiles, planName: undefined, expectedPlans: undefined, suggestions: false },
    team,
    quiet,
  );
}

function tell({ url, warning, note }: Published, host: Host): string | undefined {
  if (warning !== undefined) host.log("warning", plainProse(format(warning)));
  if (note !== undefined) host.log("info", plainProse(format(note)));
  return url;
}

export function failureLine(error: unknown): string {
  return plainProse(describeFailure(error));
}
