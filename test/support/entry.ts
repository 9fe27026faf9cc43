import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import * as core from "@actions/core";
import { vi } from "vitest";
import { withEvent } from "../../src/github/job/context.ts";
import { JobLog } from "../../src/github/job/log.ts";
import { publishToJob } from "../../src/github/job/outputs.ts";
import { render } from "../../src/render/render.ts";
import { failureLine, run } from "../../src/run.ts";
import { readFlags } from "../../src/settings/flags.ts";
import { readInputs } from "../../src/settings/inputs.ts";
import { execute, NO_OWN_REPOSITORY, ROOT } from "./process.ts";

/** `@actions/github` reads the event once for a process, and here a process has many. */
async function withOwnEvent(settings) {
  if ((await withEvent(settings)) === settings) return settings;
  return { ...settings, event: JSON.parse(readFileSync(process.env.GITHUB_EVENT_PATH, "utf8")) };
}

/** Hosts for `run()` that print as the entries do. What an entry itself does is tested on its bundle. */
const HOSTS = {
  cli(output, args, input) {
    const log = (level, line) => (output.stderr += `plansift: ${level === "info" ? "" : `${level}: `}${line}\n`);
    const print = (text) => void (output.stdout += text.endsWith("\n") ? text : `${text}\n`);
    return {
      settings: () => readFlags(args, process.env),
      stdin: () => Readable.from(input === undefined ? [] : [Buffer.from(input)]),
      log,
      show: async ({ format }, report, sourceUrl) => print(render(report, format, { colour: false, sourceUrl })),
    };
  },
  action() {
    const jobLog = new JobLog();
    // The package keeps the first summary file that it finds.
    Object.assign(core.summary.emptyBuffer(), { _filePath: undefined });
    return {
      settings: () => readInputs(core.getInput, process.env),
      log: (level, line) => jobLog.write(level, line),
      async show({ reportUrl }, report, sourceUrl) {
        jobLog.report(report);
        jobLog.annotate(report);
        await publishToJob(report, { sourceUrl, reportUrl }, process.env);
      },
    };
  },
};

function setEnvironment(env) {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = String(value);
}

async function inProcess(entry, args, { cwd = ROOT, env = {}, input = undefined }) {
  const output = { stdout: "", stderr: "" };
  const own = { cwd: process.cwd(), env: { ...process.env } };
  const host = HOSTS[entry](output, args, input);
  process.chdir(cwd);
  setEnvironment({ PATH: own.env.PATH, ...NO_OWN_REPOSITORY, ...env });
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((output[name] += String(text)))),
  );
  try {
    const settings = await withOwnEvent(host.settings());
    const show = (report, sourceUrl) => host.show(settings, report, sourceUrl);
    const { exitCode } = await run(settings, { ...host, cwd: process.cwd(), env: process.env, show });
    return { code: exitCode, ...output };
  } catch (error) {
    host.log("error", failureLine(error));
    return { code: 2, ...output };
  } finally {
    for (const spy of spies) spy.mockRestore();
    setEnvironment(own.env);
    process.chdir(own.cwd);
  }
}

let last = Promise.resolve({});

/**
 * Runs "cli" or "action", with the options and the result of `execute`. With `bundles` that is a process of its own.
 * Without, it is `run()` in this one, which lends its environment and folder to one run at a time.
 */
export function runEntry(entry, args, { bundles = undefined, node = process.execPath, ...options } = {}) {
  if (bundles) return execute(node, [join(bundles, `${entry}.js`), ...args], options);
  const start = () => inProcess(entry, args, options);
  return (last = last.then(start, start));
}

export const cli = (args, options = {}) => runEntry("cli", args, options);
