import { promisify } from "node:util";
import { InputError } from "./errors.ts";
import { withEvent } from "./github/job/context.ts";
import { render } from "./render/render.ts";
import { runFix } from "./run-fix.ts";
import { failureLine, run, type Host } from "./run.ts";
import { readFlags, type FixSettings } from "./settings/flags.ts";
import { RUN } from "./messages/run.ts";

const { env, stdout, stderr } = process;

const log: Host["log"] = (level, line) => {
  stderr.write(`plansift: ${level === "info" ? "" : `${level}: `}${line}\n`);
};

/** Resolves once the text is written. A reader that stops early, as `head` does, leaves the verdict as it is. */
async function print(text: string): Promise<void> {
  const write = promisify<string>(stdout.write.bind(stdout));
  try {
    await write(text.endsWith("\n") ? text.slice(0, -1) : text);
    // Node reports a disk that fills up only on the next write.
    await write("\n");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EPIPE") return;
    throw new InputError(RUN.notWritten({ cause: String(code) }));
  }
}

function fixMain(settings: FixSettings): Promise<number> {
  const say = (line: string): void => void stdout.write(`${line}\n`);
  return runFix(settings, { cwd: process.cwd(), env, stdin: () => process.stdin, log, say, print });
}

async function main(): Promise<number> {
  const settings = readFlags(process.argv.slice(2), env);
  if (typeof settings === "string") return print(settings).then(() => 0);
  if ("planArguments" in settings) return fixMain(settings);
  const colour = !env.NO_COLOR && env.TERM !== "dumb" && stdout.isTTY;
  const whole = await withEvent(settings);
  const look = { colour, inPullRequest: whole.prNumber !== undefined };
  const show: Host["show"] = (report, sourceUrl) => print(render(report, settings.format, { ...look, sourceUrl }));
  const host = { cwd: process.cwd(), env, stdin: () => process.stdin, show, log };
  return (await run(whole, host)).exitCode;
}

function fail(error: unknown): never {
  log("error", failureLine(error));
  process.exit(2);
}

// `print` handles its own errors, and a log that nobody reads changes no verdict.
for (const stream of [stdout, stderr]) stream.on("error", () => undefined);
// Node's own handler would print the error's message and exit with 1, which means "blocked".
process.on("uncaughtException", fail);
main().then((code) => (process.exitCode = code), fail);
