import { analyse, type AnalyseOptions } from "./analysis/analyse.ts";
import type { TeamFacts } from "./analysis/context.ts";
import type { Settings } from "./config/settings.ts";
import { InputError } from "./errors.ts";
import { describeFailure } from "./failure.ts";
import { findPlanFiles, type PlanFile, type Workspace } from "./input/files.ts";
import { readPlan } from "./plan/read.ts";
import { inertLine, plainProse } from "./render/inert.ts";
import { code } from "./report/prose.ts";
import { unreadablePlan } from "./report/queries.ts";
import type { PlanReport } from "./report/schema.ts";

export interface Reader extends Workspace {
  /** Each line is already safe to print. */
  log(level: "info" | "warning" | "error", line: string): void;
}

const ERRORED = "Terraform failed part-way, so this plan is not the whole change. Fix its error and plan again.";

export function logLine(prose: string): string {
  return inertLine(plainProse(prose));
}

/** Reads and judges every plan that was asked for. One that cannot be read gets an entry that says why. */
export async function analysePlans(
  { planFiles, planName }: Settings,
  team: TeamFacts | undefined,
  host: Reader,
): Promise<PlanReport[]> {
  const files = await findPlanFiles(planFiles, host);
  if (planName !== undefined && files.length > 1) {
    throw new InputError(`A plan name fits one plan, but there are ${files.length}. Leave plan-name out.`);
  }
  const plans: PlanReport[] = [];
  // One at a time, so that only one plan is in memory.
  for (const file of files) plans.push(await analyseFile(file, { name: planName ?? file.name, team }, host));
  return plans;
}

async function analyseFile(file: PlanFile, options: AnalyseOptions, host: Reader): Promise<PlanReport> {
  const { name } = options;
  const located = (why: string): string => `${code(file.label)}: ${why}`;
  try {
    const plan = analyse(readPlan(await file.read()), options);
    if (plan.errored) host.log("error", logLine(located(ERRORED)));
    return plan;
  } catch (error) {
    const why = describeFailure(error);
    host.log("error", logLine(located(why)));
    // The report shows the plan's name beside its error, which is enough unless the user chose that name.
    return unreadablePlan(name, name === file.name ? why : located(why));
  }
}
