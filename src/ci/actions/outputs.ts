import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import { unlessBlank } from "../ci.ts";
import type { Environment } from "../ci.ts";
import type { FitOptions } from "../../render/fit.ts";
import { renderJson } from "../../render/json.ts";
import { renderMarkdown, SUMMARY_LIMIT } from "../../render/markdown.ts";
import type { Report } from "../../report/schema.ts";
import { InputError } from "../../errors.ts";
import { RECORD } from "../../messages/history.ts";
import { RUN } from "../../messages/run.ts";
import { format, type Message } from "../../messages/message.ts";

export const IN_OUTPUT = { wholeReport: "report-file" } as const;

/** Sets the outputs that describe the report, saves it for later steps, and adds it to the job summary. */
export async function publishToJob(
  report: Report,
  { sourceUrl, inPullRequest, reportUrl }: FitOptions,
  env: Environment,
): Promise<void> {
  const markdown = renderMarkdown(report, { ...IN_OUTPUT, sourceUrl, inPullRequest, reportUrl });
  const json = renderJson(report);
  core.setOutput(
    "has-changes",
    report.plans.some((plan) => plan.hasChanges),
  );
  for (const [kind, count] of Object.entries(report.summary)) core.setOutput(`${kind}-count`, count);

  await orWarn(RUN.filesNotSaved, () => {
    const folder = newFolder(env);
    saveAsOutput("report-file", join(folder, "report.json"), json);
    saveAsOutput("markdown-file", join(folder, "report.md"), markdown);
  });
  await orWarn(RUN.summaryNotWritten, () =>
    core.summary
      .addRaw(renderMarkdown(report, { ...IN_OUTPUT, sourceUrl, inPullRequest, limit: SUMMARY_LIMIT }), true)
      .write(),
  );
}

/** A folder for each run, so that two steps of one job keep their own files. */
function newFolder(env: Environment): string {
  return mkdtempSync(join(unlessBlank(env.RUNNER_TEMP) ?? tmpdir(), "plansift-"));
}

/** The history is all that its step is for, so a failure to save it is an error. */
export function saveHistory(text: string, env: Environment): void {
  try {
    saveAsOutput("history-file", join(newFolder(env), "history.json"), text);
  } catch {
    throw new InputError(RECORD.notSaved);
  }
}

function saveAsOutput(output: string, path: string, text: string): void {
  writeFileSync(path, text);
  core.setOutput(output, path);
}

/** A failure to publish leaves the verdict as it is. */
async function orWarn(warning: Message, write: () => unknown): Promise<void> {
  try {
    await write();
  } catch {
    core.warning(format(warning));
  }
}
