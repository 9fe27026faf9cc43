import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, folderWith, freshBundles } from "../support/process.ts";

const CLI = join(freshBundles(), "cli.js");

function largePlan() {
  const plan = JSON.parse(readFileSync("examples/plans/separator.json", "utf8"));
  const pet = plan.resource_changes.find(({ type }) => type === "random_pet");
  const copy = (_, index) => ({ ...pet, address: `random_pet.many[${index}]`, name: "many", index });
  plan.resource_changes.push(...Array.from({ length: 3000 }, copy));
  return join(folderWith({ "plan.json": JSON.stringify(plan) }), "plan.json");
}

test.skipIf(process.platform === "win32").each([
  [
    "a slow reader gets the whole report",
    "(sleep 1; cat)",
    (stdout) => JSON.parse(stdout).plans[0].changes.length,
    3002,
  ],
  ["a reader that stops early leaves the verdict", "head -c 1", (stdout) => stdout, "{"],
])("%s", async (_, reader, read, expected) => {
  const script = `set -o pipefail; "$@" --format json | ${reader}`;
  const { code, stdout, stderr } = await execute("bash", ["-c", script, "bash", process.execPath, CLI, largePlan()]);
  expect({ code, stderr, read: read(stdout) }).toEqual({ code: 1, stderr: "", read: expected });
});

test.skipIf(process.platform === "win32")("a full pipe that does not block gets the whole report", async () => {
  // Opening a pipe as a socket turns its blocking off, for every process that shares it.
  const cwd = folderWith({ "unblock.cjs": 'new (require("node:net").Socket)({ fd: 1, readable: false }).unref();' });
  const script = 'set -o pipefail; "$@" --format json | (sleep 2; cat)';
  const command = [process.execPath, "-r", "./unblock.cjs", CLI, largePlan()];
  const { code, stdout, stderr } = await execute("bash", ["-c", script, "bash", ...command], { cwd });
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(JSON.parse(stdout).plans[0].changes).toHaveLength(3002);
});
