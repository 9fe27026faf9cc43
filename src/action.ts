import { JobLog } from "./ci/actions/log.ts";
import { failAction, runAction } from "./run-action.ts";

const jobLog = new JobLog();

// Node's own handler would print the error's message, which may quote a plan.
process.on("uncaughtException", (error) => process.exit(failAction(error, jobLog)));
void runAction(jobLog).then((code) => (process.exitCode = code));
