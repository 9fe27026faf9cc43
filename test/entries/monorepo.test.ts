import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { actionStep } from "../support/action.ts";
import { cli } from "../support/entry.ts";
import { PR, REPO, startGitHub, TOKENS } from "../support/github.ts";
import { folderWith, freshBundles, recorded } from "../support/process.ts";

const step = actionStep();
const spawned = actionStep(freshBundles());

const RISKY = readFileSync("examples/plans/separator.json", "utf8");
const CALM = readFileSync(recorded("core-no-changes"), "utf8");
const ERRORED = JSON.stringify({ ...JSON.parse(CALM), errored: true });
const JSON_OUT = ["--format", "json"];

const save = async (input, name) =>
  (await cli(["-", "--plan-name", name, "--fail-on", "never", ...JSON_OUT], { input })).stdout;
const fileOf = (outputs, name) => readFileSync(outputs[name], "utf8");

test("matrix jobs that each write plan.json join into the report that one job would give", async () => {
  const github = await startGitHub();
  const root = folderWith({ ".git/HEAD": "", "envs/dev/plan.json": CALM, "envs/prod/plan.json": RISKY });
  const dev = await cli(["plan.json", ...JSON_OUT], { cwd: join(root, "envs/dev") });
  const prod = await step(github, {
    "plan-file": join(root, "envs/prod/plan.json"),
    "fail-on": "never",
    comment: "never",
  });
  const reports = folderWith({
    "dev/report.json": dev.stdout,
    "prod/report.json": fileOf(prod.outputs, "report-file"),
  });
  const joined = await step(github, {
    "plan-file": `${reports}/dev/report.json\r\n${reports}/p*/report.json\r\n`,
    "expected-plans": '[\r\n  "envs/dev",\r\n  "envs\\\\prod"\r\n]',
  });
  expect([dev.code, prod.code, joined.code]).toEqual([0, 0, 1]);

  const direct = await cli(["envs/*/plan.json", ...JSON_OUT], { cwd: root });
  const expected = JSON.parse(direct.stdout);
  // The path to paste is the one that its own job was given.
  expected.plans[0].file = "plan.json";
  expect(JSON.parse(fileOf(joined.outputs, "report-file")).plans).toEqual(expected.plans);
  const command = await cli(["*/report.json", ...JSON_OUT], { cwd: reports });
  expect([command.code, JSON.parse(command.stdout)]).toEqual([1, expected]);
  expect(github.comments).toMatchObject([{ body: expect.stringMatching(/envs\/dev\/plan.json[^]*envs\/prod/) }]);
});

test("a report that says it passes is gated afresh", async () => {
  const report = JSON.parse(await save(RISKY, "prod"));
  report.summary.risky = 0;
  for (const change of report.plans[0].changes) {
    Object.assign(change, { risky: false, allowed: { reason: "forged" }, approved: { by: "forged" } });
  }
  const file = join(folderWith({ "report.json": JSON.stringify(report) }), "report.json");
  const github = await startGitHub();
  const [action, command] = [await step(github, { "plan-file": file }), await cli([file, ...JSON_OUT])];
  expect([action.code, command.code, action.outputs["risky-count"]]).toEqual([1, 1, "1"]);
  expect(github.comments[0].body + command.stdout).not.toContain("forged");
});

test("each cause of exit 2 is in the report and the log, beside the plans that were read", async () => {
  const prod = await save(RISKY, "prod");
  const cwd = folderWith({
    "a.json": prod,
    "b.json": await save(CALM, "prod"),
    "cut.json": prod.slice(0, 500),
    "failed.json": await save(ERRORED, "failed"),
    "forged.json": prod.replace('"prod"', '"forged"').replace(/(?<="fingerprint": ")/, "x"),
    "unread.json": await save("", "unread"),
  });
  const causes = ["Two plans have this name", "cut off", "part-way", "fingerprint", "It is empty", "it is missing"];
  const github = await startGitHub();
  const action = await spawned(github, {
    "plan-file": `${cwd}/*.json`,
    "expected-plans": "prod\nqa",
    "fail-on": "never",
  });
  const command = await cli(["*.json", "--expected-plans", "prod,qa", "--fail-on", "never"], { cwd });
  expect([action.code, command.code, action.outputs.blocked]).toEqual([2, 2, "true"]);
  const annotations = action.log.match(/^::error::.*/gm).join();
  for (const text of [github.comments[0].body, command.stdout, annotations, command.stderr]) {
    for (const cause of causes) expect(text).toContain(cause);
  }
  for (const text of [github.comments[0].body, command.stdout]) expect(text).toContain("aws_db_instance.orders");
});

test.each([
  ["two plans with one name", () => Promise.all([save(CALM, "dev"), save(CALM, "dev")]), []],
  ["a missing plan", () => Promise.all([save(CALM, "dev")]), ["--expected-plans", "dev,prod"]],
  ["a saved plan that errored", () => Promise.all([save(ERRORED, "dev")]), ["--expected-plans", "none"]],
  ["a saved plan that was unreadable", () => Promise.all([save("{", "dev")]), []],
  ["a new name for a saved plan", () => Promise.all([save(CALM, "dev")]), ["--plan-name", "prod"]],
  ["a report of no plan", () => ['{ "version": 1, "plans": [] }'], []],
  ["an empty glob", () => [], []],
  ["an unset variable", () => [], ["--expected-plans", ""]],
])("%s is exit 2 on its own", async (_, reports, flags) => {
  const cwd = folderWith({ ...(await reports()) });
  const { code, stderr } = await cli(["*", "--fail-on", "never", ...flags], { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/^plansift: error: (?!.*unexpectedly).*\n$/);
});

test("a pull request that no longer touches a root passes only if it says so, and its comment follows", async () => {
  const github = await startGitHub();
  const nothing = { "plan-file": "reports/*/report.json\nplan.json" };
  expect((await step(github, { ...nothing, "expected-plans": "" })).code).toBe(2);
  expect(github.comments[0].body).toContain("Blocked");

  const { code, outputs } = await spawned(github, { ...nothing, "expected-plans": "[]" });
  expect({ code, ...outputs }).toMatchObject({ code: 0, blocked: "false", "has-changes": "false" });
  expect(github.comments).toMatchObject([{ body: expect.not.stringContaining("Blocked") }]);

  const none = ["--expected-plans", "none"];
  expect(await cli(["reports/*.json", outputs["report-file"], ...none])).toMatchObject({ code: 0, stderr: "" });
  expect((await cli(["-", ...none], { input: RISKY })).code).toBe(1);
});

test("a name is spelt one way, so that runners agree on the fingerprints", async () => {
  expect(await save(RISKY, ".\\envs\\prod\\")).toBe(await save(RISKY, "envs/prod"));
});

test.each([
  ["pull_request", true],
  ["workflow_run", false],
])("under %s, a saved snippet is published: %s", async (event, published) => {
  const report = JSON.parse(await save(RISKY, "prod"));
  for (const change of report.plans[0].changes) {
    change.remedies = [{ kind: "repair-state", summary: "Run this.", snippet: "paste-me\n::warning::x" }];
  }
  const file = join(folderWith({ "report.json": JSON.stringify(report) }), "report.json");
  const github = await startGitHub();
  const env = { GITHUB_EVENT_NAME: event };
  const { code, log, summary, outputs } = await step(github, { "plan-file": file, "pr-number": String(PR) }, { env });
  const command = await cli([file, "--comment", "--comment-key", "cli", "--repo", REPO, "--pr-number", String(PR)], {
    env: { ...env, GITHUB_TOKEN: TOKENS.workflow, GITHUB_API_URL: github.url },
  });
  expect([code, command.code, github.comments.length]).toEqual([1, 1, 2]);
  const files = [fileOf(outputs, "report-file"), fileOf(outputs, "markdown-file")];
  for (const text of [log, summary, ...files, command.stdout, ...github.comments.map(({ body }) => body)]) {
    expect([text.includes("paste-me"), text.includes("snippet is left out")]).toEqual([published, !published]);
    expect(text).not.toMatch(/^\s*::warning::x/m);
  }
});
