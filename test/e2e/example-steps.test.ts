import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { REPO, startGitHub, TOKENS } from "../support/github.ts";
import { bodyOf } from "../support/openapi.ts";
import { folderWith, succeed } from "../support/process.ts";
import { pathWith } from "./lab.ts";
import { example } from "./repository.ts";

function runStep(workflow, name, options) {
  const { jobs } = parse(readFileSync(example(workflow), "utf8"));
  const step = Object.values(jobs)
    .flatMap(({ steps }) => steps)
    .find((one) => one.name === name);
  return succeed("bash", ["-e", "-c", step.run], options);
}

test.each(["apply.yml", "apply-reviewed.yml"])("%s waits for its earlier runs, and no others", async (workflow) => {
  const github = await startGitHub();
  const earlier = ["queued", "in_progress", "completed"];
  github.routes["GET /repos/{owner}/{repo}/actions/runs"] = () => {
    const runs = [
      { name: "Apply", run_number: 1, status: earlier.shift() },
      { name: "Apply", run_number: 2, status: "in_progress" },
      { name: "Apply", run_number: 3, status: "in_progress" },
      { name: "Tests", run_number: 1, status: "in_progress" },
    ];
    return { status: 200, body: { total_count: 4, workflow_runs: runs.map((run) => bodyOf("workflow-run", run)) } };
  };
  const bin = folderWith({ sleep: "#!/bin/sh\n" });
  chmodSync(join(bin, "sleep"), 0o755);
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    TOKEN: TOKENS.workflow,
    GITHUB_API_URL: github.url,
    GITHUB_REPOSITORY: REPO,
    GITHUB_REF_NAME: "main",
    GITHUB_WORKFLOW: "Apply",
    GITHUB_RUN_NUMBER: "2",
  };
  await runStep(workflow, "Wait for earlier merges", { env });
  expect(github.requests).toHaveLength(3);
});

test("terragrunt.yml expects a plan for each unit of a stack, and none for the stack", async () => {
  const root = folderWith({
    "units/db/terragrunt.hcl": "",
    "units/db/main.tf": "",
    "live/solo/terragrunt.hcl": "",
    "live/solo/main.tf": "",
    "live/prod/terragrunt.stack.hcl": 'unit "db" {\n  source = "../../units/db"\n  path = "db"\n}\n',
  });
  const env = { PATH: pathWith("terragrunt", "tofu"), HOME: root, GITHUB_OUTPUT: join(root, "output") };
  await runStep("terragrunt.yml", "List the plans to expect", { cwd: join(root, "live"), env });
  expect(JSON.parse(readFileSync(env.GITHUB_OUTPUT, "utf8").replace("plans=", "")).sort()).toEqual([
    "plans/live/prod/.terragrunt-stack/db/tfplan.json",
    "plans/live/solo/tfplan.json",
  ]);
});
