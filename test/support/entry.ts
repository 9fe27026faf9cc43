import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import * as core from "@actions/core";
import { vi } from "vitest";
import { JobLog } from "../../src/ci/actions/log.ts";
import { runAction } from "../../src/run-action.ts";
import { runCli } from "../../src/run-cli.ts";
import { execute, NO_OWN_REPOSITORY, ROOT } from "./process.ts";

const ENTRIES = {
  cli(output, args, input) {
    const streamOf = (name) =>
      new Writable({
        write(text, _encoding, done) {
          output[name] += String(text);
          done();
        },
      });
    const stdin = Readable.from(input === undefined ? [] : [Buffer.from(input)]);
    const streams = { stdin, stdout: streamOf("stdout"), stderr: streamOf("stderr") };
    return runCli(args, { env: process.env, cwd: () => process.cwd(), ...streams });
  },
  action() {
    // The package keeps the first summary file that it finds.
    Object.assign(core.summary.emptyBuffer(), { _filePath: undefined });
    return runAction(new JobLog());
  },
};

function setEnvironment(env) {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = String(value);
}

async function inProcess(entry, args, { cwd = ROOT, env = {}, input = undefined }) {
  const output = { stdout: "", stderr: "" };
  const own = { cwd: process.cwd(), env: { ...process.env } };
  process.chdir(cwd);
  setEnvironment({ PATH: own.env.PATH, ...NO_OWN_REPOSITORY, ...env });
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((output[name] += String(text)))),
  );
  try {
    const code = await ENTRIES[entry](output, args, input);
    return { code, ...output };
  } finally {
    for (const spy of spies) spy.mockRestore();
    setEnvironment(own.env);
    process.chdir(own.cwd);
  }
}

let last = Promise.resolve({});

/**
 * Runs "cli" or "action", with the options and the result of `execute`. With `bundles` that is a process of its own.
 * Without, it runs in this one, which lends its environment and folder to one run at a time.
 */
export function runEntry(entry, args, { bundles = undefined, node = process.execPath, ...options } = {}) {
  if (bundles) return execute(node, [join(bundles, `${entry}.js`), ...args], options);
  const start = () => inProcess(entry, args, options);
  return (last = last.then(start, start));
}

export const cli = (args, options = {}) => runEntry("cli", args, options);
