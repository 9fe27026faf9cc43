import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { folderWith, inputFile } from "../support/process.ts";
import { fixture, plansOf, prefixed, unit } from "../support/saved.ts";

const QUIET = fixture("core-no-changes");
const RISKY = fixture("classic-pet-separator-db");
const NOTHING = unit("app", "No changes. Your infrastructure matches the configuration.");
const summary = (rows) => `\n\n❯❯ Run Summary  3 units  363ms\n   ────────\n   Succeeded    1\n${rows}\n`;
const exitCodeOf = async (input) => (await cli(["-"], { input })).code;

test.each([
  ["failed-unit-stdout.log", 2],
  ["failed-unit-bare.log", 2],
  ["key-value-space.log", 1],
])("%s is exit %i", async (name, code) => {
  expect(await exitCodeOf(readFileSync(inputFile(name)))).toBe(code);
});

test.each([
  [summary("   Failed       1"), 2],
  [summary("   Early Exits  2"), 2],
  [summary("   Failed (1)\n      db ....... 2ms"), 2],
  [summary("   Failed:     1"), 2],
  [summary("   \x1b[0;31mFailed\x1b[0m       1\r"), 2],
  [prefixed("2026-01-02T03:04:05Z ", summary("   Failed       1")), 2],
  ["\nERRO[0000] Run failed", 2],
  [summary("   Excluded     2"), 0],
  [summary("   Failed:     0"), 0],
  ["\nWARN[0000] Deprecated\nTests\n   Failed       1", 0],
])("after a plan as text or JSON, %j is exit %i", async (end, code) => {
  expect([await exitCodeOf(NOTHING + end), await exitCodeOf(QUIET + end)]).toEqual([code, code]);
});

test("a unit's name may have spaces", async () => {
  const plans = await plansOf({ p: readFileSync(inputFile("key-value-space.log")) });
  expect(plans.map(({ name }) => name).sort()).toEqual(["p#app", "p#orders db"]);
});

test("a plan in the JSON log is not passed over", async () => {
  const msg = fixture("classic-pet-separator-db", "plan.txt");
  expect(await exitCodeOf(`${JSON.stringify({ time: "now", level: "stdout", msg })}\n${QUIET}`)).toBe(2);
});

const CACHED = "live/db/.terragrunt-cache/a/b/tfplan.json";

test.each([
  ["leaves out a copy", { "live/db/tfplan.json": RISKY }, ["live/db/tfplan.json"]],
  ["leaves out a copy of another unit's plan", { "live/db/inner/tfplan.json": RISKY }, ["live/db/inner/tfplan.json"]],
  ["takes a plan of its own", { "live/db/tfplan.json": QUIET }, [CACHED, "live/db/tfplan.json"]],
  ["takes the only plan", {}, [CACHED]],
])("in the cache, a glob %s", async (_, files, names) => {
  const plans = await plansOf({ [CACHED]: RISKY, ...files }, { planFiles: ["live/**/tfplan.json"] });
  expect(plans.map(({ name }) => name)).toEqual(names);
});

test.each([
  ["a path", "live/db/tfplan.json", ["live/db/tfplan.json"]],
  ["a glob", "live/*/tfplan.json", ["live/app/tfplan.json", "live/db/tfplan.json"]],
  ["a glob of names", "live/db/*.json", ["live/db/tfplan.json"]],
])("%s finds the plan that -out left in the cache, and names it after its unit", async (_, pattern, names) => {
  const files = {
    [CACHED]: RISKY,
    "live/app/tfplan.json": QUIET,
    "live/db/.terragrunt-cache/a/b/src/package.json": "{}",
  };
  const plans = await plansOf(files, { planFiles: [pattern] });
  expect(plans.map(({ name }) => name)).toEqual(names);
  expect(plans.at(-1).changes).not.toEqual([]);
});

test.each([
  ["another in the cache", "live/db/.terragrunt-cache/c/d/tfplan.json", 1, 2],
  ["an older one in the unit", "live/db/tfplan.json", 1, 2],
  ["a newer one in the unit", "live/db/tfplan.json", 3, 0],
])("a plan in the cache and %s", async (_, other, time, code) => {
  const cwd = folderWith({ [CACHED]: RISKY, [other]: QUIET });
  utimesSync(join(cwd, CACHED), 2, 2);
  utimesSync(join(cwd, other), time, time);
  expect((await cli([join(cwd, "live/db/tfplan.json")])).code).toBe(code);
});

test.each([
  ['{"@level":"info","@message":"Terraform version: 1.15.5","@timestamp":"now"}', 1],
  ['{"@caller":"a.go:1","@level":"error","@message":"x","@module":"provider","type":"version","errored":true}', 1],
  ['{"@level":"info","@message":"cut of', 2],
])("a plan between lines like %s is exit %i", async (line, code) => {
  expect(await exitCodeOf(`${line}\n${RISKY}\n${line}\n`)).toBe(code);
});
