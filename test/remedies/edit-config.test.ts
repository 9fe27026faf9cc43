import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { hclArgument } from "../../src/hcl/print.ts";
import { changeAt, constant, examineFile, keep, moduleOf, refs, replace } from "../support/plan.ts";
import { reportOn, reportOnRecorded, spuriousPet, UNKNOWN, update } from "../support/plan.ts";
import { recorded, ROOT } from "../support/process.ts";
import { forced, remediesOf, reportBeside } from "../support/remedy.ts";

const DB = "aws_db_instance.orders";
const STORE = "terraform_data.db";
const KEY = "1a2b3c4d-1111-4222-8333-444455556666";
const ARN = `arn:aws:kms:us-east-1:111122223333:key/${KEY}`;
const SECRET = "Zq81xVt4-made-up-w7Lm";
const editsIn = (report) => remediesOf(report, "edit-config");
const edits = (changes, more = {}) => editsIn(reportOn(changes, more));
const recased = (address, name = "ORCL") => forced(address, "db_name", name, name.toLowerCase());
const respelt = (document, more = {}) =>
  forced(STORE, "triggers_replace", JSON.stringify(document), JSON.stringify(document, null, 1), more);

describe("the stored value", () => {
  test.each([
    ["aws_ebs_volume.a", "kms_key_id", ARN, KEY, `kms_key_id = "${ARN}"`],
    ["aws_rds_cluster.a", "availability_zones", ["a", "b", "c"], ["a", "b"], 'availability_zones = ["a", "b", "c"]'],
    ["aws_instance.a", "ipv6_addresses", null, [], "ipv6_addresses = null"],
    ["random_integer.a", "seed", "", null, 'seed = ""'],
  ])("of %s.%s is written", (address, name, before, after, snippet) => {
    expect(edits([forced(address, name, before, after)])).toMatchObject([{ snippet }]);
  });

  test("is shown inside its block, without the zeros that only ride along", () => {
    const [{ snippet, summary }] = editsIn(reportOnRecorded("classic-dynamodb-gsi-reorder-3"));
    expect(summary).toContain("in the order that the state has");
    expect(snippet).toBe(`global_secondary_index {
  non_key_attributes = ["currency", "status", "total"]
  # The rest stays as it is.
}`);
  });

  test("comes with a condition where the change may be meant", () => {
    const [{ summary }] = edits([forced("aws_ebs_volume.a", "kms_key_id", ARN, "alias/data")]);
    expect(summary).toMatch(/^If this change is not intended, set `kms_key_id` in `aws_ebs_volume.a`/);
  });

  test("is given at the root cause alone", () => {
    const report = reportOnRecorded("rds-cluster-availability-zones");
    expect(changeAt(report, "aws_rds_cluster.padded").remedies[0].kind).toBe("edit-config");
    expect(changeAt(report, "aws_rds_cluster_instance.padded").remedies).toEqual([]);
  });

  test("is kept for an instance that does not change", () => {
    const [{ snippet }] = edits([keep(`${DB}["b"]`, { db_name: "other" }), recased(`${DB}["a"]`)]);
    expect(snippet).toBe('db_name = {\n  "a" = "ORCL"\n  "b" = "other"\n}[each.key]');
  });

  test("is said to suit one instance, where there are too many to list", () => {
    const [{ summary, snippet }] = edits(
      Array.from({ length: 21 }, (_, index) => recased(`${DB}[${index}]`, `DB${index}`)),
    );
    expect(summary).toContain(`right only for \`${DB}[0]\``);
    expect(snippet).toBe(`# Only for ${DB}[0]:\ndb_name = "DB0"`);
  });

  test("is not copied to each of many instances", () => {
    const change = respelt({ text: "x".repeat(3000) });
    const all = edits(Array.from({ length: 500 }, (_, index) => ({ ...change, address: `${STORE}[${index}]` })));
    expect(all).toHaveLength(500);
    expect(all.filter(({ snippet }) => snippet).length).toBeLessThan(50);
    expect(all.at(-1).summary).toContain(`${STORE}[0]`);
  });

  test("is left out if it is long", () => {
    expect(edits([respelt({ text: "x".repeat(5000) })])).toEqual([
      {
        kind: "edit-config",
        ids: ["advice.write", "edit.tooLong"],
        summary: expect.stringContaining("too long to show"),
      },
    ]);
  });
});

describe("no edit is offered for", () => {
  const script = "#!/bin/sh\necho hello\n";
  const hash = createHash("sha1").update(script).digest("hex");
  const object = (cpu) => ({ object: { spec: { limits: { resources: { cpu } } } } });
  const zone = forced("aws_route53_zone.a", "name", "example.com.", "example.com");

  test.each([
    ["a null that the provider fills in", spuriousPet(), {}],
    ["a stored hash", update("aws_instance.a", { user_data: hash }, { user_data: script }), {}],
    ["a derived attribute", update("kubernetes_manifest.a", object("1k"), object("1000")), {}],
    ["what is written already", zone, { module: moduleOf({ [zone.address]: { name: constant("example.com.") } }) }],
  ])("%s", (_, change, more) => {
    const report = reportOn([change], more);
    expect(report.changes[0].verdict).toBe("spurious");
    expect(editsIn(report)).toEqual([]);
  });

  test("a real change", () => {
    expect(reportOn([forced(DB, "db_name", "orders", "billing")]).changes[0].remedies).toEqual([]);
  });
});

describe("a secret is in no remedy", () => {
  const marked = (mask) => ({ before_sensitive: mask, after_sensitive: mask });
  const beside = (name, more = {}) =>
    replace(
      STORE,
      { triggers_replace: { port: "5432", [name]: SECRET } },
      { triggers_replace: { port: 5432, [name]: SECRET } },
      ["triggers_replace"],
      more,
    );
  const holder = keep("terraform_data.other", { input: SECRET }, marked({ input: true }));

  test.each([
    ["marked", [respelt({ a: SECRET }, marked({ triggers_replace: true }))]],
    ["marked, beside the difference", [beside("a", marked({ triggers_replace: { a: true } }))]],
    ["named, beside the difference", [beside("password")]],
    ["named, in a document", [respelt({ db: { password: SECRET } })]],
    ["named, in a document within a document", [respelt({ db: JSON.stringify({ password: SECRET }) })]],
    ["a copy", [beside("a"), holder]],
    ["another instance's", [recased(`${DB}[0]`), keep(`${DB}[1]`, { db_name: SECRET }, marked({ db_name: true }))]],
  ])("where it is %s", (_, changes) => {
    const report = reportOn(changes);
    expect(editsIn(report)).toHaveLength(1);
    expect(JSON.stringify(report.changes.map(({ remedies }) => remedies))).not.toContain(SECRET);
  });
});

describe("with the source", () => {
  const main = (value, more) => ({
    "main.tf": `resource "aws_db_instance" "orders" {\n  db_name = ${value}\n}\n${more}`,
  });

  test.each([
    ['"orcl"', "", constant("orcl"), 2, 'db_name = "ORCL"'],
    ["local.name", 'locals {\n  name = "orcl"\n}\n', refs("local.name"), 5, 'name = "ORCL"'],
    ["var.name", 'variable "name" {}\n', refs("var.name"), 4, '# In a .tfvars file:\nname = "ORCL"'],
    ["lower(local.name)", 'locals {\n  name = "orcl"\n}\n', refs("local.name"), 2, "db_name = upper(local.name)"],
  ])("the edit of %s is made where the value is set", async (value, more, planned, line, snippet) => {
    const module = moduleOf({ [DB]: { db_name: planned } });
    const report = await reportBeside(main(value, more), [recased(DB)], { module });
    expect(editsIn(report)).toMatchObject([{ snippet, location: { file: "main.tf", line } }]);
  });

  test("a deferred read points at the depends_on, and pins no value", async () => {
    const all = editsIn(await examineFile(recorded("deferred-data-source"), ROOT));
    expect(all).toHaveLength(2);
    for (const one of all) expect(one).toMatchObject({ snippet: "depends_on = []", location: { line: 7 } });
  });
});

test("a value that turns unknown for no known reason can be pinned", () => {
  expect(edits([forced(DB, "db_name", "orders", UNKNOWN)])).toMatchObject([{ snippet: 'db_name = "orders"' }]);
});

test.each([
  ['${a} %{b} "c" \\', String.raw`"$$` + String.raw`{a} %%{b} \"c\" \\"`],
  ["a\u202e\u001b\r\n", String.raw`"a\u202e\u001b\r\n"`],
  ["a\nEOT\n", "<<EOT2\na\nEOT\nEOT2"],
  ['{"b":1,"a":2}', 'chomp(<<EOT\n{"b":1,"a":2}\nEOT\n)'],
  ['{"a":1,"for":[]}', 'jsonencode({\n  a     = 1\n  "for" = []\n})'],
])("%j is written as HCL", (value, text) => {
  expect(hclArgument(value)).toBe(text);
});

test("a swallowed change says what to do instead", () => {
  const { swallowed } = reportOnRecorded("classic-swallowed-empty-string");
  expect(swallowed).toHaveLength(2);
  for (const { reason } of swallowed) expect(reason).toMatch(/keeps the old value.*write the new value.*`null`/);
});
