import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { asciiQuoted, stateMove } from "../../src/remedies/moved/blocks.ts";
import { examineFile, keep, moduleOf, reportOn } from "../support/plan.ts";
import { reportOnRecorded } from "../support/plan.ts";
import { execute, folderWith, recorded, ROOT } from "../support/process.ts";
import { GONE, old, fresh, slid, movesOf, stepsOf } from "./moved-support.ts";

test("a rename gets one block, at the change that would destroy the object", () => {
  const { changes } = reportOn([old("aws_s3_bucket.a", "x", GONE), fresh("aws_s3_bucket.b", "x")]);
  expect(changes.map(({ remedies }) => remedies.map(({ snippet }) => snippet))).toEqual([
    ["moved {\n  from = aws_s3_bucket.a\n  to   = aws_s3_bucket.b\n}\n"],
    [],
  ]);
});

test.each([
  ["a move into a module", "aws_s3_bucket.a", "module.m.aws_s3_bucket.a"],
  ["count to for_each", "aws_s3_bucket.a[0]", 'aws_s3_bucket.a["x"]'],
  ["for_each to count", 'aws_s3_bucket.a["x"]', "aws_s3_bucket.a[0]"],
  ["a move between module instances", "module.m[0].aws_s3_bucket.a", 'module.m["x"].aws_s3_bucket.b'],
])("%s gets its exact addresses", (_, from, to) => {
  expect(stepsOf(reportOn([old(from, "x"), fresh(to, "x")]))).toEqual([[from, to]]);
});

test("a block moves whole, unless it is still declared or its instances part ways", () => {
  const renamed = (more, second) => [
    old("aws_s3_bucket.a[0]", "x", more),
    old("aws_s3_bucket.a[1]", "y", more),
    fresh("aws_s3_bucket.b[0]", "x"),
    fresh(second, "y"),
  ];
  expect(stepsOf(reportOn(renamed(GONE, "aws_s3_bucket.b[1]")))).toEqual([["aws_s3_bucket.a", "aws_s3_bucket.b"]]);
  const declared = { action_reason: "delete_because_count_index" };
  expect(stepsOf(reportOn(renamed(declared, "aws_s3_bucket.b[1]")))).toHaveLength(2);
  expect(stepsOf(reportOn(renamed(GONE, "aws_s3_bucket.c[1]")))).toEqual([
    ["aws_s3_bucket.a[0]", "aws_s3_bucket.b[0]"],
    ["aws_s3_bucket.a[1]", "aws_s3_bucket.c[1]"],
  ]);
});

test("a renamed module gets one block", () => {
  const changes = ["x", "y"].flatMap((name) => [
    old(`module.a.aws_s3_bucket.${name}`, name, GONE),
    fresh(`module.b.aws_s3_bucket.${name}`, name),
  ]);
  const module = moduleOf(
    {},
    { module_calls: { b: { module: moduleOf({ "aws_s3_bucket.x": {}, "aws_s3_bucket.y": {} }) } } },
  );
  expect(stepsOf(reportOn(changes, { module }))).toEqual([["module.a", "module.b"]]);
});

test("another object gets no block", () => {
  expect(movesOf(reportOn([old("aws_s3_bucket.a", "x", GONE), fresh("aws_s3_bucket.b", "y")]))).toEqual([]);
});

test("a move with an edit asks whether it is the same object, and a stored default is no edit", () => {
  const [{ summary }] = movesOf(
    reportOn([old("aws_s3_bucket.a", "x"), fresh("aws_s3_bucket.b", "x", { force_destroy: true })]),
  );
  expect(summary).toContain("only if it is meant to be the same resource. The change of `force_destroy` stays");
  const recordedMoves = movesOf(reportOnRecorded("rename-without-moved"));
  expect(recordedMoves.map((one) => one.summary.includes("only if"))).toEqual([false, false, false]);
});

test("a mistyped target is named, and the new block starts where the state has the object", () => {
  const stray = { action_reason: "delete_because_no_move_target", previous_address: "aws_s3_bucket.old" };
  const report = reportOn([old("aws_s3_bucket.odrers", "x", stray), fresh("aws_s3_bucket.orders", "x")]);
  expect(movesOf(report)[0].summary).toContain("leads to `aws_s3_bucket.odrers`");
  expect(stepsOf(report)).toEqual([["aws_s3_bucket.old", "aws_s3_bucket.orders"]]);
});

const SHIFTED = [
  ["aws_s3_bucket.data[1]", 'aws_s3_bucket.data["acme-backups"]'],
  ["aws_s3_bucket.data[2]", 'aws_s3_bucket.data["acme-invoices"]'],
];

test("an index shift takes its keys from the list in the source, and names what is still destroyed", async () => {
  const report = await examineFile(recorded("count-index-shift"), ROOT);
  const [{ summary, location }] = movesOf(report);
  expect(stepsOf(report)).toEqual(SHIFTED);
  expect(summary).toContain("`for_each = toset(var.buckets)`, and `var.buckets[count.index]` with `each.key`");
  expect(summary).toContain("`aws_s3_bucket.data[0]` is no longer in the configuration");
  const lines = readFileSync(recorded("count-index-shift", "main.tf"), "utf8").split("\n");
  expect(lines[location.line - 1]).toContain("count");
});

test("without the source, it takes them from the values", () => {
  const report = reportOnRecorded("count-index-shift");
  expect(stepsOf(report)).toEqual(SHIFTED);
  expect(movesOf(report)[0].summary).toContain('`for_each = { "acme-backups" = 0, "acme-invoices" = 1 }`');
});

test("one module instance's values are not offered as the keys of all its instances", () => {
  const report = reportOn([
    slid("module.m[0].aws_s3_bucket.a[0]", "x", "y"),
    old("module.m[0].aws_s3_bucket.a[1]", "y"),
    keep("module.m[1].aws_s3_bucket.a[0]", { id: "z", bucket: "z" }),
  ]);
  expect(movesOf(report)).toEqual([
    { kind: "moved", ids: expect.any(Array), summary: expect.stringContaining("terraform state mv") },
  ]);
});

test.each(["0.13.7", "1.0.11"])("Terraform %s gets `state mv`", (terraform_version) => {
  const report = reportOn([old("aws_s3_bucket.a[0]", "x"), fresh('aws_s3_bucket.a["x"]', "x")], { terraform_version });
  const command = `\`terraform state mv 'aws_s3_bucket.a[0]' 'aws_s3_bucket.a["x"]'\``;
  expect(movesOf(report)).toEqual([
    { kind: "moved", ids: expect.any(Array), summary: expect.stringContaining(command) },
  ]);
});

test.each([
  ['a "b" \\', String.raw`"a \"b\" \\"`],
  ["${x} %{y} $z", '"$${x} %%{y} $z"'],
  ["a\n}\u202e🚀", String.raw`"a\u000a}\u202e\U0001f680"`],
  ["##[error]", String.raw`"\u0023#[error]"`],
])("the key %j is written as text", (key, written) => {
  expect(asciiQuoted(key)).toBe(written);
});

test("a hostile key adds no line to a block", () => {
  const to = `aws_s3_bucket.a[${JSON.stringify('"]\n}\nresource "x" "y" {\n')}]`;
  const [{ snippet }] = movesOf(reportOn([old("aws_s3_bucket.a[0]", "x"), fresh(to, "x")]));
  expect(snippet.trimEnd().split("\n")).toHaveLength(4);
});

test("a shell hands `state mv` each address as one word", async () => {
  const step = { from: `a.b["it's $(touch ran)"]`, to: 'a.b["`touch ran`; *"]' };
  const { stdout } = await execute("sh", ["-c", stateMove(String.raw`printf '%s\n'`, step)], { cwd: folderWith() });
  expect(stdout).toBe(`state\nmv\n${step.from}\n${step.to}\n`);
});

const SECRET = "hunter2-Zx81-secret";
const rekeyed = [old("aws_s3_bucket.a[0]", "x"), fresh(`aws_s3_bucket.a["${SECRET}"]`, "x")];

test.each([
  ["a key", rekeyed, "1.9.8"],
  ["a key, before 1.1", rekeyed, "1.0.11"],
  ["a shifted value", [slid("aws_s3_bucket.a[0]", "x", SECRET), old("aws_s3_bucket.a[1]", SECRET)], "1.9.8"],
])("a secret in %s is in no remedy", (_, changes, terraform_version) => {
  const holder = keep("terraform_data.vault", { input: SECRET }, { before_sensitive: { input: true } });
  const report = reportOn([...changes, holder], { terraform_version });
  expect(movesOf(report)).toEqual([{ kind: "moved", ids: expect.any(Array), summary: expect.any(String) }]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});
