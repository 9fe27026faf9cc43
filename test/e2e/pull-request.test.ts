import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pullRequestEvent } from "../support/github-data.ts";
import { BOT, CREATE, PR, REPO, startGitHub, UPDATE } from "../support/github.ts";
import { folderWith, recorded, ROOT, succeed } from "../support/process.ts";
import { runWorkflow } from "./act.ts";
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

function check(github, planJson, sha) {
  const cwd = folderWith({ "infra/plan.json": planJson });
  return runWorkflow(github, join(ROOT, "test/e2e/workflow.yml"), { cwd, payload: pullRequestEvent(PR, sha) });
}

test("a spurious database replacement fails the step with a comment, and the fix updates it and passes", async () => {
  const github = await startGitHub();
  const terraform = await initialisedRoot();
  const url = `${github.url}/${REPO}/pull/${PR}#issuecomment-1000`;

  const blocked = await check(github, await plan(terraform), "a".repeat(40));
  expect(blocked.log).toContain(`outcome=failure blocked=true risky=1 url=${url}`);
  expect(blocked.code).toBe(1);
  expect(github.comments).toMatchObject([{ id: 1000, author: BOT }]);
  const warning = github.comments[0].body;
  for (const text of [`sha=${"a".repeat(40)} -->`, "aws_db_instance.orders", "random_pet.db_user", "separator"]) {
    expect(warning).toContain(text);
  }
  expect(warning + blocked.log).not.toContain(PASSWORD);

  await repairState(terraform);

  const passed = await check(github, await plan(terraform), "b".repeat(40));
  expect(passed.log).toContain(`outcome=success blocked=false risky=0 url=${url}`);
  expect(passed.code).toBe(0);
  expect(github.writes()).toEqual([CREATE, UPDATE]);
  expect(github.comments).toMatchObject([{ id: 1000, body: expect.stringContaining(`sha=${"b".repeat(40)} -->`) }]);
  expect(github.comments[0].body).not.toContain("random_pet.db_user");
});
