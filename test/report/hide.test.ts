import { expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { create, destroy, planText, replace, update } from "../support/plan.ts";
import { folderWith } from "../support/process.ts";

const HIDE = `version: 1
hide:
  - type: aws_*
    attributes: [availability_zone, doc.inner, kms_key_id]
  - patterns: ['corp-\\d+', 'mysql .*-p\\S', '.*chpasswd']
`;
const HIDDEN = ["zone-one", "zone-two", "inner-one", "inner-two", "corp-111", "corp-222", "1234abcd", "hunter2"];
const KEY = "1234abcd-12ab-34cd-56ef-1234567890ab";

const doc = (inner) => JSON.stringify({ inner, outer: "visible" });
const PLAN = planText([
  replace("aws_ebs_volume.a", { id: "v", availability_zone: "zone-one" }, { availability_zone: "zone-two" }, [
    "availability_zone",
  ]),
  replace(
    "aws_db_instance.a",
    { id: "db", kms_key_id: `arn:aws:kms:eu-west-1:111122223333:key/${KEY}` },
    { kms_key_id: KEY },
    ["kms_key_id"],
  ),
  update("aws_x.a", { doc: doc("inner-one"), note: "corp-111" }, { doc: doc("inner-two"), note: "corp-222" }),
  update("acme_x.a", { run: "a\nb\n" }, { run: "a\nmysql -u a -phunter2\necho a:hunter2 | chpasswd\n" }),
  create('aws_x.b["corp-222"]', { doc: doc("inner-two") }),
  destroy("aws_ebs_volume.b", { id: "corp-111", availability_zone: "zone-one" }),
]);

async function run(files, ...args) {
  return cli(args, { cwd: folderWith({ "plan.json": PLAN, "hide.yml": HIDE, ...files }) });
}
const shown = (output) => HIDDEN.filter((text) => output.includes(text));
const codes = (output) =>
  JSON.parse(output).plans[0].changes.map(({ fingerprint, digest, former }) => [fingerprint, digest, former]);

test.each(["json", "markdown", "text"])("hide applies to a plan and to a saved report, as %s", async (format) => {
  const saved = (await run({}, "--format", "json", "plan.json")).stdout;
  expect(shown(saved)).toEqual(HIDDEN);
  for (const input of ["plan.json", "saved.json"]) {
    const { stdout, code } = await run({ "saved.json": saved }, "--config-file", "hide.yml", "--format", format, input);
    expect([code, shown(stdout)]).toEqual([1, []]);
    if (format === "json") expect(codes(stdout)).toEqual(codes(saved));
    if (format === "json") expect(stdout).toContain("visible");
  }
});

test.each(["(a", "a*", "(?=a)b"])("the pattern %s is refused", async (pattern) => {
  const files = { "hide.yml": `version: 1\nhide:\n  patterns: "${pattern}"\n` };
  const { code, stderr } = await run(files, "--config-file", "hide.yml", "plan.json");
  expect(code).toBe(2);
  expect(stderr).toMatch(/hide\.yml:3: .*regular expression/);
});
