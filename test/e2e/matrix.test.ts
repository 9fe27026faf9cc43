import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { CREATE, UPDATE } from "../support/github.ts";
import { folderWith } from "../support/process.ts";
import { runWorkflow } from "./act.ts";
import {
  approvalLine,
  brokenRoot,
  databaseRoot,
  example,
  harmlessRoot,
  PASSWORD,
  pullRequestWith,
} from "./repository.ts";
import { terraformEnvironment } from "./terraform.ts";

const MATRIX = example("matrix.yml");

/** act cannot re-run one job as GitHub does. So here the legs succeed without doing anything, and their artifacts stay. */
function lastJobAgain() {
  const workflow = parse(readFileSync(MATRIX, "utf8"));
  workflow.jobs.plan.steps = [{ run: "true" }];
  return join(folderWith({ "again.yml": stringify(workflow) }), "again.yml");
}

test("two roots give one comment and one gate, which an approval opens and a lost report shuts", async () => {
  const github = await startGitHubWithPeople();
  const change = { ...databaseRoot("envs/prod"), ...harmlessRoot("envs/staging") };
  const pullRequest = await pullRequestWith(change, brokenRoot("envs/untouched"));
  const artifacts = folderWith();
  // The database exists only in the state, so there is nothing to refresh it from.
  const env = { ...terraformEnvironment({ random: "3.4.3", aws: "6.46.0" }), TF_CLI_ARGS_plan: "-refresh=false" };

  const blocked = await runWorkflow(github, MATRIX, { ...pullRequest, artifacts, env });
  const legs = { roots: "succeeded", "plan-1": "succeeded", "plan-2": "succeeded" };
  expect(blocked.jobs, blocked.log).toEqual({ ...legs, plansift: "failed" });
  expect(github.writes()).toEqual([CREATE]);
  const [comment] = github.comments;
  for (const text of ["prod", "aws_db_instance.orders", "staging", "terraform_data.note"]) {
    expect(comment.body).toContain(text);
  }
  const uploads = readdirSync(artifacts, { recursive: true }).filter((path) => path.includes("/"));
  expect(uploads.sort()).toEqual(["plansift-prod/report.json", "plansift-staging/report.json"]);
  const uploaded = uploads.map((path) => readFileSync(join(artifacts, path), "utf8"));
  expect([...uploaded, comment.body, blocked.log].join()).not.toContain(PASSWORD);

  github.addComment("writer", approvalLine(comment));
  const approved = await runWorkflow(github, lastJobAgain(), { ...pullRequest, artifacts });
  expect(approved.jobs, approved.log).toEqual({ ...legs, plansift: "succeeded" });
  expect(comment.body).toContain("writer");

  rmSync(join(artifacts, "plansift-staging"), { recursive: true });
  const lost = await runWorkflow(github, lastJobAgain(), { ...pullRequest, artifacts });
  expect(lost.jobs, lost.log).toEqual({ ...legs, plansift: "failed" });
  expect(lost.log).toMatch(/::error::.*staging/);
  expect(comment.body).not.toContain("terraform_data.note");
  expect(github.writes()).toEqual([CREATE, UPDATE, UPDATE]);
});

test("a shared module touches every root, and one that cannot be planned fails the gate without hiding the other", async () => {
  const github = await startGitHubWithPeople();
  const roots = { ...brokenRoot("envs/prod"), ...harmlessRoot("envs/staging") };
  const pullRequest = await pullRequestWith(harmlessRoot("modules/shared"), roots);

  const { jobs, log } = await runWorkflow(github, MATRIX, { ...pullRequest, env: terraformEnvironment({}) });
  // Once a leg has failed, act reports that for the others too.
  expect(jobs, log).toMatchObject({ "plan-1": "failed", plansift: "failed" });
  expect(github.comments).toHaveLength(1);
  for (const text of ["envs/prod/plan.json", "terraform_data.note"]) expect(github.comments[0].body).toContain(text);
});

test("a pull request that touches no root passes without a plan or a comment", async () => {
  const github = await startGitHubWithPeople();
  const pullRequest = await pullRequestWith({ "README.md": "Words.\n" }, brokenRoot("envs/prod"));

  const { jobs, log } = await runWorkflow(github, MATRIX, pullRequest);
  expect(jobs, log).toEqual({ roots: "succeeded", plansift: "succeeded" });
  expect(github.writes()).toEqual([]);
});
