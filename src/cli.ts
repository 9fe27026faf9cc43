import { readFlags } from "./config/flags.ts";
import type { Settings } from "./config/settings.ts";
import { InputError } from "./errors.ts";
import { renderJson } from "./render/json.ts";
import { renderMarkdown } from "./render/markdown.ts";
import { renderTerminal } from "./render/terminal.ts";
import type { Report } from "./report/schema.ts";
import { failureLine, run } from "./run.ts";
import type { Host } from "./run.ts";

const { env, stdout } = process;

const RENDERERS: Record<Settings["format"], (report: Report, sourceUrl?: string) => string> = {
  text: (report) => renderTerminal(report, { colour: stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb" }),
  markdown: (report, sourceUrl) => renderMarkdown(report, { sourceUrl }),
  json: renderJson,
};

const log: Host["log"] = (level, line) => {
  process.stderr.write(`plansift: ${level === "info" ? "" : `${level}: `}${line}\n`);
};

/** Resolves once the text is written. A reader that stops early, as `head` does, leaves the verdict as it is. */
function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stdout.write(text.endsWith("\n") ? text : `${text}\n`, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === "EPIPE") resolve();
      else reject(new InputError(`The report could not be written (${String(error.code)}). Check where it is sent.`));
    });
  });
}

async function main(): Promise<number> {
  const settings = readFlags(process.argv.slice(2), env);
  if (typeof settings === "string") {
    await print(settings);
    return 0;
  }
  const show: Host["show"] = (report, sourceUrl) => print(RENDERERS[settings.format](report, sourceUrl));
  return (await run(settings, { cwd: process.cwd(), env, stdin: () => process.stdin, show, log })).exitCode;
}

function fail(error: unknown): never {
  log("error", failureLine(error));
  process.exit(2);
}

// print() gets the same error through its callback, and a log that nobody reads changes no verdict.
for (const stream of [stdout, process.stderr]) stream.on("error", () => undefined);
// Node's own handler would print the error's message and exit with 1, which means "blocked".
process.on("uncaughtException", fail);
const exitCode = await main().catch(fail);
// Left to end by itself, Node first takes the heap apart, which is slow after a large plan.
process.stderr.write("", () => process.exit(exitCode));
