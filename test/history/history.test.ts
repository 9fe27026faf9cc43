import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { actionStep } from "../support/action.ts";
import { repositoryWith } from "../support/git.ts";
import { startGitHub } from "../support/github.ts";
import { create, destroy, moduleOf, planText, refs, replace, said, UNKNOWN, update } from "../support/plan.ts";
import { cli, quirk, recordedIn, reportIn, withHistory } from "./support.ts";

const SAMPLE = join(import.meta.dirname, "../fixtures/history/version-1.json");
const database = (name) =>
  replace(`aws_db_instance.${name}`, { id: name, engine: "mysql" }, { id: UNKNOWN, engine: "postgres" }, ["engine"]);
const runner = (name) =>
  replace(`acme_runner.${name}`, { id: name, image: "one" }, { id: UNKNOWN, image: "two" }, ["image"]);

test("a difference that came back is spurious with low confidence, and gets a remedy", async () => {
  const { root, code, stdout } = await recordedIn([quirk()]);
  expect(code).toBe(0);
  expect(stdout).not.toMatch(/turbo|fast|c-1|acme_cache/);
  expect((await reportIn(root, "app/plan.json")).changes.map(said)).toEqual(["real/high"]);
  const { changes, report } = await withHistory(root);
  expect(changes).toMatchObject([
    {
      verdict: "spurious",
      confidence: "low",
      recurs: { recordedAt: JSON.parse(stdout).recordedAt },
      differences: [{ verdict: "spurious", rule: "recurs" }],
    },
  ]);
  expect(changes[0].remedies.map(({ kind }) => kind)).toContain("ignore-changes");
  expect(report.summary).toEqual({ real: 0, spurious: 1, risky: 0 });
  expect((await cli(root, "app/plan.json", "--history", "history.json")).stdout).toMatch(/came\s+back\s+after/);
});

test.each([
  ["as it was written", (text) => text],
  ["with a byte order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["gzipped", gzipSync],
])("a stored history of version 1 still applies %s", async (_, saved) => {
  const { root } = await recordedIn([quirk()]);
  writeFileSync(join(root, "history.json"), saved(readFileSync(SAMPLE, "utf8")));
  expect((await withHistory(root)).changes.map(said)).toEqual(["spurious/low"]);
});

test("a value that a create set is recorded", async () => {
  const { root } = await recordedIn([create("acme_cache.a", { id: UNKNOWN, mode: "fast" })], [quirk()]);
  expect((await withHistory(root)).changes.map(said)).toEqual(["spurious/low"]);
});

const edit = (address, before, after, more = {}) => [
  update(address, { id: "x", ...before }, { id: "x", ...after }, more),
];
const SECRET = { before_sensitive: { mode: true }, after_sensitive: { mode: true } };
const HELD = { apply_immediately: false };

test.each([
  [
    "a value that the apply left alone",
    edit("acme_cache.a", { mode: "fast", n: 1 }, { mode: "fast", n: 2 }),
    [quirk()],
  ],
  ["another value than the apply set", edit("acme_cache.a", { mode: "turbo" }, { mode: "slow" }), [quirk()]],
  ["a value that the applied plan did not know", [create("acme_cache.a", { mode: UNKNOWN })], [quirk()]],
  ["an unknown value", edit("acme_cache.a", { mode: "turbo" }, { mode: UNKNOWN })],
  ["a sensitive value", edit("acme_cache.a", { mode: "turbo" }, { mode: "fast" }, SECRET)],
  ["a password", edit("acme_cache.a", { password: "hunter2" }, { password: "hunter3" })],
  [
    "a weakened safeguard",
    edit("aws_lb.a", { enable_deletion_protection: true }, { enable_deletion_protection: false }),
  ],
  [
    "a safeguard that does not hold",
    edit("aws_lb.a", { enable_deletion_protection: false }, { enable_deletion_protection: true }),
  ],
  ["a retention", edit("aws_cloudwatch_log_group.a", { retention_in_days: 7 }, { retention_in_days: 30 })],
  [
    "an update that waits",
    edit("aws_db_instance.a", { instance_class: "a", ...HELD }, { instance_class: "b", ...HELD }),
  ],
  ["an apply that left a create", [quirk(), create("acme_cache.b", {})]],
  ["an apply that left a delete", [quirk(), destroy("acme_cache.b", { id: "b" })]],
])("nothing is recorded of %s", async (_, applied, after = applied) => {
  const { code, stdout } = await recordedIn(applied, after);
  expect([code, JSON.parse(stdout).providers]).toEqual([0, []]);
});

test("a value that the config file hides is not recorded", async () => {
  const files = { ".plansift.yml": "version: 1\nhide: { attributes: mode }\n" };
  expect(JSON.parse((await recordedIn([quirk()], [quirk()], { files })).stdout).providers).toEqual([]);
});

test.each([
  ["another stored value", update("acme_cache.a", { id: "c-1", mode: "slow" }, { id: "c-1", mode: "fast" })],
  ["another object", quirk("acme_cache.a", { id: "c-2" })],
  ["another address", quirk("acme_cache.b")],
  [
    "a new difference beside it",
    update("acme_cache.a", { id: "c-1", mode: "turbo", n: 1 }, { id: "c-1", mode: "fast", n: 2 }),
  ],
])("a change with %s stays real", async (_, change) => {
  const { root } = await recordedIn([quirk()]);
  writeFileSync(join(root, "app/plan.json"), planText([change]));
  const { changes } = await withHistory(root);
  expect([said(changes[0]), changes[0].recurs]).toEqual(["real/high", undefined]);
});

test("what follows only from a change that came back is noise too", async () => {
  const plan = [runner("a"), update("acme_route.a", { id: "r", target: "a" }, { id: "r", target: UNKNOWN })];
  const module = moduleOf({ "acme_runner.a": {}, "acme_route.a": { target: refs("acme_runner.a.id") } });
  const { root } = await recordedIn(plan, plan, { more: { module } });
  expect((await withHistory(root)).changes.map(said)).toEqual(["spurious/low", "spurious/low"]);
});

test("so is an output that follows from it", async () => {
  const module = moduleOf({ "acme_runner.a": {} }, { outputs: { id: { expression: refs("acme_runner.a.id") } } });
  const output_changes = {
    id: { actions: ["update"], before: "a", after_unknown: true },
    other: { actions: ["update"], before: "one", after: "two" },
  };
  const { root } = await recordedIn([runner("a")], [runner("a")], { more: { module, output_changes } });
  expect((await reportIn(root, "app/plan.json")).report.plans[0].outputs.map(said)).toEqual(["real/low", "real/high"]);
  expect((await withHistory(root)).report.plans[0].outputs.map(said)).toEqual(["spurious/low", "real/high"]);
});

test.each(["unasked", "stateful", "safeguards", "risky", "spurious", "new"])(
  "under %s no block is lifted and no code changes, in a saved report too",
  async (level) => {
    const plan = [database("a"), database("b"), runner("a"), runner("b"), quirk()];
    const { root } = await recordedIn(plan, plan, { files: { "empty.json": planText([]) } });
    const args = ["--fail-on", level, "--baseline", "empty.json"];
    const [plain, known] = [await reportIn(root, "app/plan.json", ...args), await withHistory(root, ...args)];
    writeFileSync(join(root, "saved.json"), JSON.stringify(known.report));
    const saved = await reportIn(root, "saved.json", ...args);
    expect(known.changes.map(said)).toEqual([...Array(3).fill("spurious/low"), ...Array(2).fill("spurious/low/risky")]);
    const codes = ({ changes }) => changes.map(({ fingerprint, approvalCode }) => [fingerprint, approvalCode]);
    for (const run of [known, saved]) {
      expect(run.code).toBe(1);
      expect(codes(run)).toEqual(codes(plain));
      expect(run.changes.filter((one, index) => plain.changes[index].blocking && !one.blocking)).toEqual([]);
    }
  },
);

test("a history applies only to its own folder, workspace and name", async () => {
  const { root } = await recordedIn([quirk()], [quirk()], { files: { "other/plan.json": planText([quirk()]) } });
  const both = await reportIn(root, "*/plan.json", "--history", "hist*.json");
  expect(both.changes.map(said)).toEqual(["spurious/low", "real/high"]);
  const alone = await reportIn(root, "other/plan.json", "--history", "history.json");
  expect(alone.report.plans[0].notes.join()).toMatch(/No history was recorded/);
  expect((await withHistory(root, "--workspace", "staging")).changes.map(said)).toEqual(["real/high"]);
  const named = await recordedIn([quirk()], [quirk()], { args: ["--plan-name", "prod"] });
  expect((await withHistory(named.root, "--plan-name", "prod")).changes.map(said)).toEqual(["spurious/low"]);
  expect((await withHistory(named.root, "--plan-name", "staging")).changes.map(said)).toEqual(["real/high"]);
});

test("another version of the provider voids it", async () => {
  const source = "registry.terraform.io/acme/acme";
  const lock = (version) => `provider "${source}" {\n  version = "${version}"\n}\n`;
  const plan = [{ ...quirk(), provider_name: source }];
  const files = {
    "app/.terraform.lock.hcl": lock("1.0.0"),
    "app/main.tf": 'resource "acme_cache" "a" {\n  mode = "fast"\n}\n',
  };
  const module = moduleOf({ "acme_cache.a": { mode: { constant_value: "fast" } } });
  const { root, stdout } = await recordedIn(plan, plan, { files, more: { module } });
  expect(JSON.parse(stdout)).toMatchObject({ root: "app", providers: [{ source, version: "1.0.0" }] });
  expect((await withHistory(root)).changes.map(said)).toEqual(["spurious/low"]);
  writeFileSync(join(root, "app/.terraform.lock.hcl"), lock("1.1.0"));
  const { changes, report } = await withHistory(root);
  expect(changes.map(said)).toEqual(["real/high"]);
  expect(report.plans[0].notes.join()).toMatch(/another version of/);
});

test.each([
  ["gone.json", /no history at/],
  ["gone/*.json", /no history at/],
  ["app", /could not be read/],
  ["cut.json", /damaged/],
  ["app/plan.json", /damaged/],
  ["later.json", /has version 2/],
])("%s as a history is a note", async (file, note) => {
  const { root } = await recordedIn([quirk()], [quirk()], {
    files: { "cut.json": '{"ver', "later.json": '{"version":2}' },
  });
  const { code, report, changes } = await reportIn(root, "app/plan.json", "--history", file);
  expect([code, changes.map(said), report.notes]).toEqual([0, ["real/high"], [expect.stringMatching(note)]]);
});

test.each([
  [["app/plan.json"], /missing required argument/],
  [["app/plan.json", "app/plan.json"], /Both plans are/],
  [["gone.json", "app/plan.json"], /gone\.json/],
  [["app/plan.json", "errored.json"], /failed part-way/],
  [["late.json", "early.json"], /was made before/],
])("record %j is exit 2, and prints no history", async (args, error) => {
  const files = {
    "errored.json": planText([quirk()], { errored: true }),
    "early.json": planText([quirk()], { timestamp: "2026-01-01T10:00:00Z" }),
    "late.json": planText([quirk()], { timestamp: "2026-01-01T10:05:00Z" }),
  };
  const { root } = await recordedIn([quirk()], [quirk()], { files });
  expect(await cli(root, "record", ...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(error) });
});

test("the action records a history, posts nothing, and reads it later", async () => {
  const [{ root }, github, step] = [await recordedIn([quirk()]), await startGitHub(), actionStep()];
  const plan = { "plan-file": join(root, "app/plan.json") };
  const { code, outputs } = await step(github, { ...plan, "applied-plan": join(root, "app/applied.json") });
  expect([code, outputs.blocked, github.writes()]).toEqual([0, "", []]);
  const later = await step(github, { ...plan, history: outputs["history-file"] });
  expect(later.outputs).toMatchObject({ "real-count": "0", "spurious-count": "1" });
});

test("an edit of the source is never taken for a difference that came back", async () => {
  const source = (mode) => ({ "app/main.tf": `resource "acme_cache" "a" {\n  mode = "${mode}"\n}\n` });
  const module = moduleOf({ "acme_cache.a": { mode: { constant_value: "fast" } } });
  const plan = planText([quirk()], { module });
  const { cwd, first, commit } = repositoryWith(source("turbo"));
  commit({ ...source("fast"), "app/applied.json": plan, "app/plan.json": plan });
  writeFileSync(join(cwd, "history.json"), (await cli(cwd, "record", "app/applied.json", "app/plan.json")).stdout);
  const against = async (ref) =>
    (await withHistory(cwd, "--base-ref", ref)).changes.map((one) => [said(one), one.origin.kind]);
  expect(await against(first)).toEqual([["real/high", "edit"]]);
  expect(await against("HEAD")).toEqual([["spurious/low", "pending"]]);
});

test("an allowance covers the same changes with a history as without one", async () => {
  const files = {
    ".plansift.yml": "version: 1\nallow: { address: aws_db_instance.a, attributes: engine, reason: A test. }\n",
  };
  const plan = [database("a"), database("b")];
  const { root } = await recordedIn(plan, plan, { files });
  for (const { changes } of [await reportIn(root, "app/plan.json"), await withHistory(root)])
    expect(changes.map(({ blocking }) => blocking)).toEqual([false, true]);
});
