import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve as resolvePath } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, inject, onTestFinished, vi } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A plan among the fixtures must not find its base in this project's own history. */
export const NO_OWN_REPOSITORY = { GIT_CEILING_DIRECTORIES: resolvePath(ROOT) };

export const recorded = (name, file = "plan.json") => join(ROOT, "test/fixtures/recorded", name, file);

/** The output of a tool that has no labels, and tests only how it is read. */
export const inputFile = (name) => join(ROOT, "test/fixtures/inputs", name);

/** Runs a program to its end. It inherits only PATH, so a CI's own token and API address never reach it. */
export function execute(command, args, { cwd = ROOT, env = {}, input = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const stdin = input === undefined ? "ignore" : "pipe";
    const child = spawn(command, args, {
      cwd,
      env: { PATH: process.env.PATH, ...NO_OWN_REPOSITORY, ...env },
      stdio: [stdin, "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output))
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    child.stdin?.end(input);
  });
}

/** As `execute`, for a step that has to work. Gives its standard output. */
export async function succeed(command, args, options = {}) {
  const { code, stdout, stderr } = await execute(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

const makeFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "plansift-test-")));
const remove = (folder) => rmSync(folder, { recursive: true, force: true });

/** A folder with these files, for the length of one test. */
export function folderWith(files = {}) {
  const folder = makeFolder();
  onTestFinished(() => remove(folder));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A folder that the tests of one file share. */
export function sharedFolder() {
  const folder = makeFolder();
  afterAll(() => remove(folder));
  return folder;
}

/** The first file of a run to ask does the work, and the others wait for it. */
async function bundleOnce(folder) {
  const ended = join(folder, "ended");
  try {
    mkdirSync(folder);
  } catch {
    await vi.waitUntil(() => existsSync(ended), 120_000);
    if (!existsSync(join(folder, "dist"))) throw new Error("The bundles were not built. Another test file says why.");
    return;
  }
  try {
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    await succeed(process.execPath, ["scripts/bundle.js", "--no-library", "--out", join(folder, "dist")]);
  } finally {
    writeFileSync(ended, "");
  }
}

/** Bundles the source as it is now, since dist/ may lag behind it, and gives the bundles' folder, which is shared. */
export function freshBundles() {
  const folder = join(inject("runFolder" as never), "bundles");
  beforeAll(() => bundleOnce(folder), 120_000);
  return join(folder, "dist");
}
