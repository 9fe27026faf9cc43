import type { Bases } from "./base/base.ts";
import { NoSuchRef } from "./base/find.ts";
import { foldersOf } from "./configuration/load/module.ts";
import { loadSource } from "./configuration/load/source.ts";
import { asPlanned } from "./configuration/load/var-files.ts";
import { describeFailure, InputError } from "./errors.ts";
import { explain, judgePlan } from "./examine.ts";
import { checkExpectedPlans, type PlanEntry } from "./gate/expected-plans.ts";
import type { History } from "./history/format.ts";
import { withHistory } from "./history/history.ts";
import type { Host } from "./host.ts";
import { BASE } from "./messages/base.ts";
import { format, sentences } from "./messages/message.ts";
import { RUN } from "./messages/run.ts";
import type { Comparison } from "./origin/origin.ts";
import type { Plan } from "./plan/plan.ts";
import { readPlans, type Found, type PlanInput } from "./read/read.ts";
import { plainProse } from "./render/escape.ts";
import { hideAttributes } from "./report/hide.ts";
import { unreadablePlan } from "./report/queries.ts";
import { reportPlan } from "./report/report.ts";
import type { PlanReport } from "./report/schema.ts";
import type { TeamFacts } from "./settings/config/team.ts";
import { fixCommandOf, withoutCheckout } from "./settings/fix-command.ts";
import type { Settings } from "./settings/settings.ts";

/** Throws if the plan is too old to be judged. */
type AgeCheck = (plan: PlanReport, folders: readonly string[]) => Promise<void>;

/** Without its base, a plan is judged all the same. */
async function reportOn(
  {
    name,
    plan,
    surroundings,
    file,
    ownName,
    fixCommand,
    histories,
  }: Found & PlanInput & { fixCommand: string; histories: readonly History[] },
  settings: Settings,
  team: TeamFacts,
  bases: Bases | undefined,
  checkAge: AgeCheck | undefined,
): Promise<PlanReport> {
  // A base that the user named is always looked for, so that a wrong name shows at once.
  const wanted = settings.baseRef !== undefined || hasChanges(plan) ? bases : undefined;
  const loaded = loadSource(plan, surroundings, wanted !== undefined);
  const source = asPlanned(loaded, settings, surroundings.cwd);
  const { varFiles } = source;
  const judgement = judgePlan(plan, source, team);
  const report = (comparison?: Comparison): PlanReport => {
    const findings = explain(judgement, comparison);
    const plain = reportPlan(name, findings, {
      suggests: settings.suggestions,
      fixCommand,
      ...(file !== "stdin" && { file: withoutCheckout(file, surroundings.repositoryRoot) }),
    });
    return withHistory(plain, findings, histories, ownName);
  };
  if (wanted === undefined) return report();
  let made: PlanReport;
  try {
    const base = await wanted.of(surroundings.repositoryRoot);
    made = { ...(await base.withFiles(() => report({ base, varFiles }))), base: base.commit };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof NoSuchRef) throw error;
    made = { ...report(), noBase: format(sentences(BASE.none, error.reason)) };
  }
  await checkAge?.(made, foldersOf(source));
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
  checkAge?: AgeCheck,
  histories: readonly History[] = [],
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
      if ("report" in input) {
        const { reloadReport } = await import("./report/saved/saved.ts");
        plans = hideAttributes(team.hide, reloadReport(input.report, settings)).map((one) => ({ ...one, fixCommand }));
      } else plans = [await reportOn({ ...input, fixCommand, histories }, settings, team, bases, checkAge)];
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
