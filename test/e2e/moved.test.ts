import { expect, test } from "vitest";
import { segments } from "../../src/messages/prose.ts";
import { freshBundles } from "../support/process.ts";
import { rootWith } from "./root.ts";

const dist = freshBundles();
const store = (name, body) => `resource "terraform_data" "${name}" {\n${body}\n}\n`;
const names = (...list) => `locals {\n  names = [${list.map((name) => `"${name}"`).join(", ")}]\n}\n`;
const COUNTED = "count = length(local.names)\ntriggers_replace = local.names[count.index]";
const KEYED = "for_each = toset(local.names)\ntriggers_replace = each.key";
const ORDERS = 'triggers_replace = "orders"';
const call = (name, body = "") => `module "${name}" {\nsource = "./app"\n${body}\n}\n`;
const APP = `variable "name" {\ndefault = "orders"\n}\n${store("db", "triggers_replace = var.name")}${store("bare", "")}`;
const lists = (eu) => call("app", `for_each = { eu = ${eu}, us = ["x", "y"] }\nnames = each.value`);
const ODD = String.raw`a \"b\" ${"$${"}c} %%{d}\n\\é🚀`;

/** Makes the edit of `count` that a summary describes. */
function edited(main, summary) {
  const spans = segments(summary).flatMap(({ code, text }) => (code ? [text] : []));
  const at = spans.findIndex((text) => text.startsWith("for_each = "));
  if (at < 0) return main;
  return main.replace(/^count = .*$/m, () => spans[at]).replaceAll(spans[at + 1], spans[at + 2]);
}

test.each([
  {
    name: "a rename",
    before: store("old", ORDERS),
    after: store("new", ORDERS),
    kept: { "terraform_data.new": "terraform_data.old" },
  },
  {
    name: "count to for_each",
    before: names("a", ODD) + store("db", COUNTED),
    after: names("a", ODD) + store("db", KEYED),
    kept: { 'terraform_data.db["a"]': "terraform_data.db[0]" },
  },
  {
    name: "for_each to count, in OpenTofu",
    tool: "tofu",
    before: names("a", "b") + store("db", KEYED),
    after: names("a", "b") + store("db", COUNTED),
    kept: { "terraform_data.db[1]": 'terraform_data.db["b"]' },
  },
  {
    name: "an index shift after a removal",
    before: names("a", "b", "c", "d") + store("db", COUNTED),
    after: names("a", "c", "d") + store("db", COUNTED),
    kept: { 'terraform_data.db["a"]': "terraform_data.db[0]", 'terraform_data.db["c"]': "terraform_data.db[2]" },
    left: { "terraform_data.db[1]": "delete" },
  },
  {
    name: "an index shift after an insertion, with no list to take keys from",
    before: names("a", "b") + store("db", COUNTED.replace("length(local.names)", "2")),
    after: names("z", "a", "b") + store("db", COUNTED.replace("length(local.names)", "3")),
    kept: { 'terraform_data.db["b"]': "terraform_data.db[1]" },
    left: { 'terraform_data.db["z"]': "create" },
  },
  {
    name: "a swap of two module instances",
    before: names("a", "b") + call("app", "count = length(local.names)\nname = local.names[count.index]"),
    after: names("b", "a") + call("app", "count = length(local.names)\nname = local.names[count.index]"),
    kept: { 'module.app["a"].terraform_data.bare': "module.app[0].terraform_data.bare" },
  },
  {
    name: "an index shift in one of two module instances",
    before: lists('["a", "b", "c"]'),
    after: lists('["b", "c"]'),
    app: `variable "names" {}\n${store("db", COUNTED.replaceAll("local.", "var."))}`,
    kept: {
      'module.app["eu"].terraform_data.db["b"]': 'module.app["eu"].terraform_data.db[1]',
      'module.app["us"].terraform_data.db["y"]': 'module.app["us"].terraform_data.db[1]',
    },
    left: { 'module.app["eu"].terraform_data.db[0]': "delete" },
  },
  {
    name: "a renamed module, with what no value pairs",
    before: call("old"),
    after: call("new"),
    kept: { "module.new.terraform_data.bare": "module.old.terraform_data.bare" },
  },
  {
    name: "a move into a module",
    before: store("db", ORDERS),
    after: call("app"),
    kept: { "module.app.terraform_data.db": "terraform_data.db" },
    left: { "module.app.terraform_data.bare": "create" },
  },
  {
    name: "a mistyped target",
    before: store("old", ""),
    after: store("orders", "") + store("other", ""),
    wrong: "moved {\nfrom = terraform_data.old\nto = terraform_data.odrers\n}\n",
    kept: { "terraform_data.orders": "terraform_data.old" },
    left: { "terraform_data.other": "create" },
  },
])("the blocks for $name keep the objects", async ({ before, after, kept, left = {}, wrong = "", tool, app = APP }) => {
  const root = await rootWith(dist, { "main.tf": before, "app/main.tf": app }, { tool, providers: {} });
  await root.run("apply", "-auto-approve");
  const { ids } = await root.plan();
  root.write("main.tf", after);
  root.write("moved.tf", wrong);
  await root.run("get");

  const broken = await root.plan();
  expect(Object.values(broken.actions).join()).toContain("delete");
  const [{ summary, snippet, location }, ...others] = broken.remedies("moved");
  expect(others).toEqual([]);
  const file = location?.file ?? "main.tf";
  root.write(file, edited(root.read(file), summary));
  root.write("moved.tf", snippet);

  const fixed = await root.plan();
  expect(fixed.actions).toEqual(left);
  for (const [now, old] of Object.entries(kept)) expect(fixed.ids[now]).toBe(ids[old] ?? "an id");
});
