import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { commit, PLANS } from "../support/commenter.ts";
import { cli, runEntry } from "../support/entry.ts";
import { FORGES, type ForgeDouble } from "../support/forge.ts";
import { start as startGitHub } from "../support/forges/github.ts";
import { repositoryWith } from "../support/git.ts";
import { pullRequestEvent } from "../support/github-data.ts";
import { PR, REPO } from "../support/github.ts";
import { constant, moduleOf, planText, spuriousPet, update } from "../support/plan.ts";
import { folderWith } from "../support/process.ts";
import { inputVariables, runnerFor } from "../support/runner.ts";

const queue = (name, from, to) =>
  update(`aws_sqs_queue.${name}`, { name, delay_seconds: from }, { name, delay_seconds: to });
const [MAIL, JOBS] = [queue("mail", 1, 2), queue("jobs", 1, 2)];
const REAL = planText([MAIL]);
const CLEAR = planText([]);
const RISKY = readFileSync(PLANS.blocked, "utf8");

async function run(forge: ForgeDouble, plan, options = {}) {
  const { flags = [], files = {}, branch = "main", head = commit("a"), cwd = undefined } = options;
  const { args, env } = forge.branchJob(branch, head);
  const { code, stdout, stderr } = await cli(["plan.json", "--issue", ...args, ...flags], {
    cwd: cwd ?? folderWith({ "plan.json": plan, ...files }),
    env: { ...env, PLANSIFT_GITHUB_TIMEOUT: "90" },
  });
  expect(stdout + stderr).not.toContain(forge.token);
  return { code, warnings: stderr.match(/^plansift: warning.*/gm)?.join("\n") ?? "" };
}

describe.each(FORGES)("the issue on $name", ({ start }) => {
  test("opens, is left alone, tells of news once, and closes", async () => {
    const forge = await start();
    const writesOf = async (plan, options = {}) => {
      expect(await run(forge, plan, options)).toEqual({ code: 0, warnings: "" });
      return forge.issues.writes.splice(0);
    };
    expect(await writesOf(REAL)).toEqual(["create"]);
    expect(await writesOf(REAL, { head: commit("b") })).toEqual([]);
    expect(await writesOf(planText([queue("mail", 5, 2)]))).toEqual(["update"]);
    expect(await writesOf(planText([MAIL, JOBS]))).toEqual(["update", "comment"]);
    expect(forge.issues.all[0].comments).toEqual([expect.stringMatching(/about `aws_sqs_queue.jobs`\./)]);
    expect(await writesOf(REAL)).toEqual(["update"]);
    expect(await writesOf(planText([spuriousPet()]))).toEqual(["close", "comment"]);
    expect(await writesOf(REAL)).toEqual(["create"]);
    expect(forge.issues.all).toMatchObject([{ isOpen: false }, { isOpen: true }]);
  });

  test("does not open for noise, or for what is allowed", async () => {
    const forge = await start();
    const files = {
      ".plansift.yml":
        "version: 1\nallow:\n  - address: aws_sqs_queue.mail\n    attributes: [delay_seconds]\n    reason: It is tuned by hand.\n",
    };
    expect(await run(forge, planText([spuriousPet(), MAIL]), { files })).toEqual({ code: 0, warnings: "" });
    expect(forge.issues.writes).toEqual([]);
  });

  test("opens for a risky change, and says nothing of a gate", async () => {
    const forge = await start();
    expect(await run(forge, RISKY)).toEqual({ code: 1, warnings: "" });
    expect(forge.issues.all[0].body).toContain("`aws_db_instance.orders` would be replaced");
    expect(forge.issues.all[0].body).not.toMatch(/pull request|approv|blocked|this check/i);
  });

  test("never closes on a plan that is targeted, missing or failed, and tells of no old finding again", async () => {
    const forge = await start();
    await run(forge, REAL);
    await run(forge, planText([], { complete: false }));
    // OpenTofu does not say that a plan was targeted.
    const resources = [{ address: "acme_lb.a", mode: "managed", type: "acme_lb", name: "a", values: { id: "a" } }];
    const prior = { values: { root_module: { resources } } };
    expect((await run(forge, planText([], { complete: undefined, prior_state: prior }))).code).toBe(0);
    await run(forge, CLEAR, { flags: ["--plan-name", "another"] });
    expect(forge.issues.writes).toEqual(["create"]);
    expect((await run(forge, CLEAR, { flags: ["--expected-plans", "plan.json,prod"] })).code).toBe(2);
    expect((await run(forge, planText([], { errored: true }))).code).toBe(2);
    await run(forge, REAL);
    expect(forge.issues.all).toMatchObject([
      { isOpen: true, comments: [expect.stringContaining("`prod`"), expect.stringContaining("`plan.json`")] },
    ]);
  });

  test("is found past other people's copies and other keys, and loses its twin", async () => {
    const forge = await start();
    const marked = (key) => `<!-- plansift:v1 key=${key} text=0 -->\nold`;
    for (let i = 0; i < 101; i++) forge.issues.add("reader", marked("default"));
    for (const key of ["default-2", "default", "default"]) forge.issues.add(forge.bot, marked(key));
    await run(forge, REAL);
    expect(forge.issues.writes).toEqual(["update", "comment", "close"]);
    expect(forge.issues.all.slice(-3)).toMatchObject([
      { isOpen: true, body: marked("default-2") },
      { isOpen: true, body: expect.stringContaining("aws_sqs_queue.mail") },
      { isOpen: false },
    ]);
  });

  test("is not kept on another branch, or for a pull request", async () => {
    const forge = await start();
    expect(await run(forge, REAL, { branch: "change" })).toEqual({ code: 0, warnings: "" });
    expect(await run(forge, REAL, { flags: ["--pr-number", "7"] })).toEqual({ code: 0, warnings: "" });
    expect(forge.issues.writes).toEqual([]);
  });

  test("names the permission when it is refused, and the exit code stands", async () => {
    const forge = await start();
    forge.issues.faults = [403, 403];
    const warnings = expect.stringMatching(/issues: write|api scope|write:issue/);
    expect(await run(forge, REAL)).toEqual({ code: 0, warnings });
    expect(await run(forge, RISKY)).toEqual({ code: 1, warnings });
  });

  test("is opened once although the answer is lost", async () => {
    const forge = await start();
    forge.issues.faults = [503];
    expect(await run(forge, REAL)).toEqual({ code: 0, warnings: "" });
    expect(forge.issues.writes).toEqual(["create"]);
  });

  test("sets drift apart from what was merged, and is the same after a later commit", async () => {
    const forge = await start();
    const names = ["mail", "jobs"];
    const source = names.map((name) => `resource "aws_sqs_queue" "${name}" {\n  delay_seconds = 2\n}\n`).join("");
    const module = moduleOf(
      Object.fromEntries(names.map((name) => [`aws_sqs_queue.${name}`, { delay_seconds: constant(2) }])),
    );
    const repository = repositoryWith({ "main.tf": source });
    repository.write({ "plan.json": planText([MAIL, JOBS], { module, resource_drift: [queue("mail", 2, 1)] }) });
    const { cwd, first } = repository;
    for (const head of [first, repository.commit()]) await run(forge, "", { cwd, head, flags: ["--base-ref", head] });
    expect(forge.issues.writes).toEqual(["create"]);
    const [{ body }] = forge.issues.all;
    expect(body).toMatch(/Drift\s+```diff\n! aws_sqs_queue\.mail/);
    expect(body).toMatch(/Merged, but not applied\s+```diff\n! aws_sqs_queue\.jobs/);
    expect(body).not.toMatch(/pull request|base/);
  });
});

test.each([
  ["refs/heads/main", ["create"]],
  ["refs/pull/7/head", []],
])("on Woodpecker, which calls a pull request's target its branch, a run for %s writes %j", async (ref, writes) => {
  const forge = await startGitHub();
  const { args } = forge.branchJob("main", commit("a"));
  const env = { GITHUB_TOKEN: forge.token, CI_COMMIT_BRANCH: "main", CI_COMMIT_REF: ref };
  await cli(["plan.json", "--issue", ...args], { cwd: folderWith({ "plan.json": REAL }), env });
  expect(forge.issues.writes).toEqual(writes);
});

const ON_MAIN = { repository: { default_branch: "main" } };
const followed = { event: "push", head_sha: commit("a"), head_repository: { full_name: REPO } };

test.each([
  ["schedule", { schedule: "17 6 * * *" }, 1],
  ["workflow_dispatch", ON_MAIN, 1],
  ["workflow_dispatch", { repository: { default_branch: "trunk" } }, 0],
  ["pull_request_target", { ...ON_MAIN, ...pullRequestEvent(PR, commit("a")) }, 0],
  ["workflow_run", { ...ON_MAIN, workflow_run: { ...followed, head_branch: "change" } }, 0],
])("the action under %s, with the ref of main and the event %j, opens %i", async (name, event, count) => {
  const forge = await startGitHub();
  const [, apiUrl] = forge.branchJob("main", commit("a")).args;
  const inputs = inputVariables({ "plan-file": "plan.json", "github-token": forge.token, issue: "true" });
  const job = { GITHUB_API_URL: apiUrl, GITHUB_EVENT_NAME: name, GITHUB_REF: "refs/heads/main" };
  const env = { ...inputs, ...runnerFor(JSON.stringify(event)).env, ...job };
  const { code, stdout } = await runEntry("action", [], { cwd: folderWith({ "plan.json": REAL }), env });
  expect(code, stdout).toBe(0);
  expect(forge.issues.all).toHaveLength(count);
  expect(stdout).toContain(count > 0 ? "Opened the issue" : "not on the default branch");
});
