import { expect, test } from "vitest";
import { constant, create, destroy, keep, moduleOf, refs, replace, UNKNOWN } from "../support/plan.ts";
import { fixed, variable } from "./proof-support.ts";

const BUCKET = "aws_s3_bucket.b";
const bucket = (name) => ({ id: name, bucket: name });
const block = (repeat, name) => `resource "aws_s3_bucket" "b" {\n  ${repeat}\n  bucket = ${name}\n}\n`;
const locals = (names) => `locals {\n  names = ${names}\n}\n`;
const LISTED = block("count = length(local.names)", "local.names[count.index]");
/** The list was a, b and c. */
const SHIFTED = [
  keep(`${BUCKET}[0]`, bucket("a")),
  replace(`${BUCKET}[1]`, bucket("b"), { id: UNKNOWN, bucket: "c" }, ["bucket"]),
  destroy(`${BUCKET}[2]`, bucket("c"), { action_reason: "delete_because_count_index" }),
];

/** `dev` is the plan's value of the root's one variable. Gives what `fix` said, if it wrote nothing. */
async function refusal(source, changes, dev, others, { bucket = refs("local.names", "count.index") } = {}) {
  const assigned = Object.entries(others).map(([name, value]) => [`${name}.tfvars`, `v = ${JSON.stringify(value)}\n`]);
  const files = { "main.tf": variable("v") + source, ...Object.fromEntries(assigned) };
  const module = moduleOf({ [BUCKET]: { bucket } }, { variables: { v: {} } });
  const { said, edited } = await fixed(files, changes, { module, variables: { v: { value: dev } } });
  expect(said).toContain("(moved)");
  return Object.keys(edited).length > 0 ? undefined : said;
}

const AC = ["a", "c"];

test.each([
  ["every environment has the one list", '["a", "c"]', "dev", { dev: "dev", prod: "prod" }],
  ["no other environment has a list", "var.v", AC, { dev: AC, prod: [] }],
  ["there is no other environment", "var.v", AC, { dev: AC }],
])("shifted indexes get keys where %s", async (_, names, dev, others) => {
  expect(await refusal(locals(names) + LISTED, SHIFTED, dev, others)).toBeUndefined();
});

test.each([
  ["has other keys", '[for n in ["a", "c"] : "${var.v}${n}"]', "", { dev: "", prod: "prod-" }, "prod.tfvars"],
  ["has an equal list of its own", "var.v", AC, { dev: AC, prod: AC }, "also planned with"],
  ["has a list in an object", "var.v.of", { of: AC }, { dev: { of: AC }, prod: { of: ["x", "y"] } }, "prod.tfvars"],
  ["may pass another list", "var.v", AC, {}, "other values of"],
])("shifted indexes are left where another environment %s", async (_, names, dev, others, who) => {
  expect(await refusal(locals(names) + LISTED, SHIFTED, dev, others)).toContain(who);
});

test("a count that reads a variable does not become a constant for_each", async () => {
  const source = locals('["a", "c"]') + block("count = var.v ? length(local.names) : 0", "local.names[count.index]");
  expect(await refusal(source, SHIFTED, true, { dev: true })).toContain("no longer read");
  expect(await refusal(source, SHIFTED, true, { dev: true, prod: false })).toContain("prod.tfvars");
});

test.each([
  [AC, true],
  [["c", "a"], false],
])("from count to for_each, beside an environment with %j, the blocks are written: %s", async (prod, isWritten) => {
  const changes = AC.flatMap((name, index) => [
    destroy(`${BUCKET}[${index}]`, bucket(name)),
    create(`${BUCKET}["${name}"]`, { id: UNKNOWN, bucket: name }),
  ]);
  const source = block("for_each = toset(var.v.of)", "each.key");
  const others = { dev: { of: AC }, prod: { of: prod } };
  const said = await refusal(source, changes, { of: AC }, others, { bucket: refs("each.key") });
  expect(said === undefined).toBe(isWritten);
});

test.each([
  ["still has the old instance", true, false],
  ["has left it too", false, true],
])("a move out of a declared block, where another environment %s", async (_, prod, isWritten) => {
  const old = block("count = var.v ? 1 : 0", '"a"').replace('"b"', '"old"');
  const files = {
    "main.tf": variable("v") + old + block("count = var.v ? 0 : 1", '"a"'),
    "dev.tfvars": "v = false\n",
    "prod.tfvars": `v = ${prod}\n`,
  };
  const changes = [destroy("aws_s3_bucket.old[0]", bucket("a")), create(`${BUCKET}[0]`, { id: UNKNOWN, bucket: "a" })];
  const named = { bucket: constant("a") };
  const module = moduleOf({ "aws_s3_bucket.old": named, [BUCKET]: named }, { variables: { v: {} } });
  const { edited } = await fixed(files, changes, { module, variables: { v: { value: false } } });
  expect("main.tf" in edited).toBe(isWritten);
});

test("a key that the new address lacks may be another in another environment", async () => {
  const changes = [destroy(`${BUCKET}["a"]`, bucket("a")), create(BUCKET, { id: UNKNOWN, bucket: "a" })];
  const beside = (others) => refusal(block("", "var.v"), changes, "a", others, { bucket: refs("var.v") });
  expect(await beside({ dev: "a" })).toBeUndefined();
  expect(await beside({ dev: "a", prod: "b" })).toContain("prod.tfvars");
});
