import { randomUUID } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import { unlessBlank } from "./config/settings.ts";
import type { Environment } from "./config/settings.ts";
import { inertLine } from "./render/inert.ts";
import { renderJson } from "./render/json.ts";
import { renderMarkdown } from "./render/markdown.ts";
import { renderTerminal } from "./render/terminal.ts";
import { allChanges } from "./report/queries.ts";
import type { Report } from "./report/schema.ts";

const MOST_NAMED = 5;

/** Writes the report to the job's log, and says in an annotation why the step fails. */
export function logReport(report: Report): void {
  // The runner obeys no workflow command until it sees this token again.
  const token = randomUUID();
  core.info(`::stop-commands::${token}\n${renderTerminal(report, { colour: false }).trimEnd()}\n::${token}::`);

  const blocking = allChanges(report).filter((change) => change.blocking);
  if (blocking.length === 0) return;
  const named = blocking.slice(0, MOST_NAMED).map(({ address, action }) => `${address} (${action})`);
  if (blocking.length > MOST_NAMED) named.push(`and ${blocking.length - MOST_NAMED} more`);
  const policy = `fail-on: ${report.failOn.join(",")}`;
  core.error(inertLine(`Blocked by ${policy}: ${named.join(", ")}. The job summary has the cause and the fix.`));
}

/** Sets the outputs that describe the report, saves it for later steps, and adds it to the job summary. */
export async function publishToJob(report: Report, env: Environment): Promise<void> {
  const markdown = renderMarkdown(report);
  const json = renderJson(report);
  core.setOutput(
    "has-changes",
    report.plans.some((plan) => plan.hasChanges),
  );
  for (const [kind, count] of Object.entries(report.summary)) core.setOutput(`${kind}-count`, count);

  await orWarn("The report files could not be saved. Check that RUNNER_TEMP is a writable folder.", () => {
    // A folder for each run, so that two steps of one job keep their own reports.
    const folder = mkdtempSync(join(unlessBlank(env.RUNNER_TEMP) ?? tmpdir(), "plansift-"));
    saveAsOutput("report-file", join(folder, "report.json"), json);
    saveAsOutput("markdown-file", join(folder, "report.md"), markdown);
  });
  await orWarn("The job summary could not be written. Check that GITHUB_STEP_SUMMARY is a writable file.", () =>
    core.summary.addRaw(markdown, true).write(),
  );
}

function saveAsOutput(output: string, path: string, text: string): void {
  writeFileSync(path, text);
  core.setOutput(output, path);
}

/** A fault in publishing leaves the verdict as it is. */
async function orWarn(warning: string, write: () => unknown): Promise<void> {
  try {
    await write();
  } catch {
    core.warning(warning);
  }
}
