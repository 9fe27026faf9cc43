import { dirname, resolve } from "node:path";
import type { TeamFacts } from "./analysis/context.ts";
import type { Settings } from "./config/settings.ts";
import { InputError } from "./errors.ts";
import { examine } from "./examine.ts";
import { describeFailure } from "./failure.ts";
import { repositoryRoot, type PlanFile } from "./input/files.ts";
import { open } from "./open.ts";
import { logLine, type Reader } from "./reader.ts";
import { code } from "./report/prose.ts";
import { unreadablePlan } from "./report/queries.ts";
import type { PlanReport } from "./report/schema.ts";
import type { Surroundings } from "./source/load.ts";

const ERRORED = "Terraform failed part-way, so this plan is not the whole change. Fix its error and plan again.";
const NO_PLAN = "It is a saved report that holds no plan. If there is nothing to plan, set `expected-plans` to `none`.";
const KEEPS_NAME =
  "It is a saved report, whose plans keep their names. Set `plan-name` in the job that saves it, and not here.";

export function expectsNone({ expectedPlans }: Settings): boolean {
  return expectedPlans?.length === 0;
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

/** Reads and judges the plans in one file. One that cannot be read says so. */
export async function plansIn(
  file: PlanFile,
  settings: Settings,
  team: TeamFacts | undefined,
  host: Reader,
): Promise<PlanReport[]> {
  const fileName = settings.planName ?? file.name;
  const located = (why: string): string => `${code(file.label)}: ${why}`;
  const unreadable = (name: string, error: unknown): PlanReport => {
    const why = describeFailure(error);
    host.log("error", logLine(located(why)));
    // The report shows the plan's name beside its error, which is enough unless the user chose that name.
    return unreadablePlan(name, fileName === file.name ? why : located(why));
  };
  const plans: PlanReport[] = [];
  try {
    const request = { ...settings, planPath: file.path, cwd: host.cwd, env: host.env };
    const { items, provenance } = await open(file, request);
    for (const item of items) {
      const content = item.read();
      const surroundings = { ...surroundingsOf(file, settings, host), ...provenance };
      const found =
        "plan" in content
          ? [await examine(content.plan, { name: fileName, team }, surroundings)]
          : await savedPlans(content.report, settings);
      for (const plan of found) {
        const which = "plan" in content ? "" : `${code(plan.name)}: `;
        if (plan.errored) host.log("error", logLine(located(which + (plan.error ?? ERRORED))));
        plans.push(plan);
      }
    }
  } catch (error) {
    plans.push(unreadable(fileName, error));
  }
  return plans;
}
