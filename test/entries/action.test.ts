import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { actionStep, METADATA, SHA } from "../support/action.ts";
import { pullRequestEvent } from "../support/github-data.ts";
import { CREATE, PR, REPO, startGitHub, TOKENS, UPDATE } from "../support/github.ts";
import { folderWith, freshBundles, recorded } from "../support/process.ts";

const step = actionStep();
const spawned = actionStep(freshBundles());
const EXAMPLE = "examples/plans/separator.json";

test("a risky plan fails the step, with every output, the summary and a comment", async () => {
  const github = await startGitHub();
  const { code, log, outputs, summary } = await spawned(github, { "plan-file": EXAMPLE, "plan-name": "prod" });
  expect(code).toBe(1);
  // Only a step that records gives a history.
  expect([...Object.keys(outputs), "history-file"].sort()).toEqual(Object.keys(METADATA.outputs).sort());
  expect(outputs).toMatchObject({
    blocked: "true",
    "has-changes": "true",
    "real-count": "0",
    "spurious-count": "2",
    "risky-count": "1",
    "comment-url": `${github.url}/${REPO}/pull/${PR}#issuecomment-1000`,
  });
  expect(JSON.parse(readFileSync(outputs["report-file"], "utf8")).plans).toMatchObject([{ name: "prod" }]);
  const markdown = readFileSync(outputs["markdown-file"], "utf8").trimEnd();
  expect(summary.trimEnd()).toBe(markdown);
  expect(github.comments).toMatchObject([{ body: `<!-- plansift:v1 key=default sha=${SHA} -->\n${markdown}` }]);
  expect(log).toMatch(/^::stop-commands::(.+)\n[^]*aws_db_instance\.orders[^]*\n::\1::\n::error::Blocked .*\.orders/);
});

test("a plan without changes passes and starts no comment", async () => {
  const github = await startGitHub();
  const { code, outputs } = await step(github, { "plan-file": recorded("core-no-changes") });
  expect(code).toBe(0);
  expect(outputs).toMatchObject({ blocked: "false", "has-changes": "false", "comment-url": "" });
  expect(github.writes()).toEqual([]);
});

test("a missing plan fails the step and replaces an all-clear", async () => {
  const github = await startGitHub();
  await step(github, { "plan-file": recorded("core-no-changes"), comment: "always" });
  const { code, log, outputs } = await spawned(github, { "plan-file": "gone.json", "fail-on": "never" });
  expect({ code, blocked: outputs.blocked }).toEqual({ code: 2, blocked: "true" });
  expect(log).toMatch(/^::error::.*gone\.json.*no such file/m);
  expect(github.writes()).toEqual([CREATE, UPDATE]);
  expect(github.comments[0].body).toContain("no such file");
});

test.each([
  ["no plan-file", {}, {}, /^::error::The plan file is missing.*plan-file/],
  ["a wrong input", { "plan-file": EXAMPLE, "fail-on": "nevr" }, {}, /^::error::The value of fail-on must be/],
  ["a broken event", { "plan-file": EXAMPLE }, { event: "hunter2" }, /^::error::.*event could not be read as JSON/],
])("%s is exit 2 and blocked", async (_, inputs, options, reason) => {
  const { code, log, outputs } = await step(await startGitHub(), inputs, options);
  expect({ code, blocked: outputs.blocked }).toEqual({ code: 2, blocked: "true" });
  expect(log).toMatch(reason);
  expect(log).not.toContain("hunter2");
});

test.each([
  ["a manual run", {}, { ref: "refs/heads/main", inputs: {} }],
  ["a comment on an issue", {}, { issue: { number: PR } }],
])("%s calls no API, and still gates", async (_, inputs, event) => {
  const github = await startGitHub();
  const { code, summary } = await step(github, { "plan-file": EXAMPLE, ...inputs }, { event: JSON.stringify(event) });
  expect({ code, requests: github.requests }).toEqual({ code: 1, requests: [] });
  expect(summary).toContain("aws_db_instance.orders");
});

test.each([
  ["pr-number", { "pr-number": String(PR) }, pullRequestEvent(PR + 1, SHA)],
  ["a comment on it", {}, { issue: { number: PR, pull_request: { url: "" } } }],
])("the pull request can come from %s", async (_, inputs, event) => {
  const github = await startGitHub();
  await step(github, { "plan-file": EXAMPLE, ...inputs }, { event: JSON.stringify(event) });
  expect(github.comments).toMatchObject([{ body: expect.stringContaining("sha=unknown -->") }]);
});

test.each([
  ["risky", 1],
  ["never", 0],
])("faults in publishing are warnings under fail-on: %s", async (failOn, expected) => {
  const inputs = { "plan-file": EXAMPLE, "fail-on": failOn, "github-token": TOKENS.readOnly };
  const gone = join(folderWith(), "gone");
  const env = { GITHUB_STEP_SUMMARY: gone, RUNNER_TEMP: gone };
  const { code, log, outputs } = await step(await startGitHub(), inputs, { env });
  expect({ code, blocked: outputs.blocked }).toEqual({ code: expected, blocked: String(expected === 1) });
  expect(log).toMatch(/::warning::.*RUNNER_TEMP.*\n::warning::.*STEP_SUMMARY.*\n::warning::.*pull-requests: write/);
});

test("a file's name cannot start a workflow command", async () => {
  const { log } = await step(await startGitHub(), { "plan-file": "##[warning]x\r::notice::y.json", comment: "never" });
  const obeyed = log.replace(/::stop-commands::(.+)\n[^]*\n::\1::\n/, "");
  expect(obeyed).toMatch(/^::error::.*y\.json.*\n$/);
  expect(obeyed).not.toContain("##[");
});
