import { Bases } from "./base/base.ts";
import { NoSuchRef } from "./base/find.ts";
import { Catalog } from "./catalog/catalog.ts";
import { describeFailure, InputError } from "./errors.ts";
import { withEvidence } from "./gate/evidence.ts";
import { exitCode, gate } from "./gate/gate.ts";
import { checkExpectedPlans, type PlanEntry } from "./gate/expected-plans.ts";
import { wantedBy } from "./gate/wanted.ts";
import type { Scope } from "./github/github.ts";
import { targetOfJob } from "./github/target.ts";
import { judge } from "./judge/judge.ts";
import { findOrigins, type Comparison } from "./origin/origin.ts";
import type { Plan } from "./plan/plan.ts";
import type { Workspace } from "./read/files.ts";
import { repositoryRoot } from "./read/paths.ts";
import { readPlans, type Found, type PlanInput } from "./read/read.ts";
import { findRemedies } from "./remedies/remedies.ts";
import { plainProse } from "./render/escape.ts";
import { renderMarkdown } from "./render/markdown.ts";
import { hideAttributes, hidePatterns } from "./report/hide.ts";
import { unreadablePlan } from "./report/queries.ts";
import { reportPlan, type Findings } from "./report/report.ts";
import { reloadReport } from "./report/saved/saved.ts";
import type { PlanReport, Report } from "./report/schema.ts";
import { DisplaySecrets } from "./secrets/display.ts";
import { Secrets } from "./secrets/secrets.ts";
import { loadConfig } from "./settings/config/config.ts";
import { teamFacts, type TeamFacts } from "./settings/config/team.ts";
import type { Environment, Settings } from "./settings/settings.ts";
import { foldersOf, type Source } from "./configuration/load/module.ts";
import { loadSource } from "./configuration/load/source.ts";
import { asPlanned } from "./configuration/load/var-files.ts";
import { fixCommandOf, withoutCheckout } from "./settings/fix-command.ts";
import { BASE } from "./messages/base.ts";
import { RUN } from "./messages/run.ts";
import { format, sentences } from "./messages/message.ts";

/** What differs between the action and the CLI. */
export interface Host extends Workspace {
  readonly env: Environment;
  /** The shell command that starts the CLI, where that is not `plansift`. */
  readonly cli?: string | undefined;
  /** Each line is already safe to print. */
  log(level: "info" | "warning" | "error", line: string): void;
  show(report: Report, sourceUrl: string | undefined): Promise<void>;
}

export interface Ending {
  readonly exitCode: 0 | 1 | 2;
  readonly commentUrl?: string | undefined;
}

/**
 * read → load source and base → judge → origins → remedies → report → baseline → approvals → gate → render → publish
 *
 * Whatever goes wrong is logged and ends in exit code 2.
 */
export async function run(settings: Settings, host: Host): Promise<Ending> {
  try {
    const isLocal = settings.repo === undefined && settings.prNumber === undefined && settings.comment === "never";
    const github = isLocal ? undefined : (await import("./github/github.ts")).scopeOf(settings, host.env);
    const report = await check(settings, github, host).catch((error: unknown) => {
      host.log("error", failureLine(error));
      // It is only published, so that an earlier all-clear does not stand.
      const name = settings.planName ?? settings.planFiles.join(", ");
      return gate([unreadablePlan(name, describeFailure(error))], settings.failOn);
    });
    const commentUrl = github && settings.comment !== "never" ? await publish(report, github, host) : undefined;
    for (const warning of github && settings.suggestions ? await github.suggest(report) : [])
      host.log("warning", plainProse(format(warning)));
    return { exitCode: exitCode(report), commentUrl };
  } catch (error) {
    host.log("error", failureLine(error));
    return { exitCode: 2 };
  }
}

async function check(settings: Settings, github: Scope | undefined, host: Host): Promise<Report> {
  const config = await loadConfig(settings.configFile, host.cwd, repositoryRoot(host.cwd) ?? host.cwd);
  const team = teamFacts(config ?? {});
  const own = await reportPlans(settings, team, host, basesFor(settings, github, host), github);
  const baselines = settings.baseline && (await readBaselines(settings, settings.baseline, team, host));
  const { plans, notes, errors } = withEvidence(own, baselines, settings.failOn);
  for (const error of errors) host.log("error", plainProse(error));

  // The gate runs twice: first to learn what needs an approval, so that a passing plan asks GitHub nothing.
  const allowances = { entries: config?.allow ?? [], today: new Date().toISOString().slice(0, "YYYY-MM-DD".length) };
  let report = gate(plans, settings.failOn, allowances);
  if (github) {
    const approvals = await github.approvals(wantedBy(report), config?.approvals ?? {});
    for (const error of approvals.errors) host.log("warning", plainProse(format(error)));
    report = gate(plans, settings.failOn, allowances, approvals.granted);
    notes.push(...approvals.notes.map((note) => format(note)));
  }
  if (notes.length > 0) report = { ...report, notes: [...(report.notes ?? []), ...notes] };
  report = hidePatterns(team.hide, report);
  await host.show(report, github?.sourceUrl);
  return report;
}

function basesFor({ baseRef, token }: Settings, github: Scope | undefined, { env }: Host): Bases {
  return new Bases({ baseRef, env, token, remote: github?.remote, target: () => targetOfJob(env) });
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

/** Without its base, a plan is judged all the same. */
async function reportOn(
  { name, plan, surroundings, file, fixCommand }: Found & PlanInput & { fixCommand: string },
  settings: Settings,
  team: TeamFacts,
  bases: Bases | undefined,
  github: Scope | undefined,
): Promise<PlanReport> {
  // A base that the user named is always looked for, so that a wrong name shows at once.
  const wanted = settings.baseRef !== undefined || hasChanges(plan) ? bases : undefined;
  const loaded = loadSource(plan, surroundings, wanted !== undefined);
  const source = asPlanned(loaded, settings, surroundings.cwd);
  const { varFiles } = source;
  const judgement = judgePlan(plan, source, team);
  const report = (comparison?: Comparison): PlanReport =>
    reportPlan(name, explain(judgement, comparison), {
      suggests: settings.suggestions,
      fixCommand,
      ...(file !== "stdin" && { file: withoutCheckout(file, surroundings.repositoryRoot) }),
    });
  if (wanted === undefined) return report();
  let made: PlanReport;
  try {
    const base = await wanted.of(surroundings.repositoryRoot);
    made = { ...(await base.withFiles(() => report({ base, varFiles }))), base: base.commit };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof NoSuchRef) throw error;
    made = { ...report(), noBase: format(sentences(BASE.none, error.reason)) };
  }
  await github?.checkAge(made, foldersOf(source));
  return made;
}

function hasChanges({ resources }: Plan): boolean {
  return resources.some(({ action, previousAddress }) => action !== "no-op" || previousAddress !== undefined);
}

/** A report on every plan that was asked for. One that is unreadable, missing or named twice says so. */
export async function reportPlans(
  settings: Settings,
  team: TeamFacts,
  host: Host,
  bases?: Bases,
  github?: Scope,
): Promise<PlanReport[]> {
  const logError = (prose: string): void => {
    host.log("error", plainProse(prose));
  };
  const entries: PlanEntry[] = [];
  const fixCommand = fixCommandOf(settings, host.cli);
  for await (const input of readPlans({ ...settings, ...host, mayBeNone: settings.expectedPlans?.length === 0 })) {
    const { name, file, label, isNamedAfterFile } = input;
    let plans: PlanReport[];
    try {
      if ("error" in input) throw input.error;
      plans =
        "report" in input
          ? hideAttributes(team.hide, reloadReport(input.report, settings)).map((plan) => ({ ...plan, fixCommand }))
          : [await reportOn({ ...input, fixCommand }, settings, team, bases, github)];
      for (const { errored, error, name: own } of plans)
        if (errored) logError(input.inLog(error ?? format(RUN.errored), own));
    } catch (error) {
      logError(input.inLog(describeFailure(error), name));
      plans = [unreadablePlan(name, input.inReport(describeFailure(error)))];
    }
    for (const plan of plans) entries.push({ plan, name: plan.name, file, label, isNamedAfterFile });
  }
  return checkExpectedPlans(entries, settings.expectedPlans ?? [], logError);
}

type Judgement = Pick<Findings, "judged" | "secrets" | "display">;

function judgePlan(plan: Plan, source: Source, { facts, isStateful, hide }: TeamFacts): Judgement {
  const catalog = new Catalog(facts);
  const secrets = new Secrets(plan, catalog);
  const judged = judge(plan, source, { catalog, isStateful, isSecret: (owner, at) => secrets.at(owner, at).named });
  return { judged, secrets, display: new DisplaySecrets(secrets, hide) };
}

/** With a base, it may run more than once, so it must keep nothing that it learnt from the base's files. */
function explain({ judged, secrets, display }: Judgement, comparison: Comparison | undefined): Findings {
  const origins = findOrigins(judged, comparison);
  return { judged, origins, remedies: findRemedies(judged, display, origins), secrets, display };
}

/** From a plan to its remedies, without a base. The result holds true values. */
export function examine(plan: Plan, source: Source, team: TeamFacts): Findings {
  return explain(judgePlan(plan, source, team), undefined);
}

async function publish(report: Report, github: Scope, host: Host): Promise<string | undefined> {
  const { url, warning, note } = await github.comment(report, (located) =>
    renderMarkdown(report, { ...located, sourceUrl: github.sourceUrl }),
  );
  if (warning !== undefined) host.log("warning", plainProse(format(warning)));
  if (note !== undefined) host.log("info", plainProse(format(note)));
  return url;
}

export function failureLine(error: unknown): string {
  return plainProse(describeFailure(error));
}
