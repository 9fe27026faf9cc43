import * as core from "@actions/core";
import { readInputs } from "./config/inputs.ts";
import { commentOptions, logReport, publishToJob } from "./job.ts";
import type { Report } from "./report/schema.ts";
import { failureLine, run } from "./run.ts";
import type { Host } from "./run.ts";

const log: Host["log"] = (level, line) => {
  core[level](line);
};

async function show(report: Report): Promise<void> {
  logReport(report);
  await publishToJob(report, process.env);
}

async function main(): Promise<number> {
  // The runner keeps an output's last value, so a run that dies, even out of memory, has said that it is blocked.
  core.setOutput("blocked", true);
  const settings = { ...readInputs(core.getInput, process.env), ...(await commentOptions()) };
  const { exitCode, commentUrl } = await run(settings, { cwd: process.cwd(), env: process.env, show, log });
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
process.exitCode = await main().catch(fail);
