import { describe, expect, test } from "vitest";
import { gatedSteps, HEAD } from "../support/gated.ts";
import { PULLS, PULLS_OF_COMMIT, REFS, startGitHubWithPeople } from "../support/github-approvals.ts";
import { PR, REPO, TOKENS } from "../support/github.ts";
import { freshBundles } from "../support/process.ts";

const { action, cli, prints } = gatedSteps();
const bundled = gatedSteps(freshBundles());
const sha = (digit) => String(digit).repeat(40);
const at = (hour) => `2026-03-01T${hour}:00:00Z`;
const queued = (number, builtOn) => `refs/heads/gh-readonly-queue/release/v1/pr-${number}-${sha(builtOn)}`;

const mergeGroup = ["merge_group", { merge_group: { head_ref: queued(3, 2), head_commit: { timestamp: at(12) } } }];
const push = (...ids) => ["push", { ref: "refs/heads/main", after: ids.at(-1), commits: ids.map((id) => ({ id })) }];

function workflowRun(fields) {
  const run = { event: "pull_request", head_sha: HEAD, head_branch: "change", pull_requests: [] };
  return ["workflow_run", { workflow_run: { ...run, head_repository: { full_name: "fork/infra" }, ...fields } }];
}

/** Pull requests 1 to 4 wait in this order, and the group under test ends with 3. */
async function withQueue() {
  const github = await startGitHubWithPeople();
  for (const number of [1, 2, 3, 4]) {
    github.pulls.set(number, { base: "release/v1" });
    github.refs[queued(number, number - 1)] = sha(number);
  }
  return github;
}

async function withPulls(pulls) {
  const github = await startGitHubWithPeople();
  for (const [number, pull] of Object.entries(pulls)) github.pulls.set(Number(number), pull);
  return github;
}

describe.each(Object.entries({ action, cli }))("the %s", (entry, step) => {
  test("merge_group takes the approvals of the whole group, and writes nothing", async () => {
    const github = await withQueue();
    const job = { event: mergeGroup, inputs: { "fail-on": "spurious" } };
    github.approve("writer", prints.pet, 3);
    github.approve("writer", prints.database, 4);
    expect(await step(github, job)).toMatchObject({ code: 1, notes: expect.stringContaining("`#3, #2, #1`") });
    github.approve("admin", prints.database, 1);
    expect(await step(github, job)).toMatchObject({ code: 0, notes: "" });
    expect(github.writes()).toEqual([]);
  });

  test("a finding's one code counts in the merge queue, and for the saved report", async () => {
    const github = await withQueue();
    const inputs = { "fail-on": "spurious" };
    const { report } = await step(github, { inputs });
    const [offered, ...others] = github.comments[0].body.match(/(?<=\/plansift approve )[\da-f ]+/g);
    expect([offered.length, others]).toEqual([16, []]);
    github.approve("admin", prints.pet, 3);
    github.approve("writer", offered, 3);
    const passed = { code: 0, approved: expect.arrayContaining([{ by: "admin" }, { by: "writer" }]) };
    expect(await step(github, { event: mergeGroup, inputs })).toMatchObject(passed);
    const files = { "saved.json": JSON.stringify(report) };
    expect(await step(github, { event: mergeGroup, inputs, files, plan: "saved.json" })).toMatchObject(passed);
  });

  test("push takes the approvals of the merged pull request, and writes nothing", async () => {
    const github = await withPulls({ 1: { mergedAt: at(12), mergeSha: sha(1) } });
    expect(await step(github, { event: push(sha(1)) })).toMatchObject({ code: 1, notes: expect.stringMatching("#1") });
    github.approve("writer", prints.database, 1);
    expect(await step(github, { event: push(sha(1)) })).toMatchObject({ code: 0, approved: [{ by: "writer" }] });
    expect(github.writes()).toEqual([]);
  });

  test("workflow_run finds a fork's pull request by its head, and comments there", async () => {
    const github = await withPulls({ 8: { owner: "fork", headSha: sha(8) }, 9: { owner: "fork" } });
    github.approve("writer", prints.database, 9);
    expect((await bundled[entry](github, { event: workflowRun() })).code).toBe(0);
    expect(github.comments.slice(1)).toMatchObject([{ prNumber: 9, body: expect.stringContaining(`sha=${HEAD}`) }]);
    expect(github.requests.filter((route) => route === PULLS)).toHaveLength(1);
  });

  test("schedule gates, and asks GitHub nothing", async () => {
    const github = await startGitHubWithPeople();
    github.approve("writer", prints.database);
    const { code, changes } = await step(github, { event: ["schedule", { schedule: "0 6 * * *" }] });
    expect({ code, changes: changes.length, requests: github.requests }).toEqual({ code: 1, changes: 2, requests: [] });
  });

  test("a fork's or Dependabot's read-only token still reads approvals", async () => {
    const github = await withPulls({ [PR]: { author: "dependabot[bot]" } });
    const job = {
      token: TOKENS.readOnly,
      files: { ".github/plansift.yml": "version: 1\napprovals: {self-approval: false}" },
    };
    expect((await step(github, job)).code).toBe(1);
    github.approve("writer", prints.database);
    expect(await step(github, job)).toMatchObject({ code: 0, log: expect.stringMatching(/warning.*not posted/) });
    expect(github.comments).toHaveLength(1);
  });
});

test("merge_group keeps the approvals of those that merged since it was formed, and of none before", async () => {
  const github = await withQueue();
  github.refs = { [queued(3, 2)]: sha(3) };
  github.pulls.set(1, { base: "release/v1", mergedAt: at(11), mergeSha: sha(1) });
  github.pulls.set(2, { base: "release/v1", mergedAt: at(13), mergeSha: sha(2) });
  github.pulls.set(4, { base: "release/v1", mergedAt: at(14), mergeSha: sha(4) });
  for (const number of [1, 4]) github.approve("writer", prints.database, number);
  expect((await action(github, { event: mergeGroup })).code).toBe(1);
  github.approve("writer", prints.database, 2);
  expect((await action(github, { event: mergeGroup })).code).toBe(0);
});

test("a queue that cannot be listed costs only the approvals of those ahead", async () => {
  const github = await withQueue();
  github.fail(REFS, 403);
  github.approve("writer", prints.database, 2);
  const blocked = await action(github, { event: mergeGroup });
  expect(blocked).toMatchObject({ code: 1, notes: expect.stringContaining("contents: read") });
  github.approve("writer", prints.database, 3);
  expect(await action(github, { event: mergeGroup })).toMatchObject({ code: 0, notes: "" });
});

test("a push of several pull requests takes the approvals of each", async () => {
  const merged = (digit) => ({ mergedAt: at(12), mergeSha: sha(digit) });
  const github = await withPulls({ 1: merged(1), 2: merged(2) });
  github.approve("writer", prints.database, 1);
  expect((await action(github, { event: push(sha(2)) })).code).toBe(1);
  expect((await action(github, { event: push(sha(1), sha(2)) })).code).toBe(0);
});

test("a push takes nothing from a pull request that is open, or was merged elsewhere", async () => {
  const github = await withPulls({ 1: { commits: [sha(1)] }, 2: { commits: [sha(1)], base: "dev", mergedAt: at(12) } });
  for (const number of [1, 2]) github.approve("writer", prints.database, number);
  const ended = await action(github, { event: push(sha(1)) });
  expect(ended).toMatchObject({ code: 1, notes: expect.stringContaining("No merged pull request") });
});

test.each([
  ["push", push(sha(1))],
  ["merge_group", mergeGroup],
])("%s comments on the pr-number that it is given, and takes its approvals", async (_, event) => {
  const github = await withQueue();
  github.approve("writer", prints.database);
  expect((await action(github, { event, inputs: { "pr-number": String(PR) } })).code).toBe(0);
  expect(github.comments.map(({ prNumber }) => prNumber)).toEqual([PR, PR]);
});

test.each([
  ["push", { head_branch: "main", head_sha: sha(5) }],
  ["merge_group", { head_branch: queued(3, 2).replace("refs/heads/", "") }],
])("workflow_run after %s is treated as that event", async (event, fields) => {
  const github = await withQueue();
  github.pulls.set(5, { mergedAt: at(12), mergeSha: sha(5) });
  github.approve("writer", prints.database, event === "push" ? 5 : 2);
  expect((await action(github, { event: workflowRun({ event, ...fields }) })).code).toBe(0);
  expect(github.writes()).toEqual([]);
});

test("workflow_run leaves alone a pull request that has moved on", async () => {
  const github = await withPulls({ 9: { owner: "fork", headSha: sha(9) } });
  const ended = await action(github, { event: workflowRun() });
  expect(ended).toMatchObject({ code: 1, summary: expect.stringContaining("aws_db_instance.orders") });
  expect(ended.notes).toContain("No open pull request");
  expect(github.writes()).toEqual([]);
});

test.each([
  [PULLS_OF_COMMIT, push(sha(1))],
  [PULLS, workflowRun()],
])("when %s is refused, what blocks stays blocked and what passes still passes", async (route, event) => {
  const github = await startGitHubWithPeople();
  github.fail(route, 403);
  expect(await action(github, { event })).toMatchObject({ code: 1, notes: expect.stringMatching("could not be read") });
  expect((await action(github, { event, inputs: { "fail-on": "never" } })).code).toBe(0);
});

test("the CLI ignores an event of another repository than its --repo", async () => {
  const github = await startGitHubWithPeople();
  const { code, log } = await cli(github, { flags: ["--comment", `--repo=${REPO}-live`] });
  expect({ code, requests: github.requests }).toEqual({ code: 2, requests: [] });
  expect(log).toContain("--pr-number");
});
