import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSource } from "../../src/configuration/load/source.ts";
import { constant, moduleOf, planText, update } from "../support/plan.ts";
import { folderWith, inputFile, ROOT } from "../support/process.ts";
import { readPlan } from "../support/read.ts";

const block = (name, value = 2) => `resource "a_b" "${name}" {\n  x = ${value}\n}\n`;
const planned = (name) => ({ [`a_b.${name}`]: { x: constant(2) } });
const calling = (name, source, module) => ({ module_calls: { [name]: { source, module } } });
const BROKEN = "resource {{{";

/** What was loaded of each module, and what was not. */
function outline({ modules, failures }) {
  const loaded = [...modules].map(([address, { resources }]) => [address, [...resources.keys()]]);
  return { loaded: Object.fromEntries(loaded), failures: Object.fromEntries(failures) };
}

function sourceIn(root, module, at = "plan.json") {
  const plan = readPlan(planText([update("a_b.top", { x: 1 }, { x: 2 })], { module }));
  return loadSource(plan, { planPath: join(root, at), cwd: root, repositoryRoot: root });
}

describe("a module", () => {
  const inner = calling("inner", "../inner", moduleOf(planned("deep")));
  const CONFIG = moduleOf(planned("top"), calling("db", "./db", moduleOf({ ...planned("a"), ...planned("b") }, inner)));
  const FILES = {
    "main.tf": `${block("top")}module "db" { source = "./db" }\n`,
    "db/a.tf": `${block("a")}module "inner" { source = "../inner" }\n`,
    "inner/main.tf": block("deep"),
  };
  const AROUND = { "": ["a_b.top"], "module.db.module.inner": ["a_b.deep"] };
  const load = (files) => outline(sourceIn(folderWith({ ...FILES, ...files }), CONFIG));

  test("may hold a folder that is named like a file", () => {
    expect(load({ "db/b.tf": block("b"), "db/example.tf/README.md": "" })).toEqual({
      loaded: { ...AROUND, "module.db": ["a_b.a", "a_b.b"] },
      failures: {},
    });
  });

  test.each([
    ["db/b.tf", "unparsed", BROKEN],
    ["db/b.tf.json", "unparsed", "{"],
    ["db/c.tf.json", "unparsed", "[".repeat(5000) + "]".repeat(5000)],
    ["db/b.tf", "too-large", "#".repeat(9 * 2 ** 20)],
  ])("is loaded without %s, which is %s", (file, cause, text) => {
    expect(load({ [file]: text })).toEqual({
      loaded: { ...AROUND, "module.db": ["a_b.a"] },
      failures: { "module.db": [{ cause, file }] },
    });
  });

  test("is loaded without a link that leads nowhere", () => {
    const root = folderWith(FILES);
    symlinkSync("gone", join(root, "db/b.tf"));
    expect(outline(sourceIn(root, CONFIG)).failures).toEqual({
      "module.db": [{ cause: "unreadable", file: "db/b.tf" }],
    });
  });

  test.each([
    ["an override is not read", { "db/override.tf": BROKEN }, { cause: "unparsed", file: "db/override.tf" }],
    ["it was edited", { "db/b.tf": block("b", 3) }, { cause: "stale" }],
  ])("is left out if %s, and those that it calls are not", (_, files, failure) => {
    expect(load({ "db/b.tf": block("b"), ...files })).toEqual({ loaded: AROUND, failures: { "module.db": [failure] } });
  });

  test("that is not there is missing", () => {
    const { failures } = outline(sourceIn(folderWith({ "main.tf": FILES["main.tf"] }), CONFIG));
    expect(failures).toEqual({ "module.db": [{ cause: "missing" }], "module.db.module.inner": [{ cause: "missing" }] });
  });

  test("whose source has a variable is found by the plan's copy of it", () => {
    const main = FILES["main.tf"].replace("./db", "./${var.folder}");
    expect(load({ "main.tf": main, "db/b.tf": block("b") }).failures).toEqual({});
  });
});

describe("the root module", () => {
  const CONFIG = moduleOf(planned("top"));

  test.each([
    [{ "main.tf": BROKEN }, { "": [{ cause: "unparsed", file: "main.tf" }] }],
    [{ "main.tf": block("other") }, { "": [{ cause: "stale" }] }],
    [{}, {}],
  ])("in %j fails with %j", (files, failures) => {
    expect(outline(sourceIn(folderWith(files), CONFIG))).toEqual({ loaded: {}, failures });
  });

  test("is taken from a folder that is whole before one that is not", () => {
    const root = folderWith({ "out/main.tf": block("top"), "out/more.tf": BROKEN, "main.tf": block("top") });
    expect(sourceIn(root, CONFIG, "out/plan.json")).toMatchObject({ directory: ".", failures: { size: 0 } });
  });

  test.each(["convert", "ignore-nested-deprecations"])("is loaded with Terraform 1.15's %s", (name) => {
    const planPath = inputFile(`${name}/plan.json`);
    const source = loadSource(readPlan(readFileSync(planPath, "utf8")), { planPath, cwd: ROOT, repositoryRoot: ROOT });
    expect([source.modules.has(""), source.failures.size]).toEqual([true, 0]);
  });
});

test.each([
  ["../../modules/db", "", "modules/db/main.tf"],
  ["../../modules//db", "db/", "modules/db/main.tf"],
  ["${get_repo_root()}/modules/db", "", "modules/db/main.tf"],
  ["${get_terragrunt_dir()}/../../modules//db", "db/", "modules/db/main.tf"],
  ["../../modules/edited", "", "live/db/.terragrunt-cache/a/b/main.tf"],
  ["git::https://example.invalid/db.git", "", "live/db/.terragrunt-cache/a/b/main.tf"],
])("a file of a Terragrunt unit with the source %s, in the cache's %j, is named %s", (source, within, path) => {
  const cache = `live/db/.terragrunt-cache/a/b/${within}`;
  const root = folderWith({
    "live/db/terragrunt.hcl": `terraform {\n  source = "${source}"\n}\n`,
    [`${cache}terragrunt.hcl`]: "",
    [`${cache}main.tf`]: block("top"),
    "modules/db/main.tf": block("top"),
    "modules/edited/main.tf": `\n${block("top")}`,
  });
  const { modules } = sourceIn(root, moduleOf(planned("top")), "plans/live/db/tfplan.json");
  expect(modules.get("").resources.get("a_b.top").file).toMatchObject({ path, inRepository: !path.includes("cache") });
});
