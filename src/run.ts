import { analyse, type AnalyseOptions } from "./analysis/analyse.ts";
import type { TeamFacts } from "./analysis/context.ts";
import { loadConfig } from "./config/file.ts";
import type { Settings } from "./config/settings.ts";
import { teamFacts } from "./config/team.ts";
import { InputError } from "./errors.ts";
import { describeFailure } from "./failure.ts";
import { exitCode, gate } from "./gate/gate.ts";
import { publish } from "./github/publish.ts";
import { findPlanFiles, repositoryRoot } from "./input/files.ts";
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
    const config = await loadConfig(settings.configFile, host.cwd, repositoryRoot(host.cwd) ?? host.cwd);
    const plans = await analysePlans(settings, config && teamFacts(config), host);
    const today = new Date().toISOString().slice(0, "YYYY-MM-DD".length);
    const report = gate(plans, settings.failOn, { entries: config?.allow ?? [], today });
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

async function analysePlans(
  { planFiles, planName }: Settings,
  team: TeamFacts | undefined,
  host: Host,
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

async function analyseFile(file: PlanFile, options: AnalyseOptions, host: Host): Promise<PlanReport> {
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
