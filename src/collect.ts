import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { TeamFacts } from "./analysis/context.ts";
import { unique } from "./collections.ts";
import type { Settings } from "./config/settings.ts";
import { InputError } from "./errors.ts";
import { examine } from "./examine.ts";
import { describeFailure } from "./failure.ts";
import { missingNames } from "./input/expected.ts";
import { findPlanFiles, repositoryRoot, type PlanFile, type Workspace } from "./input/files.ts";
import { readJsonPlan } from "./plan/json-plan.ts";
import { readLog } from "./plan/log/log.ts";
import type { Plan } from "./plan/plan.ts";
import { parseInput } from "./plan/read.ts";
import { inertLine, plainProse } from "./render/inert.ts";
import { code, codeList } from "./report/prose.ts";
import { unreadablePlan } from "./report/queries.ts";
import { checkReportSize, damagedReport, isSavedReport, startsLikeReport } from "./report/saved-text.ts";
import type { PlanReport } from "./report/schema.ts";
import type { Surroundings } from "./source/load.ts";

export interface Reader extends Workspace {
  /** Each line is already safe to print. */
  log(level: "info" | "warning" | "error", line: string): void;
}

/** A plan, and the file that it came from. */
interface Entry {
  readonly plan: PlanReport;
  readonly label: string;
}

const ERRORED = "Terraform failed part-way, so this plan is not the whole change. Fix its error and plan again.";
const NO_PLAN = "It is a saved report that holds no plan. If there is nothing to plan, set `expected-plans` to `none`.";
const KEEPS_NAME =
  "It is a saved report, whose plans keep their names. Set `plan-name` in the job that saves it, and not here.";

export function logLine(prose: string): string {
  return inertLine(plainProse(prose));
}

/** Reads and judges every plan that was asked for. One that is unreadable, missing or named twice says so. */
export async function analysePlans(
  settings: Settings,
  team: TeamFacts | undefined,
  host: Reader,
): Promise<PlanReport[]> {
  const { planFiles, planName, expectedPlans, checkout, workingDirectory } = settings;
  if (workingDirectory !== undefined && !existsSync(resolve(host.cwd, workingDirectory))) {
    throw new InputError(
      `The working directory ${code(workingDirectory)} does not exist. Name the folder that holds the \`.tf\` files.`,
    );
  }
  const found = await findPlanFiles(planFiles, { ...host, checkout });
  const files = expectsNone(settings) ? found.filter((file) => !file.absent) : found;
  if (planName !== undefined && files.length > 1) {
    throw new InputError(`A plan name fits one plan, but there are ${files.length}. Leave plan-name out.`);
  }
  const entries: Entry[] = [];
  // One at a time, so that only one plan is in memory.
  for (const file of files) {
    for (const plan of await plansIn(file, settings, team, host)) entries.push({ plan, label: file.label });
  }
  const plans = withNameClashes(entries, host);
  return [...plans, ...missingPlans(expectedPlans ?? [], plans, host)];
}

function expectsNone({ expectedPlans }: Settings): boolean {
  return expectedPlans?.length === 0;
}

/** The text is parsed once, and is let go before the analysis starts. */
async function readFile(file: PlanFile): Promise<{ plan: Plan } | { report: unknown }> {
  const text = await file.read();
  const [part] = /^\s*\{\s*"[^@]/.test(text) ? [] : readLog(text);
  if (part) return { plan: part.read() };
  const isReport = startsLikeReport(text);
  if (isReport) checkReportSize(text);
  const parsed = parseInput(text, isReport ? damagedReport : undefined);
  if (isReport) return { report: parsed.root };
  if (!isSavedReport(parsed.root)) return { plan: readJsonPlan(parsed) };
  checkReportSize(text);
  return { report: parsed.root };
}

async function savedPlans(report: unknown, settings: Settings): Promise<PlanReport[]> {
  const { readSavedReport, withoutSnippets } = await import("./report/saved.ts");
  const plans = readSavedReport(report);
  if (plans.length === 0 && !expectsNone(settings)) throw new InputError(NO_PLAN);
  // Each fingerprint covers the name, and cannot be made again without the plan.
  if (plans.some(({ name }) => name !== (settings.planName ?? name))) throw new InputError(KEEPS_NAME);
  return settings.eventName === "workflow_run" ? plans.map(withoutSnippets) : plans;
}

function surroundingsOf(
  file: PlanFile,
  { workingDirectory, checkout, dataFolder }: Settings,
  { cwd }: Reader,
): Surroundings {
  const root = repositoryRoot(resolve(cwd, workingDirectory ?? dirname(file.path ?? "."))) ?? repositoryRoot(cwd);
  return { planPath: file.path, workingDirectory, cwd, dataFolder, repositoryRoot: root ?? checkout ?? cwd };
}

async function plansIn(
  file: PlanFile,
  settings: Settings,
  team: TeamFacts | undefined,
  host: Reader,
): Promise<PlanReport[]> {
  const name = settings.planName ?? file.name;
  const located = (why: string): string => `${code(file.label)}: ${why}`;
  try {
    const read = await readFile(file);
    const plans =
      "plan" in read
        ? [await examine(read.plan, { name, team }, surroundingsOf(file, settings, host))]
        : await savedPlans(read.report, settings);
    for (const plan of plans.filter(({ errored }) => errored)) {
      const which = "plan" in read ? "" : `${code(plan.name)}: `;
      host.log("error", logLine(located(which + (plan.error ?? ERRORED))));
    }
    return plans;
  } catch (error) {
    const why = describeFailure(error);
    host.log("error", logLine(located(why)));
    // The report shows the plan's name beside its error, which is enough unless the user chose that name.
    return [unreadablePlan(name, name === file.name ? why : located(why))];
  }
}

/** A second plan of one name fails, since one approval would cover both. Its changes are still shown. */
function withNameClashes(entries: readonly Entry[], host: Reader): PlanReport[] {
  const firstLabels = new Map<string, string>();
  return entries.map(({ plan, label }) => {
    const first = firstLabels.get(plan.name);
    if (first === undefined) {
      firstLabels.set(plan.name, label);
      return plan;
    }
    const where = codeList(unique([first, label]));
    const why = `Two plans have this name, in ${where}. Give each its own ${code("plan-name")}, or pass it only once.`;
    host.log("error", logLine(`${code(plan.name)}: ${why}`));
    return { ...plan, errored: true, error: plan.error === undefined ? why : `${plan.error} ${why}` };
  });
}

function missingPlans(expected: readonly string[], plans: readonly PlanReport[], host: Reader): PlanReport[] {
  const names = unique(plans.map(({ name }) => name));
  const why =
    "It is in `expected-plans`, but it is missing. Check that its job ran and saved a report under this name. " +
    `This run has ${codeList(names)}.`;
  return missingNames(expected, names).map((name) => {
    host.log("error", logLine(`${code(name)}: ${why}`));
    return unreadablePlan(name, why);
  });
}
