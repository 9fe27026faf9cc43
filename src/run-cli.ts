import type { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import { InputError } from "./errors.ts";
import { hasPullRequest } from "./ci/actions/event.ts";
import { withEvent } from "./ci/actions/context.ts";
import type { Host } from "./host.ts";
import { RUN } from "./messages/run.ts";
import { render } from "./render/render.ts";
import { failureLine, run } from "./run.ts";
import { readFlags } from "./settings/flags.ts";
import type { Environment } from "./settings/settings.ts";

/** What the CLI uses of its process. */
interface Process {
  readonly env: Environment;
  readonly stdin: Readable;
  readonly stdout: Writable & { readonly isTTY?: boolean };
  readonly stderr: Writable;
  cwd(): string;
}

function logTo(stderr: Writable): Host["log"] {
  return (level, line) => void stderr.write(`plansift: ${level === "info" ? "" : `${level}: `}${line}\n`);
}

/** Resolves once the text is written. A reader that stops early, as `head` does, leaves the verdict as it is. */
async function printTo(stdout: Writable, text: string): Promise<void> {
  const write = promisify((part: string, done: (error?: Error | null) => void) => void stdout.write(part, done));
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

async function main(args: readonly string[], own: Process): Promise<number> {
  const { env, stdout } = own;
  const print = (text: string): Promise<void> => printTo(stdout, text);
  const settings = readFlags(args, env);
  if (typeof settings === "string") return print(settings).then(() => 0);
  const host = { cwd: own.cwd(), env, stdin: () => own.stdin, log: logTo(own.stderr) };
  if ("planArguments" in settings) {
    const { runFix } = await import("./run-fix.ts");
    return runFix(settings, { ...host, print, say: (line) => void stdout.write(`${line}\n`) });
  }
  if (settings.appliedPlan !== undefined) {
    const { runRecord } = await import("./run-record.ts");
    return print(await runRecord(settings, host)).then(() => 0);
  }
  const colour = !env.NO_COLOR && env.TERM !== "dumb" && stdout.isTTY === true;
  const whole = withEvent(settings, env);
  const look = { colour, inPullRequest: hasPullRequest(whole) };
  const show: Host["show"] = (report, sourceUrl) => print(render(report, settings.format, { ...look, sourceUrl }));
  return (await run(whole, { ...host, show })).exitCode;
}

/** Logs an error, and gives the exit code for it. */
export function failCli(error: unknown, { stderr }: Process): number {
  logTo(stderr)("error", failureLine(error));
  return 2;
}

/** The CLI, from its arguments to its exit code. */
export function runCli(args: readonly string[], own: Process): Promise<number> {
  return main(args, own).catch((error: unknown) => failCli(error, own));
}
