import { analyse } from "./analysis/analyse.ts";
import type { Settings } from "./config/settings.ts";
import { InputError } from "./errors.ts";
import { describeFailure } from "./failure.ts";
import { exitCode, gate } from "./gate/gate.ts";
import { publish } from "./github/publish.ts";
import { findPlanFiles } from "./input/files.ts";
import type { PlanFile, Workspace } from "./input/files.ts";
import { readPlan } from "./plan/read.ts";
import { inertLine, plainProse } from "./render/inert.ts";
import { renderMarkdown } from "./render/markdown.ts";
import { code } from "./report/prose.ts";
import { unreadablePlan } from "./report/queries.ts";
import type { PlanReport, Report } from "./report/schema.ts";

/** What differs between the action and the CLI. */
export interface Host extends Workspace {
  show(report: Report): Promise<void>;
  /** Each line is already safe to print. */
  log(level: "info" | "warning" | "error", line: string): void;
}

export interface Outcome {
  readonly exitCode: 0 | 1 | 2;
  readonly commentUrl?: string;
}

const ERRORED = "Terraform failed part-way, so this plan is not the whole change. Fix its error and plan again.";

/** Reads, judges and publishes. Whatever goes wrong is logged and ends in exit code 2. */
export async function run(settings: Settings, host: Host): Promise<Outcome> {
  try {
    const report = gate(await analysePlans(settings, host), settings.failOn);
    await host.show(report);
    if (settings.comment === "never") return { exitCode: exitCode(report) };

    const { url, warning, note } = await publish(report, renderMarkdown(report), settings);
    if (warning !== undefined) host.log("warning", logLine(warning));
    if (note !== undefined) host.log("info", logLine(note));
    return { exitCode: exitCode(report), commentUrl: url };
  } catch (error) {
    host.log("error", failureLine(error));
    return { exitCode: 2 };
  }
}

export function failureLine(error: unknown): string {
  return logLine(describeFailure(error));
}

function logLine(prose: string): string {
  return inertLine(plainProse(prose));
}

async function analysePlans({ planFiles, planName }: Settings, host: Host): Promise<PlanReport[]> {
  const files = await findPlanFiles(planFiles, host);
  if (planName !== undefined && files.length > 1) {
    throw new InputError(`A plan name fits one plan, but there are ${files.length}. Leave plan-name out.`);
  }
  const plans: PlanReport[] = [];
  // One at a time, so that only one plan is in memory.
  for (const file of files) plans.push(await analyseFile(file, planName ?? file.name, host));
  return plans;
}

async function analyseFile(file: PlanFile, name: string, host: Host): Promise<PlanReport> {
  const located = (why: string): string => `${code(file.label)}: ${why}`;
  try {
    const plan = analyse(readPlan(await file.read()), { name });
    if (plan.errored) host.log("error", logLine(located(ERRORED)));
    return plan;
  } catch (error) {
    const why = describeFailure(error);
    host.log("error", logLine(located(why)));
    // The report shows the plan's name beside its error, which is enough unless the user chose that name.
    return unreadablePlan(name, name === file.name ? why : located(why));
  }
}
