import { expect, test } from "vitest";
import { create, moduleOf, refs, replace, reportOn, spuriousPet, UNKNOWN, verdicts } from "../support/plan.ts";
import { said, disk, old, fresh } from "./moves-support.ts";

const table = (name, more = {}) => ({ name, hash_key: "id", ...more });

test("a renamed object is spurious, and its delete is risky", () => {
  expect(said(old("aws_dynamodb_table.a", table("t")), fresh("module.m.aws_dynamodb_table.a", table("t")))).toEqual([
    "spurious/high/risky",
    "spurious/high",
  ]);
});

test("an edit on the way leaves a doubt, and is named", () => {
  const { changes } = reportOn([
    old("aws_dynamodb_table.a", table("t", { read_capacity: 1 })),
    fresh("aws_dynamodb_table.b", table("t", { read_capacity: 2 })),
  ]);
  expect(changes[0]).toMatchObject({ verdict: "spurious", confidence: "low", risky: true });
  expect(changes[0].reason).toContain("`read_capacity` changes too");
});

test.each([
  ["another name", table("t"), table("u")],
  ["the same name in another region", table("t", { region: "a" }), table("t", { region: "b" })],
])("%s is another object", (_, before, after) => {
  expect(said(old("aws_dynamodb_table.a", before), fresh("aws_dynamodb_table.b", after))).toEqual([
    "real/high",
    "real/high",
  ]);
});

test("objects without a name pair by their settings, with low confidence", () => {
  expect(said(old("aws_ebs_volume.a", disk()), fresh("aws_ebs_volume.b", disk()))).toEqual([
    "spurious/low/risky",
    "spurious/low",
  ]);
  expect(said(old("aws_ebs_volume.a", disk()), fresh("aws_ebs_volume.b", disk({ size: 80 })))).toEqual([
    "real/low/risky",
    "real/low",
  ]);
  expect(said(old("aws_ebs_volume.a", disk()), fresh("aws_ebs_volume.b", disk({ availability_zone: "b" })))).toEqual([
    "real/high",
    "real/high",
  ]);
});

test("an ambiguous match pairs nothing, and leaves both halves in doubt", () => {
  const changes = [
    old("aws_ebs_volume.a[0]", disk()),
    old("aws_ebs_volume.a[1]", disk()),
    fresh('aws_ebs_volume.b["x"]', disk()),
  ];
  expect(said(...changes)).toEqual(["real/low/risky", "real/low/risky", "real/low"]);
});

test("an insertion that shifts indexes destroys objects that are still wanted", () => {
  const slide = (index, from, to) => replace(`aws_s3_bucket.b[${index}]`, { bucket: from }, { bucket: to }, ["bucket"]);
  const changes = [slide(0, "a", "new"), slide(1, "b", "a"), create("aws_s3_bucket.b[2]", { bucket: "b" })];
  expect(said(...changes)).toEqual(["spurious/high/risky", "spurious/high/risky", "spurious/high"]);
});

test("what follows a renamed object follows a spurious change", () => {
  const follower = replace("aws_db_instance.d", { kms_key_id: "k" }, { kms_key_id: UNKNOWN }, ["kms_key_id"]);
  const module = moduleOf({ "aws_db_instance.d": { kms_key_id: refs("acme_key.b.id") } });
  const report = reportOn([follower, old("acme_key.a", { name: "k" }), fresh("acme_key.b", { name: "k" })], { module });
  expect(verdicts(report)["aws_db_instance.d"]).toBe("spurious/low/risky");
});

test("a spurious replacement that changes an output warns of other states", () => {
  const output_changes = { user: { actions: ["update"], before: "calmotter", after_unknown: true } };
  const module = { outputs: { user: { expression: refs("random_pet.user.id") } } };
  expect(reportOn([spuriousPet()], { module, output_changes }).changes[0].warnings).toEqual([
    expect.stringContaining("other states may change"),
  ]);
});
