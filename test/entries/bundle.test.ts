import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { factLines, parseFact } from "../../src/catalog/fact.ts";
import { execute, folderWith, freshBundles, recorded, ROOT } from "../support/process.ts";

const DIST = freshBundles();

test.each([
  ["no package.json", {}],
  ["ES modules", { "package.json": '{ "type": "module" }' }],
])("a copy of cli.js alone works in a folder with %s", async (_, files) => {
  const cwd = folderWith(files);
  cpSync(join(DIST, "cli.js"), join(cwd, "cli.js"));
  const { code, stdout, stderr } = await execute(process.execPath, ["cli.js", recorded("classic-pet-separator-db")], {
    cwd,
  });
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(stdout).toMatch(/main\.tf:\d/);
});

test.each(["cli.js", "action.js"])("%s can be read: it has our comments, and one fact a line", (name) => {
  const bundle = readFileSync(join(DIST, name), "utf8");
  const source = (path) => readFileSync(join(ROOT, path), "utf8");
  expect(bundle).toContain("\n// src/plan/yaml.ts\n");
  for (const comment of [/\/\*\* (.+) \*\//, /^ +\/\/ (.+)/m])
    expect(bundle).toContain(comment.exec(source("src/plan/yaml.ts"))[1]);
  const facts = (text) => factLines(text).map((line) => ({ ...parseFact(line), source: "" }));
  const [, data] = /^\/\/ src\/catalog\/data\/others\.tsv.*\n.*?`([^`]*)`/m.exec(bundle);
  expect(facts(data)).toEqual(facts(source("src/catalog/data/others.tsv")));
  // re2js has a method that is named eval. lodash looks for the global object, and finds it before that call.
  expect(
    bundle.match(/(?<![.\w])eval\((?!input, pos\) \{)|\bFunction\((?!"return this"\))|require\("(node:)?vm"\)/g),
  ).toBeNull();
});

test("the licences of the bundled libraries are shipped, and no others", () => {
  const licences = readFileSync(join(DIST, "licenses.txt"), "utf8");
  for (const name of ["@actions/core", "@octokit/rest", "zod"])
    expect(licences).toMatch(new RegExp(`^${name} \\d`, "m"));
  expect(licences).not.toMatch(/^(vitest|rolldown) \d/m);
});
