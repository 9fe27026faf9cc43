import * as core from "@actions/core";
import { hasPullRequest } from "./ci/actions/event.ts";
import { withEvent } from "./ci/actions/context.ts";
import type { JobLog } from "./ci/actions/log.ts";
import { publishToJob, saveHistory } from "./ci/actions/outputs.ts";
import { answerComment } from "./forge/forges.ts";
import { plainProse } from "./render/escape.ts";
import type { Host } from "./host.ts";
import { runRecord } from "./run-record.ts";
import { failureLine, run } from "./run.ts";
import { readInputs, readRerunInputs } from "./settings/inputs.ts";
import { cliOfAction } from "./settings/fix-command.ts";
import { format } from "./messages/message.ts";

async function main(jobLog: JobLog): Promise<number> {
  const log: Host["log"] = (level, line) => {
    jobLog.write(level, line);
  };
  // The runner keeps an output's last value, so a run that dies, even out of memory, has said that it is blocked.
  core.setOutput("blocked", true);
  const rerun = readRerunInputs(core.getInput, process.env);
  if (rerun) {
    await answerComment(withEvent(rerun, process.env), process.env, (level, message) => {
      log(level, plainProse(format(message)));
    });
    // No plan was read, so this is no all-clear.
    core.setOutput("blocked", "");
    return 0;
  }
  const settings = withEvent(readInputs(core.getInput, process.env), process.env);
  if (settings.appliedPlan !== undefined) {
    saveHistory(await runRecord(settings, { cwd: process.cwd(), env: process.env, log }), process.env);
    // No plan was judged, so this is no all-clear.
    core.setOutput("blocked", "");
    return 0;
  }
  const show: Host["show"] = async (report, sourceUrl) => {
    const inPullRequest = hasPullRequest(settings);
    jobLog.report(report, inPullRequest);
    // Such a run belongs to the default branch's commit, whose lines are not the ones that were planned.
    if (settings.eventName !== "workflow_run") jobLog.annotate(report);
    await publishToJob(report, { sourceUrl, inPullRequest, reportUrl: settings.reportUrl }, process.env);
  };
  const { exitCode, commentUrl } = await run(settings, {
    cwd: process.cwd(),
    env: process.env,
    cli: cliOfAction(process.env),
    show,
    log,
  });
  core.setOutput("comment-url", commentUrl ?? "");
  if (exitCode === 0) core.setOutput("blocked", false);
  return exitCode;
}

/** Logs an error, and gives the exit code for it. */
export function failAction(error: unknown, jobLog: JobLog): number {
  jobLog.write("error", failureLine(error));
  return 2;
}

/** The action, from its inputs to its exit code. */
export function runAction(jobLog: JobLog): Promise<number> {
  return main(jobLog).catch((error: unknown) => failAction(error, jobLog));
}
