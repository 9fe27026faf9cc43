import { describe, expect, test } from "vitest";
import { actionStep, SHA } from "../support/action.ts";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { commentBody } from "../support/github-data.ts";
import { BOT, NOT_FOUND, PR, refusal, REPO } from "../support/github.ts";
import { bodyOf } from "../support/openapi.ts";

const action = actionStep();
const APPROVAL = "/plansift approve 0123456789abcdef planned";
const RUNS = "GET /repos/{owner}/{repo}/actions/runs";
const JOBS = "GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs";
const PERMISSION = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
const FAILED_JOBS = "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs";
const during = (from, to) => ({ started_at: `2026-01-01T00:0${from}:00Z`, completed_at: `2026-01-01T00:0${to}:00Z` });
const ok = (body) => ({ status: 200, body });

/** Each run is a failed one of the workflow "Plan", with one job named plansift, unless it says otherwise. */
async function githubWith(runs, config = undefined) {
  const github = Object.assign(await startGitHubWithPeople(), { did: [] });
  const usual = {
    workflow_id: 1,
    name: "Plan",
    path: "plan.yml",
    event: "pull_request",
    status: "completed",
    conclusion: "failure",
  };
  const does =
    (what, body = {}) =>
    (_, request) => {
      github.did.push(`${what} ${request.parameters.run_id ?? request.parameters.job_id ?? request.body.content}`);
      return { status: 201, body };
    };
  Object.assign(github.routes, {
    [RUNS]: (_, { parameters }) => {
      const own = parameters.head_sha === SHA ? runs : [];
      const listed = own.map(({ id, fields }) => bodyOf("workflow-run", { id, ...usual, ...fields }));
      for (const run of own) run.afterListing?.(run, github);
      return ok({ total_count: listed.length, workflow_runs: listed });
    },
    [JOBS]: (_, { parameters }) => {
      const { id, fields, jobs = { plansift: [] } } = runs.find((run) => run.id === Number(parameters.run_id));
      const listed = Object.entries(jobs).map(([name, job], index) => {
        const { steps = [], ...own } = Array.isArray(job) ? { steps: job } : job;
        const named = steps.map((step) => ({ name: step, status: "completed", conclusion: null, number: 1 }));
        const conclusion = { ...usual, ...fields }.conclusion ?? "neutral";
        return bodyOf("job", { id: id * 10 + index, name, steps: named, conclusion, ...during(1, 2), ...own });
      });
      return ok({ total_count: listed.length, jobs: listed });
    },
    "GET /repos/{owner}/{repo}/contents/{path}": () =>
      config ? ok(bodyOf("content-file", { content: btoa(config), encoding: "base64" })) : NOT_FOUND,
    [FAILED_JOBS]: does("failed jobs of"),
    "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun": does("run"),
    "POST /repos/{owner}/{repo}/actions/jobs/{job_id}/rerun": does("job"),
    "POST /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions": does("react", bodyOf("reaction", {})),
  });
  return github;
}

function comment(github, { author = "writer", body = APPROVAL, inputs = {}, ...fields } = {}) {
  const own = commentBody(github.url, REPO, { id: 1, prNumber: PR, author, body });
  const event = {
    action: "created",
    issue: { number: PR, pull_request: {} },
    comment: own,
    sender: own.user,
    ...fields,
  };
  const env = { GITHUB_EVENT_NAME: "issue_comment", PLANSIFT_GITHUB_TIMEOUT: "12" };
  return action(github, inputs, { event: JSON.stringify(event), env });
}

const replies = (github) => github.comments.map(({ body }) => body);
const PASSED = { conclusion: "success" };
const edited = (body, from = APPROVAL) => ({ action: "edited", body, changes: { body: { from } } });
const TESTS = { id: 9, fields: { workflow_id: 2, name: "Tests" }, jobs: { unit: [] } };

describe("an approval", () => {
  test("runs the gate's newest run again, and no other, and gets a reaction", async () => {
    const github = await githubWith([TESTS, { id: 5, fields: { event: "push" } }, { id: 4 }, { id: 3 }]);
    expect(await comment(github)).toMatchObject({ code: 0, outputs: { blocked: "" } });
    expect(github.did).toEqual(["failed jobs of 4", "react +1"]);
    expect(replies(github)).toEqual([]);
  });

  test.each([
    ["a step's name", { plan: ["Run example/plansift@v1"] }, {}, [1]],
    ["job-name", { "Gate (prod)": [] }, { "job-name": "gate" }, [1]],
    ["nothing, so that all that failed runs again", { plan: ["Check"] }, {}, [1, 9]],
  ])("finds the gate by %s", async (_, jobs, inputs, ids) => {
    const github = await githubWith([{ id: 1, jobs }, TESTS]);
    await comment(github, { inputs });
    expect(github.did).toEqual([...ids.map((id) => `failed jobs of ${id}`), "react +1"]);
  });

  test("leaves a gate that passed, and does not wait for other workflows", async () => {
    const running = { ...TESTS, fields: { ...TESTS.fields, status: "in_progress", conclusion: null } };
    const github = await githubWith([{ id: 1, fields: PASSED }, running]);
    expect((await comment(github)).log).toContain("No job has failed");
    expect(github.did).toEqual(["react +1"]);
  });

  test("waits for a run in progress", async () => {
    const afterListing = (run) => (run.fields = {});
    const github = await githubWith([{ id: 1, fields: { status: "in_progress", conclusion: null }, afterListing }]);
    await comment(github);
    expect(github.requests.filter((route) => route === RUNS)).toHaveLength(2);
    expect(github.did).toEqual(["failed jobs of 1", "react +1"]);
  });

  test("lists a run's jobs when it begins and ends, however long it waits", async () => {
    let listings = 0;
    const afterListing = (run) => ++listings === 3 && (run.fields = {});
    const github = await githubWith([{ id: 1, fields: { status: "waiting", conclusion: null }, afterListing }, TESTS]);
    await comment(github);
    expect([RUNS, JOBS].map((one) => github.requests.filter((route) => route === one).length)).toEqual([4, 3]);
  });

  test.each([
    ["the gate passed", { plansift: PASSED, apply: [] }, []],
    ["another gate failed", { "plansift (dev)": PASSED, "apply (dev)": [], "plansift (prod)": [] }, ["job 12"]],
    ["no job has the gate's name", { check: [], release: ["Run terraform apply"] }, ["job 10"]],
  ])("does not repeat an apply that failed, where %s", async (_, jobs, did) => {
    const github = await githubWith([{ id: 1, jobs }]);
    await comment(github);
    expect(github.did).toEqual([...did, "react +1"]);
  });

  test("tries again if another approval has just started the run", async () => {
    const github = await githubWith([{ id: 1 }]);
    github.fail(FAILED_JOBS, 403, { times: 1, message: "This workflow is already running" });
    expect((await comment(github)).code).toBe(0);
    expect(github.did).toEqual(["failed jobs of 1", "react +1"]);
  });

  test("leaves the old commit alone if a new one arrives meanwhile", async () => {
    const afterListing = (run, github) => github.pulls.set(PR, { headSha: "b".repeat(40) }) && (run.fields = {});
    const github = await githubWith([{ id: 1, fields: { status: "queued", conclusion: null }, afterListing }]);
    expect((await comment(github)).log).toContain("A new commit");
    expect(github.did).toEqual(["react +1"]);
  });

  const refusing = (message) => (github) => (github.routes[FAILED_JOBS] = () => refusal(403, message));
  test.each([
    ["`actions: write`", refusing("Resource not accessible by integration"), {}],
    ["too old", refusing("Unable to retry this workflow run because it was created over a month ago"), {}],
    ["GitHub refused", refusing("This workflow run cannot be retried"), {}],
    ["could not be checked", (github) => github.fail(PERMISSION, 500), {}],
    ["set `job-name`", () => undefined, { inputs: { "job-name": "other" } }],
    ["is closed", (github) => github.pulls.set(PR, { mergedAt: "2026-01-01T00:00:00Z" }), {}],
    ["own pull request", () => undefined, { author: "author" }],
  ])("that cannot take effect gets a reply: %s", async (words, arrange, options) => {
    const github = await githubWith([{ id: 1 }], "version: 1\napprovals:\n  self-approval: false\n");
    arrange(github);
    expect((await comment(github, options)).code).toBe(2);
    expect(replies(github)).toEqual([expect.stringContaining(words)]);
    expect(github.did).toEqual([]);
  });
});

describe("a withdrawal", () => {
  test.each([
    [{ action: "deleted" }, { plansift: [], deploy: [] }, ["job 10"]],
    [{ action: "edited", body: "No.", changes: { body: { from: APPROVAL } } }, undefined, ["job 10", "react +1"]],
    [{ action: "deleted" }, { "plansift (a)": [], "plansift (b)": [] }, ["run 1"]],
    [{ action: "deleted" }, { "plansift (a)": [], "plansift (b)": [], deploy: [] }, ["job 10", "job 11"]],
    [{ action: "deleted" }, { plansift: [], apply: { ...during(3, 3), conclusion: "skipped" } }, ["job 10"]],
    [{ ...edited(APPROVAL), sender: { login: "author" } }, undefined, ["job 10", "react +1"]],
    [edited(`> ${APPROVAL}`), undefined, ["job 10", "react +1"]],
  ])("runs the gate that passed again: %j", async (event, jobs, did) => {
    const github = await githubWith([{ id: 1, fields: PASSED, jobs }, TESTS]);
    expect((await comment(github, event)).code).toBe(0);
    expect(github.did).toEqual(did);
  });

  test("is not an edit that keeps the approval", async () => {
    const github = await githubWith([{ id: 1, fields: PASSED }]);
    await comment(github, edited(`${APPROVAL}, and copied`));
    expect(github.did).toEqual(["react +1"]);
  });

  test("takes effect although the access of its author cannot be checked", async () => {
    const github = await githubWith([{ id: 1, fields: PASSED }]);
    github.fail(PERMISSION, 500);
    await comment(github, { action: "deleted" });
    expect(github.did).toEqual(["job 10"]);
  });

  const LATER = { plansift: [], ship: during(3, 4) };
  test.each([
    ["a job that needs the gate", LATER, "jobs: { plansift: {}, ship: { needs: plansift } }", "ship"],
    ["a later job, if the workflow cannot be read", LATER, undefined, "ship"],
    ["a step of the gate's job", { plan: ["Run example/plansift@v1", "Apply"] }, undefined, "Apply"],
  ])("does not repeat %s, and says so", async (_, jobs, workflow, name) => {
    const github = await githubWith([{ id: 1, fields: PASSED, jobs }], workflow);
    expect((await comment(github, { action: "deleted" })).code).toBe(2);
    expect(github.did).toEqual([]);
    expect(replies(github)).toEqual([expect.stringContaining(`would run \`${name}\` again`)]);
  });

  test("runs the gate again if a later job needs only another", async () => {
    const workflow = "jobs: { plansift: {}, build: {}, ship: { needs: [build] } }";
    const github = await githubWith([{ id: 1, fields: PASSED, jobs: LATER }], workflow);
    await comment(github, { action: "deleted" });
    expect(github.did).toEqual(["job 10"]);
  });

  test("runs nothing on a guess", async () => {
    const github = await githubWith([{ id: 1, fields: PASSED, jobs: { deploy: [] } }]);
    await comment(github, { action: "deleted" });
    expect(github.did).toEqual([]);
    expect(replies(github)).toEqual([expect.stringContaining("job-name")]);
  });
});

test.each([
  ["a remark", { body: "Looks good." }],
  ["a quoted approval", { body: `> ${APPROVAL}` }],
  ["an update of plansift's own comment", edited("<!-- plansift:v1 -->", `<!-- plansift:v1 -->\n${APPROVAL}`)],
  ["a bot's comment", { author: BOT }],
  ["a comment on an issue", { issue: { number: PR } }],
])("%s ends at once, in success", async (_, options) => {
  const github = await githubWith([{ id: 1 }]);
  expect((await comment(github, options)).code).toBe(0);
  expect(github.requests).toEqual([]);
});

test.each([
  ["a reader's approval", { author: "reader" }],
  ["a reader's withdrawal", { author: "reader", action: "deleted" }],
  ["an approval in code", { body: `\`\`\`\n${APPROVAL}\n\`\`\`` }],
])("%s starts nothing, and gets no reply", async (_, options) => {
  const github = await githubWith([{ id: 1 }]);
  expect((await comment(github, options)).code).toBe(0);
  expect(github.writes()).toEqual([]);
});

test("a step that is meant to read a plan still fails without one", async () => {
  const github = await githubWith([{ id: 1 }]);
  const result = await comment(github, { inputs: { "plan-name": "prod" } });
  expect(result).toMatchObject({ code: 2, outputs: { blocked: "true" }, log: expect.stringContaining("plan-file") });
});
