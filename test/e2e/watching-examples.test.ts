import { expect, test } from "vitest";
import { COMPARE, repositoryWith } from "../support/git.ts";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { commitBody } from "../support/github-data.ts";
import { NOT_FOUND, REPO } from "../support/github.ts";
import { githubIssueRoutes, IssueStore } from "../support/issues.ts";
import { bodyOf, sampleOf } from "../support/openapi.ts";
import { folderWith } from "../support/process.ts";
import { runWorkflow } from "./act.ts";
import { brokenRoot, example, harmlessRoot } from "./repository.ts";
import { terraformEnvironment } from "./terraform.ts";

const SCHEDULE = { event: "schedule", payload: { schedule: "17 6 * * *" } };
const EMPTY = "terraform {}\n";
const ok = (body) => ({ status: 200, body });

async function watched(name, files) {
  const [github, issues, repository] = [await startGitHubWithPeople(), new IssueStore(), repositoryWith(files)];
  Object.assign(github.routes, githubIssueRoutes(issues, github));
  github.hasIssue = issues.at;
  const env = terraformEnvironment({});
  const run = (options) => runWorkflow(github, example(name), { cwd: repository.cwd, env, ...options });
  return { github, issues, repository, run };
}

test("drift.yml: a change and a failed plan open one issue, which closes when both are gone", async () => {
  const { issues, repository, run } = await watched("drift.yml", {
    ...harmlessRoot("envs/prod"),
    ...brokenRoot("envs/dev"),
  });
  const opened = await run(SCHEDULE);
  expect(issues.all, opened.log).toMatchObject([{ isOpen: true }]);
  expect(issues.all[0].body).toMatch(/`dev` was not checked[^]*terraform_data\.note/);

  repository.commit({ "envs/dev/main.tf": null, "envs/prod/main.tf": EMPTY });
  const closed = await run(SCHEDULE);
  expect(closed.jobs, closed.log).toEqual({ roots: "succeeded", plan: "succeeded", issue: "succeeded" });
  expect(issues.all).toMatchObject([{ isOpen: false }]);
});

test("history.yml: the schedule takes the history of the last apply, unless its commit is not on main", async () => {
  const { github, repository, run } = await watched("history.yml", { "infra/main.tf": EMPTY });
  const [artifacts, sha] = [folderWith(), repository.commit(harmlessRoot("infra"))];
  const payload = { ref: "refs/heads/main", before: repository.first, after: sha };
  const applied = await run({ event: "push", payload, artifacts });
  expect(applied.jobs, applied.log).toEqual({ apply: "succeeded" });

  const last = { name: "Plan, apply and remember", head_sha: sha, head_repository: { full_name: REPO } };
  const commits = { base_commit: commitBody(sha), merge_base_commit: commitBody(sha) };
  const behindBy = (count) => ok({ ...sampleOf("commit-comparison"), ...commits, behind_by: count });
  async function scheduled(comparison) {
    Object.assign(github.routes, {
      "GET /repos/{owner}/{repo}/actions/runs": () =>
        ok({ total_count: 1, workflow_runs: [bodyOf("workflow-run", last)] }),
      "GET /repos/{owner}/{repo}/branches/{branch}": () =>
        ok({ ...sampleOf("branch-with-protection"), commit: commitBody(sha) }),
      [COMPARE]: () => comparison,
    });
    const { jobs, log } = await run({ ...SCHEDULE, artifacts });
    expect(jobs, log).toEqual({ plansift: "succeeded" });
    return log;
  }
  const MISSING = /\| .*history\.json/;
  expect(await scheduled(behindBy(0))).not.toMatch(MISSING);
  expect(await scheduled(behindBy(1))).toMatch(MISSING);
  // GitHub answers so for commits that share no history.
  expect(await scheduled(NOT_FOUND)).toMatch(MISSING);
});
