import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSource, treeIn } from "../../src/configuration/load/source.ts";
import { RUN } from "../../src/messages/run.ts";
import { InputError } from "../../src/errors.ts";
import { readArchive } from "../../src/read/binary/archive.ts";
import { moduleOf, planText, update } from "../support/plan.ts";
import { folderWith, recorded } from "../support/process.ts";
import { readPlan } from "../support/read.ts";
import { checkoutWith, textsOf } from "./sides.ts";

const CALLS = { a: "./db", b: "./db", far: "acme/far/aws" };
const FILES = {
  "main.tf": `resource "a_b" "top" {}\n${Object.entries(CALLS)
    .map(([name, source]) => `module "${name}" { source = "${source}" }\n`)
    .join("")}`,
  "db/main.tf": "locals { size = 2 }\n",
  "db/same.tf": "locals { kind = 1 }\n",
  ".terraform/modules/far/main.tf": "locals { far = 1 }\n",
  ".terraform/modules/modules.json": JSON.stringify({
    Modules: [
      { Key: "a", Source: "./db", Dir: "db" },
      { Key: "far", Source: "registry.terraform.io/acme/far/aws", Dir: ".terraform/modules/far" },
    ],
  }),
};

function sides(edits = {}, files = {}, more = {}) {
  const { root, base } = checkoutWith({ ...FILES, ...files }, edits);
  const module_calls = Object.fromEntries(
    Object.entries(CALLS).map(([name, source]) => [name, { source, module: {} }]),
  );
  const plan = readPlan(
    planText([update("a_b.top", { x: 1 }, { x: 2 })], { module: moduleOf({ "a_b.top": {} }, { module_calls }) }),
  );
  const source = loadSource(plan, { planPath: join(root, "plan.json"), cwd: root, repositoryRoot: root, ...more });
  return { root, source, head: source.tree, base: treeIn(source, base), files: base };
}

const called = (tree, name, source) => tree.call(tree.root, name, source);

describe("the base", () => {
  test("has its own text of an edited file, and shares all else with the head", () => {
    const { source, base } = sides({ "db/main.tf": "locals { size = 1 }\n" });
    const db = called(base, "a", "./db");
    expect(textsOf(db)["db/main.tf"]).toBe("locals { size = 1 }\n");
    expect(db.module.files.get("same.tf")).toBe(source.modules.get("module.a").files.get("same.tf"));
    expect(called(base, "b", "./db").module).toBe(db.module);
    expect(called(base, "a", undefined).module).toBe(db.module);
    expect(base.root.module).toBe(source.modules.get(""));
  });

  test("takes a downloaded module from the head, and only where the head downloaded one", () => {
    const { source, base } = sides();
    expect(called(base, "far", "acme/far/aws").module).toBe(source.modules.get("module.far"));
    expect(called(base, "far", undefined).isDownloaded).toBe(true);
    expect(called(base, "a", "acme/db/aws")).toMatchObject({ failures: [{ cause: "missing" }], isDownloaded: true });
  });

  test("may have a module that the head lacks, or no root at all", () => {
    expect(textsOf(called(sides({ "old/main.tf": "" }).base, "old", "./old"))).toEqual({ "old/main.tf": "" });
    expect(sides({ "main.tf": undefined }).base.root.failures).toEqual([{ cause: "missing" }]);
  });

  test("passes on a failure of git, and asks again", () => {
    const { source, files } = sides();
    const failures = [new InputError(RUN.text({ text: "git failed" }))];
    const read = (path) => {
      if (failures.length > 0) throw failures.pop();
      return files.read(path);
    };
    const tree = treeIn(source, { ...files, read });
    expect(() => tree.root).toThrow("git failed");
    expect(tree.root.failures).toEqual([]);
  });
});

test("the head gives no module that differs from the plan", () => {
  const { head } = sides({}, { "db/more.tf": 'resource "a_b" "more" {}\n' });
  expect(called(head, "a", "./db").module).toBeUndefined();
  expect(called(head, "a", "./db").failures).toEqual([{ cause: "stale" }]);
});

test("an expression may read the repository, but not .git or what a link leads to outside", () => {
  const { root, head } = sides();
  symlinkSync(folderWith({ secret: "" }), join(root, "link"));
  const paths = ["db/main.tf", "new.txt", ".git/config", "link/secret", "link/missing", "../beside"];
  expect(paths.filter((path) => head.mayRead(join(root, path)))).toEqual(["db/main.tf", "new.txt"]);
});

test("a provider block is merged with its override, by its alias", () => {
  const { head } = sides(
    {},
    {
      "providers.tf": 'provider "aws" { region = "a" }\nprovider "aws" {\n  alias = "x"\n  region = "b"\n}\n',
      "override.tf.json": '{ "provider": { "aws": { "alias": "x", "region": "c" } } }',
    },
  );
  const regions = [...head.root.module.providers].map(([name, { attributes }]) => [
    name,
    attributes.get("region").expression.value,
  ]);
  expect(Object.fromEntries(regions)).toEqual({ aws: "a", "aws.x": "c" });
});

test("the workspace is the binary plan's, or else the selected one", () => {
  const files = { ".terraform/environment": "stage\n", "data/environment": "prod" };
  expect(sides().source.workspace).toBeUndefined();
  expect(sides({}, files).source.workspace).toBe("stage");
  expect(sides({}, files, { dataFolder: "data" }).source.workspace).toBe("prod");
  const workspace = readArchive(readFileSync(recorded("cascade-hidden-edit", "tfplan"))).workspace();
  expect(sides({}, files, { workspace }).source.workspace).toBe("default");
});
