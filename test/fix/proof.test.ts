import { expect, test } from "vitest";
import { DOUBT } from "../../src/messages/remedies.ts";
import { spliceOf } from "../../src/remedies/patch.ts";
import { safeFirst } from "../../src/remedies/remedy.ts";
import { database, fixable, recased } from "../support/fixing.ts";

const variable = (name, more = "") => `variable "${name}" {\n${more && `  ${more}\n`}}\n`;
const call = (source, name) => `module "db" {\n  source = "${source}"\n  name   = ${name}\n}\n`;
const MODULE = variable("name") + database("this", "var.name");
const IN_MODULE = [recased("this", { module: "module.db." })];
const given = (value) => ({ variables: { name: { value } } });

async function fixed(files, changes, more, ...args) {
  const root = fixable(files, changes, more);
  const { said } = await root.fix(...args);
  const edited = Object.keys(files).filter((name) => root.read(name) !== files[name]);
  return { said, edited: Object.fromEntries(edited.map((name) => [name, root.read(name)])) };
}

test.each([
  ["another root", { "prod/main.tf": call("../db", '"x"') }, "the root module `prod`"],
  ["a unit", { "live/terragrunt.hcl": 'terraform {\n  source = "../db"\n}\n' }, "the unit `live`"],
  ["a var-file", { "prod.tfvars": "" }, "planned with `prod.tfvars`"],
  ["a workspace", { "terraform.tfstate.d/prod/terraform.tfstate": "" }, "another workspace"],
])("a constant that %s uses too is left, and the message names it", async (_, more, user) => {
  const files = { "main.tf": call("./db", '"x"'), "db/main.tf": variable("name") + database("this"), ...more };
  const { said, edited } = await fixed(files, IN_MODULE);
  expect(edited).toEqual({});
  expect(said.replaceAll("`", "")).toContain(user.replaceAll("`", ""));
  expect(Object.keys((await fixed(files, IN_MODULE, {}, "--address", "module.db")).edited)).toEqual(["db/main.tf"]);
});

test("the value is edited in the plan's own var-file", async () => {
  const files = { "main.tf": MODULE, "a.tfvars": 'name = "ORDERS"\n', "b.tfvars": 'name = "USERS"\n' };
  expect((await fixed(files, [recased("this")], given("ORDERS"))).edited).toEqual({ "a.tfvars": 'name = "orders"\n' });
});

test("of two var-files that agree with the plan, only the one that is named is edited", async () => {
  const files = { "main.tf": MODULE, "a.tfvars": 'name = "ORDERS"\n', "b.tfvars": 'name = "ORDERS"\n' };
  expect((await fixed(files, [recased("this")], given("ORDERS"))).edited).toEqual({});
  const { edited } = await fixed(files, [recased("this")], given("ORDERS"), "--var-file", "b.tfvars");
  expect(edited).toEqual({ "b.tfvars": 'name = "orders"\n' });
});

test("a var-file that other environments are given too is left", async () => {
  const files = {
    "main.tf": MODULE + variable("size"),
    "common.tfvars": 'name = "ORDERS"\n',
    "a.tfvars": "size = 1\n",
    "b.tfvars": "size = 2\n",
  };
  const variables = { name: { value: "ORDERS" }, size: { value: 1 } };
  const { said, edited } = await fixed(files, [recased("this")], { variables });
  expect({ edited, said }).toEqual({ edited: {}, said: expect.stringContaining("b.tfvars") });
});

test("a unit's input is edited, and not the module that other units run", async () => {
  const unit = (name) => `terraform {\n  source = "./db"\n}\ninputs = {\n  name = "${name}"\n}\n`;
  const files = {
    "terragrunt.hcl": unit("ORDERS").replace(/^terraform[^}]*\}\n/, ""),
    "main.tf": MODULE,
    "other/terragrunt.hcl": unit("USERS").replace("./db", ".."),
  };
  const { edited } = await fixed(files, [recased("this")], given("ORDERS"));
  expect(edited).toEqual({ "terragrunt.hcl": files["terragrunt.hcl"].replace("ORDERS", "orders") });
});

test("a moved block is not written into a comment", () => {
  const text = `/* was a\n# renamed */\n${database("b")}`;
  const start = text.indexOf("resource");
  const range = { file: { path: "main.tf", inRepository: true, text }, start, end: start };
  expect(spliceOf({ range, form: "above", text: "moved {}\n" }).start).toBe(start);
});

test("a variable from outside may have other values", async () => {
  const { said, edited } = await fixed({ "main.tf": MODULE }, [recased("this")], given("ORDERS"));
  expect({ edited, said }).toEqual({ edited: {}, said: expect.stringContaining("other values of") });
});

test("an expression is wrapped, and keeps its file", async () => {
  const { edited } = await fixed({ "main.tf": database("a", 'file("name")'), name: "ORDERS" }, [recased("a")]);
  expect(edited).toEqual({ "main.tf": database("a", 'lower(file("name"))') });
});

test("an instance that the plan leaves out keeps its value", async () => {
  const source = (name) =>
    `resource "aws_db_instance" "a" {\n  for_each = { x = "${name}", y = "USERS" }\n  db_name  = each.value\n}\n`;
  const { edited } = await fixed({ "main.tf": source("ORDERS") }, [recased('a["x"]')], { complete: false });
  expect(edited).toEqual({ "main.tf": source("orders") });
});

test("a later edit is not overwritten, even at a named address", async () => {
  const files = { "main.tf": `locals {\n  name = "LATER"\n}\n${database("a", "local.name")}` };
  const { said, edited } = await fixed(files, [recased("a")], {}, "--address", "aws_db_instance.a");
  expect({ edited, said }).toEqual({ edited: {}, said: expect.stringContaining("Plan again") });
});

/** Each is a module's expression, and what it gives for an input. They are read back without the evaluator. */
const FORMS = { "var.name": (name) => name, '"DB${var.name}"': (name) => `DB${name}`, '"FIXED"': () => "FIXED" };

function valueOf(expression, name) {
  const [, inner] = /^lower\((.*)\)$/.exec(expression) ?? [];
  if (inner !== undefined) return valueOf(inner, name).toLowerCase();
  return expression === "var.name" ? name : JSON.parse(expression).replace("${var.name}", name);
}

test("in generated repositories, a fix gives the stored value and changes no other", async () => {
  let seed = 18;
  const pick = (all) => all[(seed = (seed * 48271) % 2147483647) % all.length];
  const outcomes = new Set();
  for (let round = 0; round < 60; round++) {
    const form = pick(Object.keys(FORMS));
    const callers = ["main.tf", ...pick([[], ["b/main.tf"], ["b/main.tf", "c/main.tf"], ["twin.tf"]])];
    const files = { "db/main.tf": variable("name") + database("this", form) };
    for (const [index, file] of callers.entries()) {
      const name = `"${index === 0 ? "ORDERS" : pick(["ORDERS", "USERS", "users"])}"`;
      const text = call(file.includes("/") ? "../db" : "./db", name);
      files[file] = file === "twin.tf" ? text.replace('"db"', '"twin"') : text;
    }
    const values = (all) =>
      callers.map((file) =>
        valueOf(/db_name = (.*)/.exec(all["db/main.tf"])[1], /name +=  ?"(.*)"/.exec(all[file])[1]),
      );
    const [planned, ...others] = values(files);
    const stored = planned.toLowerCase();
    const { edited } = await fixed(files, [recased("this", { module: "module.db.", value: stored })]);
    const after = { ...files, ...edited };
    expect(values(after)).toEqual([Object.keys(edited).length > 0 ? stored : planned, ...others]);
    expect(after["db/main.tf"].includes("var.name")).toBe(form.includes("var.name"));
    if (callers.length === 1 || form === "var.name") expect(values(after)[0]).toBe(stored);
    outcomes.add(Object.keys(edited).join());
  }
  expect([...outcomes].sort()).toEqual(["", "db/main.tf", "main.tf"]);
});

test("an edit that may change another root comes after the other remedies", () => {
  const remedy = (kind, more = {}) => ({ kind, ...more });
  const order = (edit) => safeFirst([remedy("edit-config", edit), remedy("repair-state")]).map(({ kind }) => kind);
  expect(order({ obstacle: DOUBT.sharedModule })).toEqual(["repair-state", "edit-config"]);
  expect(order({ obstacle: DOUBT.stale, isStale: true })).toEqual(["edit-config", "repair-state"]);
  expect(order({})).toEqual(["edit-config", "repair-state"]);
});
