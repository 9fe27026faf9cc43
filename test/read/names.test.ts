import { join } from "node:path";
import { expect, test } from "vitest";
import { expectedPlans } from "../../src/settings/plan-names.ts";
import { parseSettings } from "../../src/settings/settings.ts";
import { missingNames } from "../../src/gate/expected-plans.ts";
import { findPlanFiles } from "../../src/read/files.ts";
import { folderWith } from "../support/process.ts";

test.each([
  ["a repository", { ".git/HEAD": "" }, false],
  ["a checkout without .git", {}, true],
  ["a submodule", { ".git/HEAD": "", "envs/prod/.git": "gitdir: ../../.git/modules/envs/prod\n" }, false],
])("in %s, a job's own plan.json is named after its folder", async (_, files, isCheckout) => {
  const root = folderWith({ ...files, "envs/prod/plan.json": "" });
  const workspace = { cwd: join(root, "envs/prod"), checkout: isCheckout ? root : undefined };
  expect(await findPlanFiles(["plan.json"], workspace)).toMatchObject([{ name: "envs/prod/plan.json" }]);
});

test.each([
  ["dev, prod,", ["dev", "prod"]],
  ["dev\r\n.\\envs\\prod\\\r\n", ["dev", "envs/prod"]],
  ['[\r\n  "dev",\r\n  "a,b"\r\n]', ["dev", "a,b"]],
  ["[eu]/plan.json", ["[eu]/plan.json"]],
  ['["none"]', ["none"]],
  ["none", []],
  ["[ ]", []],
])("expected-plans %j names %j", (text, names) => {
  expect(expectedPlans(text)).toEqual(names);
});

test.each(["", " ", ",", '[""]', "[", '["dev"', "null", "{}", "[[]]", '[{"root":"dev"}]'])(
  "expected-plans %j is refused, and never taken for none",
  (text) => {
    expect(() => parseSettings({ planFiles: ["plan.json"], expectedPlans: text }, String)).toThrow(
      "JSON list of names",
    );
  },
);

test.each([
  [["envs/dev", "envs/prod", "."], ["envs/dev/plan.json", "plan.json"], ["envs/prod"]],
  [["envs"], ["envs/dev/plan.json"], ["envs"]],
  [["envs/prod"], ["envs/prod/eu"], ["envs/prod"]],
  [["a", "b", "c", "d"], ["a/tfplan", "b/plan.json.gz", "c/job.log", "d/plan.txt"], []],
  [["a#b"], ["a#b/plan.json"], []],
  [["dev", "prod", "test"], ["all.log#dev", "all.log#prod#2"], ["test"]],
  [["all.log", "envs", "1"], ["all.log#1", "envs/all.json#1"], ["1"]],
  [["envs/prod", "envs/prod/eu.json"], ["envs/prod/eu.json"], ["envs/prod"]],
])("of %j, with %j, %j is missing", (expected, names, missing) => {
  expect(
    missingNames(
      expected,
      names.map((name) => ({ name })),
    ),
  ).toEqual(missing);
});
