import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate } from "../../src/gate/gate.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";
import { fixable } from "../support/fixing.ts";
import { constant, create, destroy, moduleOf, planText, refs, reportOn, said, UNKNOWN } from "../support/plan.ts";

const GONE = { action_reason: "delete_because_no_resource_config" };
const block = (address, body = "") => `resource "${address.replace(".", '" "')}" {\n  ${body}\n}\n`;
const stepsIn = (text) =>
  [...text.matchAll(/from = (.*)\n +to += (.*)/g)].map(([, from, to]) => `${from} ${to}`).sort();
const oldPet = (name, id = name) => destroy(`random_pet.${name}`, { id, length: 2 }, GONE);
const newPet = (name, length = 2) => create(`random_pet.${name}`, { id: UNKNOWN, length });
const PET = { length: constant(2) };

test.each([
  ["one pair", [oldPet("a"), newPet("b")], ["random_pet.a random_pet.b"]],
  ["another value", [oldPet("a"), newPet("b", 3)], []],
  ["two that could be meant", [oldPet("a"), oldPet("c"), newPet("b")], []],
  ["equal instances", [oldPet("a[0]"), oldPet("a[1]"), newPet("b[0]"), newPet("b[1]")], ["random_pet.a random_pet.b"]],
])("with no flag, %s gives the right blocks", async (_, changes, steps) => {
  const module = moduleOf({ "random_pet.b": PET });
  const root = fixable({ "main.tf": block("random_pet.b", "length = 2") }, changes, { module });
  await root.fix();
  expect(stepsIn(root.read("main.tf"))).toEqual(steps);
});

test("a value that follows a renamed resource counts as the one that it had", async () => {
  const files = {
    "main.tf":
      block("random_pet.b", "length = 2") +
      block("random_id.y", "prefix = random_pet.b.id") +
      block("random_id.z", 'prefix = "${random_pet.b.id}-2"'),
  };
  const follows = { prefix: refs("random_pet.b.id") };
  const changes = [
    oldPet("a", "otter"),
    newPet("b"),
    destroy("random_id.p", { id: "1", prefix: "otter-2" }, GONE),
    destroy("random_id.q", { id: "2", prefix: "otter" }, GONE),
    ...["y", "z"].map((name) => create(`random_id.${name}`, { id: UNKNOWN, prefix: UNKNOWN })),
  ];
  const module = moduleOf({ "random_pet.b": PET, "random_id.y": follows, "random_id.z": follows });
  const root = fixable(files, changes, { module });
  await root.fix();
  expect(stepsIn(root.read("main.tf"))).toEqual([
    "random_id.p random_id.z",
    "random_id.q random_id.y",
    "random_pet.a random_pet.b",
  ]);
});

const BUCKET = "aws_s3_bucket.b";
const oldBucket = (address, name = "x", more = GONE) => destroy(address, { id: name, bucket: name }, more);
const newBucket = (address, name = "x") => create(address, { id: UNKNOWN, bucket: name });

test("blocks for instances wait for a flag where another var-file has other keys", async () => {
  const files = {
    "main.tf": `variable "names" {}\n${block(BUCKET, "for_each = toset(var.names)\n  bucket = each.key")}`,
    "prod.tfvars": 'names = ["x"]\n',
    "staging.tfvars": 'names = ["y"]\n',
  };
  const module = moduleOf({ [BUCKET]: { bucket: refs("each.key") } }, { variables: { names: {} } });
  const root = fixable(files, [oldBucket(`${BUCKET}[0]`, "x", {}), newBucket(`${BUCKET}["x"]`)], {
    module,
    variables: { names: { value: ["x"] } },
  });
  expect((await root.fix()).said).toMatch(/planned with .?staging\.tfvars.*may need other/);
  expect(root.read("main.tf")).toBe(files["main.tf"]);
});

test("a rename in a module that another root calls is written in the module", async () => {
  const call = (path) => `module "m" {\n  source = "${path}"\n}\n`;
  const files = { "main.tf": call("./m"), "other/main.tf": call("../m"), "m/main.tf": block(BUCKET, 'bucket = "x"') };
  const inner = moduleOf({ [BUCKET]: { bucket: constant("x") } });
  const module = moduleOf({}, { module_calls: { m: { source: "./m", module: inner } } });
  const root = fixable(files, [oldBucket("module.m.aws_s3_bucket.a"), newBucket(`module.m.${BUCKET}`)], { module });
  await root.fix();
  expect(stepsIn(root.read("m/main.tf"))).toEqual([`aws_s3_bucket.a ${BUCKET}`]);
  expect((await root.fix()).said).toMatch(/already has a block for that address\. Plan again\.\n/);
});

test("the settings of two different buckets do not move one module to the other", () => {
  const [old, fresh] = ['module.m["x"]', 'module.m["y"]'];
  const { changes } = reportOn([
    oldBucket(`${old}.${BUCKET}`, "x", { action_reason: "delete_because_no_module" }),
    destroy(
      `${old}.aws_s3_bucket_versioning.b`,
      { id: "x", bucket: "x" },
      { action_reason: "delete_because_no_module" },
    ),
    newBucket(`${fresh}.${BUCKET}`, "y"),
    create(`${fresh}.aws_s3_bucket_versioning.b`, { id: UNKNOWN, bucket: UNKNOWN }),
  ]);
  expect(changes.flatMap(({ remedies }) => remedies)).toEqual([]);
});

test.each([
  ["111111111111", "spurious/high/risky"],
  ["222222222222", "real/high"],
])("a table of account 111111111111 that is created in %s is %s", (account, verdict) => {
  const arn = "arn:aws:dynamodb:eu-west-1:111111111111:table/t";
  const expressions = { assume_role: [{ role_arn: constant(`arn:aws:iam::${account}:role/ci`) }] };
  const resources = [
    { address: "aws_dynamodb_table.b", provider_config_key: "aws", expressions: { name: constant("t") } },
  ];
  const { changes } = reportOn(
    [
      destroy("aws_dynamodb_table.a", { name: "t", arn }, GONE),
      create("aws_dynamodb_table.b", { name: "t", arn: UNKNOWN }),
    ],
    { configuration: { provider_config: { aws: { name: "aws", expressions } }, root_module: { resources } } },
  );
  expect(said(changes[0])).toBe(verdict);
});

const leaving = (more = {}) => ({ module: moduleOf({}), terraform_version: "1.9.0", ...more });
const ARRIVING = { module: moduleOf({ [BUCKET]: { bucket: constant("x") } }), terraform_version: "1.9.0" };
const across = (old, more, fresh = newBucket(BUCKET)) => [
  reportOn(old, leaving(more), { name: "app" }),
  reportOn([fresh], ARRIVING, { name: "data" }),
];
const remediesIn = (plans) => gate(plans, ["unasked"]).plans[0].changes.flatMap(({ remedies }) => remedies);

test("a move between states gets both blocks, once, from saved reports too", () => {
  const plans = across([oldBucket("aws_s3_bucket.a[0]")]);
  const saved = readSavedReport(JSON.parse(JSON.stringify(gate(plans, ["never"]))));
  const snippet = expect.stringMatching(
    /from = aws_s3_bucket\.a\n[^]*destroy = false[^]*to = aws_s3_bucket\.b\n {2}id = "x"/,
  );
  for (const own of [plans, saved]) expect(remediesIn(own)).toMatchObject([{ snippet }]);
});

test.each([
  ["an old Terraform", across([oldBucket(BUCKET)], { terraform_version: "1.6.6" }), "Terraform 1.7"],
  ["a resource that is still declared", across([oldBucket(`${BUCKET}[1]`)], ARRIVING), "every instance"],
  ["an instance left behind", across([oldBucket(`${BUCKET}[0]`), oldBucket(`${BUCKET}[1]`, "y")]), "every instance"],
  [
    "an unknown form of id",
    across([destroy("aws_glue_job.a", { id: "1", name: "x" })], {}, create("aws_glue_job.b", { name: "x" })),
    "does not know its import id",
  ],
])("%s gets no blocks for a move between states", (_, plans, why) => {
  expect(remediesIn(plans)).toEqual([{ kind: "moved", ids: expect.any(Array), summary: expect.stringContaining(why) }]);
});

test.each([
  [{}, true],
  [{ "data/a.tfvars": "", "data/b.tfvars": "" }, false],
])("fix writes both blocks or neither, beside %j", async (more, isWritten) => {
  const files = { "main.tf": "locals {}\n", "data/main.tf": block(BUCKET, 'bucket = "x"'), ...more };
  const root = fixable(files, [oldBucket("aws_s3_bucket.a")], leaving());
  writeFileSync(join(root.cwd, "data/plan.json"), planText([newBucket(BUCKET)], ARRIVING));
  await root.fix("data/plan.json");
  expect([root.read("main.tf").includes("removed {"), root.read("data/main.tf").includes("import {")]).toEqual([
    isWritten,
    isWritten,
  ]);
});
