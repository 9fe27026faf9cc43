import { expect, test } from "vitest";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { CREATE, PR, TOKENS, UPDATE } from "../support/github.ts";
import { bodyOf } from "../support/openapi.ts";
import { folderWith } from "../support/process.ts";
import { runWorkflow } from "./act.ts";
import { approvalLine, brokenRoot, example, harmlessRoot, petRoot, pullRequestWith } from "./repository.ts";
import { terraformEnvironment } from "./terraform.ts";

const RUNS = "GET /repos/{owner}/{repo}/actions/runs";
const STATUS = "POST /repos/{owner}/{repo}/statuses/{sha}";

function run(github, name, options) {
  return runWorkflow(github, example(name), { env: terraformEnvironment({ random: "3.4.3" }), ...options });
}

test("single-root.yml: a plan that fails replaces the earlier all-clear", async () => {
  const github = await startGitHubWithPeople();
  github.routes["GET /repos/{owner}/{repo}/pulls/{pull_number}/comments"] = () => ({ status: 200, body: [] });

  const passed = await run(github, "single-root.yml", await pullRequestWith(harmlessRoot("infra")));
  expect(passed.jobs, passed.log).toEqual({ plansift: "succeeded" });
  expect(github.comments[0].body).toContain("terraform_data.note");

  const broken = await pullRequestWith(brokenRoot("infra"));
  github.pulls.set(PR, { headSha: broken.sha, commits: [broken.sha] });
  const failed = await run(github, "single-root.yml", broken);
  expect(failed.jobs, failed.log).toEqual({ plansift: "failed" });
  expect(github.writes()).toEqual([CREATE, UPDATE]);
  expect(github.comments[0].body).toContain("not checked");
});

test("apply.yml: after the merge, the plan is applied only with the pull request's approval", async () => {
  const github = await startGitHubWithPeople();
  const { cwd, payload, sha } = await pullRequestWith(petRoot("infra"));

  const review = await run(github, "apply.yml", { cwd, payload });
  expect(review.jobs, review.log).toEqual({ plansift: "failed" });

  github.pulls.set(PR, { mergeSha: sha, mergedAt: "2026-01-03T00:00:00Z" });
  const runs = [bodyOf("workflow-run", { name: "Plan and apply", run_number: 0, status: "completed" })];
  github.routes[RUNS] = () => ({ status: 200, body: { total_count: 1, workflow_runs: runs } });
  const push = { cwd, event: "push", payload: { ref: "refs/heads/main", after: sha } };
  const stopped = await run(github, "apply.yml", push);
  expect(stopped.jobs, stopped.log).toEqual({ apply: "failed" });
  expect(stopped.log).not.toContain("Destroying...");

  github.addComment("writer", approvalLine(github.comments[0]));
  const applied = await run(github, "apply.yml", push);
  expect(applied.jobs, applied.log).toEqual({ apply: "succeeded" });
  expect(applied.log).toContain("Apply complete! Resources: 1 added, 0 changed, 1 destroyed.");
});

test("required-check.yml: the check fails after a failed plan, and the merge queue keeps an approval", async () => {
  const github = await startGitHubWithPeople();

  const failed = await run(github, "required-check.yml", await pullRequestWith(brokenRoot("infra")));
  expect(failed.jobs, failed.log).toEqual({ plan: "failed", plansift: "failed" });

  const { cwd, payload, sha } = await pullRequestWith(petRoot("infra"));
  const head_ref = `refs/heads/gh-readonly-queue/main/pr-${PR}-${payload.pull_request.base.sha}`;
  const queue = { cwd, event: "merge_group", payload: { merge_group: { head_ref, head_sha: sha } } };
  const blocked = await run(github, "required-check.yml", queue);
  expect(blocked.jobs, blocked.log).toEqual({ plan: "succeeded", plansift: "failed" });

  github.addComment("writer", /\/plansift approve [\da-f]{16}/.exec(blocked.log)[0]);
  const approved = await run(github, "required-check.yml", queue);
  expect(approved.jobs, approved.log).toEqual({ plan: "succeeded", plansift: "succeeded" });
});

test("fork-plan.yml and fork-comment.yml: a fork gets a comment, and a status on its commit", async () => {
  const github = await startGitHubWithPeople();
  const statuses = [];
  github.routes[STATUS] = (_, { parameters, body }) => {
    statuses.push(`${parameters.sha} ${body.context} ${body.state}`);
    return { status: 201, body: bodyOf("status", {}) };
  };
  const { cwd, payload, sha } = await pullRequestWith(petRoot("infra"));
  github.pulls.set(PR, { owner: "outsider", branch: "change", headSha: sha });
  const artifacts = folderWith();
  const head = { head_sha: sha, head_branch: "change", head_repository: { full_name: "outsider/infra" } };
  const completed = (conclusion, uploads = artifacts) =>
    run(github, "fork-comment.yml", {
      cwd: folderWith(),
      artifacts: uploads,
      event: "workflow_run",
      payload: { workflow_run: { id: 1, event: "pull_request", conclusion, pull_requests: [], ...head } },
    });

  const planned = await run(github, "fork-plan.yml", { cwd, payload, artifacts, token: TOKENS.readOnly });
  expect(planned.jobs, planned.log).toEqual({ plan: "succeeded" });
  expect(github.requests).toEqual([]);

  await completed("success");
  expect(github.comments[0].body).toContain("random_pet.db_user");
  github.addComment("writer", approvalLine(github.comments[0]));
  await completed("success");
  await completed("failure");
  await completed("success", folderWith());
  expect(statuses).toEqual(["failure", "success", "failure", "failure"].map((state) => `${sha} plansift ${state}`));
});

test("upgrade.yml: a bot's pull request passes only if it adds nothing to the base's plan", async () => {
  const github = await startGitHubWithPeople();
  const jobsFor = async (change) => {
    const { cwd, payload } = await pullRequestWith(change, harmlessRoot("infra"));
    payload.pull_request.user = { login: "renovate[bot]" };
    return (await run(github, "upgrade.yml", { cwd, payload })).jobs;
  };
  expect(await jobsFor({ "infra/notes.tf": "# Nothing\n" })).toEqual({ upgrade: "succeeded" });
  expect(await jobsFor({ "infra/more.tf": 'resource "terraform_data" "more" {}\n' })).toEqual({ upgrade: "failed" });
  expect(github.comments[0].body).toContain("1 change differs from the baseline");
});
