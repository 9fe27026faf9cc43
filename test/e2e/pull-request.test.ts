import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pullRequestEvent } from "../support/github-data.ts";
import { BOT, CREATE, PR, REPO, startGitHub, TOKENS, UPDATE } from "../support/github.ts";
import { execute, folderWith, recorded, ROOT, succeed } from "../support/process.ts";
import { pathWith } from "./lab.ts";
import { terraformEnvironment } from "./terraform.ts";

const CASE = "classic-pet-separator-db";
const PASSWORD = "corpus-db-pw-Zq81xVt4";

/** A root whose state has a pet with a null separator, and a database that is named after it. */
async function initialisedRoot() {
  const cwd = folderWith();
  for (const file of ["main.tf", "versions.tf"]) cpSync(recorded(CASE, file), join(cwd, file));
  cpSync(recorded(CASE, "prior.tfstate"), join(cwd, "terraform.tfstate"));
  const env = { PATH: pathWith("tf115"), HOME: cwd, ...terraformEnvironment({ random: "3.4.3", aws: "6.46.0" }) };
  const terraform = (args, input = undefined) => succeed("terraform", args, { cwd, env, input });
  await terraform(["init"]);
  return terraform;
}

async function plan(terraform) {
  // The database exists only in the state, so there is nothing to refresh it from.
  await terraform(["plan", "-refresh=false", "-out=tfplan"]);
  return terraform(["show", "-json", "tfplan"]);
}

async function repairState(terraform) {
  const state = JSON.parse(await terraform(["state", "pull"]));
  state.resources.find(({ type }) => type === "random_pet").instances[0].attributes.separator = "";
  await terraform(["state", "push", "-"], JSON.stringify({ ...state, serial: state.serial + 1 }));
}

/** Runs the workflow for one commit, in a checkout that has no node_modules. */
async function runWorkflow(github, planJson, sha) {
  const home = folderWith({ "event.json": JSON.stringify(pullRequestEvent(PR, sha)) });
  const cwd = folderWith();
  for (const path of ["action.yml", "package.json", "dist"])
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  mkdirSync(join(cwd, "infra"));
  writeFileSync(join(cwd, "infra/plan.json"), planJson);
  const args = [
    ["pull_request", "--workflows", join(ROOT, "test/e2e/workflow.yml"), "--eventpath", join(home, "event.json")],
    ["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"],
    ["--no-cache-server", "--action-offline-mode", "--secret", `GITHUB_TOKEN=${TOKENS.workflow}`],
    ["--env", `GITHUB_API_URL=${github.url}`, "--env", `GITHUB_REPOSITORY=${REPO}`],
  ].flat();
  const env = {
    // act runs an action with the node on its PATH, whatever action.yml asks for.
    PATH: pathWith("act", "node24"),
    HOME: home,
    ACT_DISABLE_VERSION_CHECK: "1",
    DOCKER_HOST: `unix://${home}/no-docker.sock`,
  };
  const { code, stdout, stderr } = await execute("act", args, { cwd, env });
  return { code, log: stdout + stderr };
}

test("a spurious database replacement fails the step with a comment, and the fix updates it and passes", async () => {
  const github = await startGitHub();
  const terraform = await initialisedRoot();
  const url = `${github.url}/${REPO}/pull/${PR}#issuecomment-1000`;

  const blocked = await runWorkflow(github, await plan(terraform), "a".repeat(40));
  expect(blocked.log).toContain(`outcome=failure blocked=true risky=1 url=${url}`);
  expect(blocked.code).toBe(1);
  expect(github.comments).toMatchObject([{ id: 1000, author: BOT }]);
  const warning = github.comments[0].body;
  for (const text of [`sha=${"a".repeat(40)} -->`, "aws_db_instance.orders", "random_pet.db_user", "separator"]) {
    expect(warning).toContain(text);
  }
  expect(warning + blocked.log).not.toContain(PASSWORD);

  await repairState(terraform);

  const passed = await runWorkflow(github, await plan(terraform), "b".repeat(40));
  expect(passed.log).toContain(`outcome=success blocked=false risky=0 url=${url}`);
  expect(passed.code).toBe(0);
  expect(github.writes()).toEqual([CREATE, UPDATE]);
  expect(github.comments).toMatchObject([{ id: 1000, body: expect.stringContaining(`sha=${"b".repeat(40)} -->`) }]);
  expect(github.comments[0].body).not.toContain("random_pet.db_user");
});
