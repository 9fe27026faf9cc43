import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { globSync } from "tinyglobby";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod/mini";
import { analyze, render } from "../src/index.ts";
import { optionKinds } from "../src/options.ts";
import { reportSchema } from "../src/report/schema.ts";
import { FORMATS } from "../src/settings/settings.ts";
import { cli } from "./support/entry.ts";
import { folderWith, NO_OWN_REPOSITORY, ROOT } from "./support/process.ts";

const env = { PATH: process.env.PATH, ...NO_OWN_REPOSITORY };
const PLAN = readFileSync("examples/plans/separator.json", "utf8");
const project = (files = {}) => ({ cwd: folderWith({ "plan.json": PLAN, ...files }), env, plans: ["plan.json"] });

test.each(FORMATS)("it gives the CLI's %s", async (format) => {
  const options = project();
  const { stdout } = await cli(["plan.json", "--format", format, "--fail-on", "risky,safeguards"], options);
  const report = await analyze({ ...options, failOn: ["risky", "safeguards"] });
  expect(report.blocked).toBe(true);
  expect(render(report, format)).toBe(stdout);
});

test("options have natural types, and those that are undefined or false are left out", async () => {
  const options = { ...project({ "a.tfvars": "" }), planName: "a,b", expectedPlans: ["a,b"], varFile: "a.tfvars" };
  const report = await analyze({ ...options, failOn: "never", comment: false, baseRef: undefined, prNumber: 7 });
  expect(report).toMatchObject({ blocked: false, failOn: ["never"], plans: [{ name: "a,b", errored: false }] });
});

test("calls at the same time keep their own folder and config file", async () => {
  const config = "version: 1\nstateless: [{ type: aws_db_instance }]";
  const reports = await Promise.all([project({ ".github/plansift.yml": config }), project()].map(analyze));
  expect(reports.map(({ blocked }) => blocked)).toEqual([false, true]);
});

test("a plan that cannot be read blocks, and only `log` hears of it", async () => {
  const spies = [vi.spyOn(process.stdout, "write"), vi.spyOn(process.stderr, "write"), vi.spyOn(process, "exit")];
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  const log = vi.fn();
  const report = await analyze({ ...project({ "plan.json": "{" }), env: process.env, failOn: "never", log });
  expect(report).toMatchObject({ blocked: true, plans: [{ errored: true }] });
  expect(log.mock.calls).toEqual([["error", expect.stringContaining("plan.json")]]);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  expect(process.exitCode).toBeUndefined();
});

test.each([
  [{ plans: undefined }, /plan file is missing.* as plans\./],
  [{ plans: "plan.json" }, "plans must be an array of strings"],
  [{ plans: ["-"] }, "does not read standard input"],
  [{ failon: "never" }, /no option `failon`.*failOn/],
  [{ failOn: ["often"] }, "failOn must be one of unasked"],
  [{ failOn: [] }, "failOn must be one of unasked"],
  [{ baseRef: "--all" }, "baseRef must be a commit"],
  [{ workspace: 1 }, "workspace must be a string"],
  [{ comment: "false" }, "comment must be true or false"],
  [{ varFile: [""] }, "varFile must not be empty"],
  [{ env: { A: 1 } }, "env must be an object"],
  [{ log: true }, "log must be a function"],
  [{ configFile: "none.yml" }, "no such config file"],
])("%j is refused", async (options, message) => {
  await expect(analyze({ ...project(), ...options })).rejects.toThrow(message);
});

test.each([[undefined], [null], ["plan.json"], [["plan.json"]]])("%j is no object of options", async (options) => {
  await expect(analyze(options)).rejects.toThrow("needs an object of options");
});

test("render refuses what is no format or no report", async () => {
  const pending = analyze(project());
  expect(() => render(pending, "text")).toThrow("This is not a report.");
  const report = await pending;
  expect(() => render(report, "html")).toThrow("must be one of text, markdown");
});

test("the type `Options` has each of the CLI's flags, and no other", () => {
  const [, body] = /interface Options \{(.*?)^\}/ms.exec(readFileSync("src/options.ts", "utf8"));
  expect(body.match(/(?<=^ {2})\w+(?=\??:)/gm).sort()).toEqual([...optionKinds().keys()].sort());
});

// As input, objects stay open, so that the schema also fits the reports of a later release.
const jsonSchema = (io) => z.toJSONSchema(reportSchema, { target: "draft-7", io });

test("the report's committed JSON Schema is current: `npm run schema` writes it", async () => {
  await expect(`${JSON.stringify(jsonSchema("input"), null, 2)}\n`).toMatchFileSnapshot("../schema/report.schema.json");
});

test("real reports fit the JSON Schema, and have no field that it lacks", async () => {
  const some = globSync("test/fixtures/recorded/*/plan.{json,txt}").filter((_, index) => index % 10 === 0);
  const report = await analyze({ cwd: ROOT, env, plans: ["examples/plans/*.json", ...some, "missing.json"] });
  const printed = JSON.parse(render(report, "json"));
  expect(printed.plans.length).toBeGreaterThan(10);
  for (const io of ["input", "output"]) {
    const validate = new Ajv().compile(jsonSchema(io));
    validate(printed);
    expect(validate.errors).toBeNull();
    expect(validate({ ...printed, plans: [{ name: "a" }] })).toBe(false);
  }
});
