import * as core from "@actions/core";
import { withEvent } from "./github/job/context.ts";
import { JobLog } from "./github/job/log.ts";
import { publishToJob } from "./github/job/outputs.ts";
import { answerComment } from "./github/rerun/rerun.ts";
import { plainProse } from "./render/escape.ts";
import { failureLine, run, type Host } from "./run.ts";
import { readInputs, readRerunInputs } from "./settings/inputs.ts";
import { cliOfAction } from "./settings/fix-command.ts";
import { format } from "./messages/message.ts";

const jobLog = new JobLog();

const log: Host["log"] = (level, line) => {
  jobLog.write(level, line);
};

async function main(): Promise<number> {
  // The runner keeps an output's last value, so a run that dies, even out of memory, has said that it is blocked.
  core.setOutput("blocked", true);
  const rerun = readRerunInputs(core.getInput, process.env);
  if (rerun) {
    await answerComment(await withEvent(rerun), (level, message) => {
      log(level, plainProse(format(message)));
    });
    // No plan was read, so this is no all-clear.
    core.setOutput("blocked", "");
    return 0;
  }
  const settings = await withEvent(readInputs(core.getInput, process.env));
  const show: Host["show"] = async (report, sourceUrl) => {
    jobLog.report(report, settings.prNumber !== undefined);
    // Such a run belongs to the default branch's commit, whose lines are not the ones that were planned.
    if (settings.eventName !== "workflow_run") jobLog.annotate(report);
    await publishToJob(report, { sourceUrl, reportUrl: settings.reportUrl }, process.env);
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

function fail(error: unknown): never {
  log("error", failureLine(error));
  process.exit(2);
}

// Node's own handler would print the error's message, which may quote a plan.
process.on("uncaughtException", fail);
main().then((code) => (process.exitCode = code), fail);
