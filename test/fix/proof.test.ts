import { expect, test } from "vitest";
import { DOUBT } from "../../src/messages/remedies.ts";
import { spliceOf } from "../../src/remedies/patch.ts";
import { safeFirst } from "../../src/remedies/remedy.ts";
import { database, fixable, recased } from "../support/fixing.ts";
import { planText, replace, update } from "../support/plan.ts";
import { variable, call, fixed } from "./proof-support.ts";

const MODULE = variable("name") + database("this", "var.name");
const IN_MODULE = [recased("this", { module: "module.db." })];
const given = (value) => ({ variables: { name: { value } } });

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

test("an edit that may change another root comes after the other remedies", () => {
  const remedy = (kind, more = {}) => ({ kind, ...more });
  const order = (edit) => safeFirst([remedy("edit-config", edit), remedy("repair-state")]).map(({ kind }) => kind);
  expect(order({ obstacle: DOUBT.sharedModule })).toEqual(["repair-state", "edit-config"]);
  expect(order({ obstacle: DOUBT.stale, isStale: true })).toEqual(["edit-config", "repair-state"]);
  expect(order({})).toEqual(["edit-config", "repair-state"]);
});

test("a var-file with a byte order mark is edited, and keeps it", async () => {
  const files = { "main.tf": MODULE, "a.tfvars": '\uFEFFname = "ORDERS"' };
  const { edited } = await fixed(files, [recased("this")], given("ORDERS"));
  expect(edited).toEqual({ "a.tfvars": '\uFEFFname = "orders"' });
});

const topic = (id, more = "") => `  topic {\n    id = "${id}"\n${more}  }\n`;
const notification = (...topics) => `resource "aws_s3_bucket_notification" "n" {\n${topics.join("")}}\n`;
const topics = (...ids) => ({ topic: ids.map((id) => ({ id, events: [] })) });
const REORDERED = [update("aws_s3_bucket_notification.n", topics("a", "b"), topics("b", "a"))];

test.each([
  ["no later edit", notification(topic("b"), topic("a")), { "main.tf": notification(topic("a"), topic("b")) }],
  ["a later argument", notification(topic("b", '    events = ["x"]\n'), topic("a")), {}],
  ["a later block", notification(topic("b"), topic("a"), topic("c")), {}],
])("whole blocks are rewritten only with no later edit: %s", async (_, source, expected) => {
  const { edited } = await fixed({ "main.tf": source }, REORDERED, {}, "--address", "aws_s3_bucket_notification.n");
  expect(edited).toEqual(expected);
});

const zone = (name, value) => `resource "google_dns_managed_zone" "${name}" {\n  dns_name = ${value}\n}\n`;
const redotted = (address, before, after) => replace(address, { dns_name: before }, { dns_name: after }, ["dns_name"]);

test("of two edits that each add the final dot, only one is written", async () => {
  const main = (domain) =>
    `locals {\n  domain = "${domain}"\n}\n${zone("a", "local.domain")}${zone("b", '"dev.${local.domain}"')}`;
  const { said, edited } = await fixed({ "main.tf": main("example.com") }, [
    redotted("google_dns_managed_zone.a", "example.com.", "example.com"),
    redotted("google_dns_managed_zone.b", "dev.example.com.", "dev.example.com"),
  ]);
  expect(edited).toEqual({ "main.tf": main("example.com.") });
  expect(said).toMatch(/Skipped google_dns_managed_zone\.b .*together with another fix/);
});

test("one plan's edit of a shared module does not undo another plan's edit", async () => {
  const files = {
    "main.tf": call("./db", 'file("name")'),
    name: "example.com.",
    "db/main.tf": variable("name") + zone("this", "var.name"),
    "prod/main.tf": call("../db", '"example.org"'),
  };
  const address = "module.db.google_dns_managed_zone.this";
  const root = fixable({ ...files, "prod/plan.json": planText([redotted(address, "example.org.", "example.org")]) }, [
    redotted(address, "example.com", "example.com."),
  ]);
  expect((await root.fix("prod/plan.json")).said).toMatch(/Skipped .*together with another fix/);
  expect(root.read("db/main.tf")).toContain('trimsuffix(var.name, ".")');
  expect(root.read("prod/main.tf")).toBe(files["prod/main.tf"]);
});

test("an order is not written into an input whose type is a set", async () => {
  const files = {
    "main.tf": call("./db", '["a", "b"]'),
    "db/main.tf": `${variable("name", "type = set(string)")}resource "aws_glue_job" "this" {\n  connections = var.name\n}\n`,
  };
  const changes = [update("module.db.aws_glue_job.this", { connections: ["b", "a"] }, { connections: ["a", "b"] })];
  expect((await fixed(files, changes)).said).toContain("could not confirm that the edit gives");
});
