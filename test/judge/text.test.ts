import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { labelOf, misses, recordedCases } from "../support/labelled.ts";
import { changeAt, reportOnRecorded, said, verdicts } from "../support/plan.ts";
import { recorded } from "../support/process.ts";
import { reportOnLog, textPlan } from "../support/text.ts";

const OLDEST = "classic-dynamodb-gsi-tf011";
const listed = ({ changes }) => changes.map((one) => [labelOf(one), one.action, one.previousAddress]);
const those = ({ changes }, holds) => changes.filter(holds).map(labelOf);

describe.each(["plan.txt", "plan.stdout.txt", "plan.jsonl"])("%s against the JSON", (file) => {
  test.each(recordedCases(file).filter(({ name }) => name !== OLDEST))("$name", ({ name, text, expected }) => {
    const [report, json] = [reportOnLog(text), reportOnRecorded(name)];
    expect(listed(report)).toEqual(listed(json));
    expect(report.errored).toBe(json.errored);
    const sure = those(report, (one) => one.verdict === "spurious" && one.confidence === "high");
    expect(sure.filter((label) => expected.resources[label].verdict !== "spurious")).toEqual([]);
    const risky = those(json, (one) => one.risky);
    expect(those(report, (one) => one.risky)).toEqual(expect.arrayContaining(risky));
    expect((expected.secrets ?? []).filter((secret) => JSON.stringify(report).includes(secret))).toEqual([]);
  });
});

test.each(["plan.txt", "plan.stdout.txt"])("0.11's %s gets its expected verdicts", (file) => {
  const report = reportOnLog(readFileSync(recorded(OLDEST, file), "utf8"));
  expect(misses(report, JSON.parse(readFileSync(recorded(OLDEST, "expected.json"), "utf8")))).toEqual([]);
  expect(report.notes.join().includes("no `Plan:` line")).toBe(file === "plan.txt");
});

test("the report says what the format could not show, and how to make a full plan", () => {
  const notes = (file) => reportOnLog(readFileSync(recorded("tool-opentofu", file), "utf8")).notes.join();
  expect(notes("plan.txt")).toMatch(/read from text.*`tofu show -json/);
  expect(notes("plan.jsonl")).toMatch(/has no values.*`tofu show -json/);
});

const HIDES = "# (9 unchanged attributes hidden)";
const pet = (body = "") => ["-/+", "random_pet.user", `~ id = "calm-otter" -> (known after apply)\n${body}\n${HIDES}`];
const follower = (old) => [
  "-/+",
  "aws_db_instance.a",
  `~ username = "${old}" -> (known after apply) # forces replacement`,
];
const verdictOn = (...change) => said(reportOnLog(textPlan(change)).changes[0]);

describe("what text hides", () => {
  test.each([
    ["no cause", ["-/+", "aws_db_instance.a", HIDES], "spurious/low/risky"],
    [
      "no cause, beside a real edit",
      ["-/+", "aws_db_instance.a", '~ instance_class = "a" -> "b"'],
      "spurious/low/risky",
    ],
    ["an edit that is not marked", ["-/+", "aws_db_instance.a", '~ engine = "a" -> "b"'], "real/low/risky"],
    ["a marked edit", ["-/+", "aws_db_instance.a", '~ engine = "a" -> "b" # forces replacement'], "real/high"],
    ["an edit that Terraform never marks", ["-/+", "terraform_data.a", "~ triggers_replace = 1 -> 2"], "real/high"],
    ["a secret", ["-/+", "aws_db_instance.a", "~ username = (sensitive value) # forces replacement"], "real/low/risky"],
    [
      "a masked value",
      ["-/+", "aws_db_instance.a", '~ username = "***" -> "***" # forces replacement'],
      "real/low/risky",
    ],
    ["a rounded number", ["~", "x_thing.a", "~ n = 9007199254740992 -> 9007199254740992"], "real/low"],
    ["syntax that is not known", ["~", "x_thing.a", "~ n = <new> => <newer>"], "real/low"],
    ['a null that may be ""', pet('- separator = "-" -> null # forces replacement'), "spurious/low"],
    ['a new tag that may be ""', ["~", "aws_db_instance.a", '~ tags = {\n+ "spare" = null\n}'], "spurious/low"],
    [
      "a rounded number in JSON",
      ["~", "aws_iam_policy.a", "~ policy = jsonencode( # whitespace changes\n{\nn = 9007199254740992\n}\n)"],
      "real/low",
    ],
    ["what makes a type stateful", ["-/+", "azapi_resource.a", HIDES], "spurious/low/risky"],
  ])("%s", (_, change, verdict) => {
    expect(verdictOn(...change)).toBe(verdict);
  });

  test("blocks that swap names may not have swapped places", () => {
    const swap = (hidden) =>
      ['"a" -> "b"', '"b" -> "a"'].map((names) => `~ attribute {\n~ name = ${names}\n${hidden}\n}`).join("\n");
    expect(verdictOn("~", "aws_dynamodb_table.a", swap(""))).toBe("spurious/high");
    expect(verdictOn("~", "aws_dynamodb_table.a", swap(HIDES))).toBe("spurious/low");
  });

  test("0.11 shows nothing of what it destroys, so a delete beside a create may be a rename", () => {
    const report = reportOnLog('  - aws_s3_bucket.a\n\n  + aws_s3_bucket.b\n      bucket: "logs"\n');
    expect(verdicts(report)).toEqual({ "aws_s3_bucket.a": "real/low/risky", "aws_s3_bucket.b": "real/low" });
  });
});

describe("an unknown value is traced by its old value", () => {
  const disk = [
    "-/+",
    "aws_ebs_volume.a",
    '~ availability_zone = "eu-west-1a" -> (known after apply) # forces replacement',
  ];
  const machine = ["-/+", "aws_instance.a", '~ availability_zone = "eu-west-1a" -> (known after apply)'];

  test.each([
    ["to a spurious cause", [follower("calm-otter"), pet()], "spurious/low/risky", ["random_pet.user"]],
    [
      "to a real one",
      [follower("calm-otter"), pet("~ length = 2 -> 3 # forces replacement")],
      "real/high",
      ["random_pet.user"],
    ],
    ["to a value that is not an id", [disk, machine], "spurious/low/risky", ["aws_instance.a"]],
    ["to nothing", [follower("admin"), pet()], "real/low/risky", []],
  ])("%s", (_, changes, verdict, roots) => {
    const change = changeAt(reportOnLog(textPlan(...changes)), changes[0][1]);
    expect([said(change), change.rootCauses]).toEqual([verdict, roots]);
  });
});

describe("a value is printed only where a spurious verdict rests on it", () => {
  const printed = (...changes) => JSON.stringify(reportOnLog(textPlan(...changes)));

  test.each([
    ["a real edit", [["~", "x_thing.a", '~ note = "Zq81x" -> "b"']]],
    ["a key", [["~", "x_thing.a", '~ notes = {\n+ "Zq81x" = 1\n}']]],
    [
      "a spurious difference in a real change",
      [["~", "x_thing.a", '~ n = 1 -> 2\n~ url = "https://Zq81x/" -> "https://Zq81x"']],
    ],
    ["a document", [["~", "x_thing.a", '~ body = jsonencode( # whitespace changes\n{\nnote = "Zq81x"\n}\n)']]],
    ["the rest of a value that follows another", [follower("calm-otter:Zq81x"), pet()]],
    ["a safeguard", [["-", "aws_db_instance.a", '- final_snapshot_identifier = "Zq81x" -> null']]],
  ])("not %s", (_, changes) => {
    expect(printed(...changes)).not.toContain("Zq81x");
  });

  test("the evidence", () => {
    expect(printed(follower("calm-otter"), pet())).toContain("calm-otter");
    expect(printed(["~", "aws_route53_zone.a", '~ name = "example.com." -> "example.com"'])).toContain("example.com.");
  });
});

test("a fingerprint from text is pinned, and does not depend on what else the text hides", () => {
  const forcing = "~ username = (sensitive value) # forces replacement";
  const changeIn = (body) => reportOnLog(textPlan(["-/+", "aws_db_instance.a", body])).changes[0];
  const pinned = { fingerprint: "a7191ec7f3e10523", former: { fingerprint: "d0127a7def493e94" } };
  for (const body of [forcing, `~ note = (sensitive value)\n${forcing}`]) expect(changeIn(body)).toMatchObject(pinned);
});
