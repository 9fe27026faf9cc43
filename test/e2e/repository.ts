import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { pullRequestEvent } from "../support/github-data.ts";
import { PR } from "../support/github.ts";
import { folderWith, recorded, ROOT, succeed } from "../support/process.ts";

export const CASE = "classic-pet-separator-db";
export const PASSWORD = "corpus-db-pw-Zq81xVt4";

export const example = (name) => join(ROOT, "examples/workflows", name);

const fromCase = (file) => readFileSync(recorded(CASE, file), "utf8");

/** A root whose state has a pet with a null separator, and a database that is named after it. */
export const databaseRoot = (folder) => ({
  [`${folder}/main.tf`]: fromCase("main.tf"),
  [`${folder}/versions.tf`]: fromCase("versions.tf"),
  [`${folder}/terraform.tfstate`]: fromCase("prior.tfstate"),
});

/** The same pet alone, which the config file calls stateful. Unlike the database, it can be applied with no cloud. */
export function petRoot(folder) {
  const state = JSON.parse(fromCase("prior.tfstate"));
  const resources = state.resources.filter(({ type }) => type === "random_pet");
  return {
    ".github/plansift.yml": "version: 1\nstateful:\n  - type: random_pet\n",
    [`${folder}/main.tf`]: 'resource "random_pet" "db_user" {\n  separator = ""\n}\n',
    [`${folder}/terraform.tfstate`]: JSON.stringify({ ...state, resources, outputs: {} }),
  };
}

export const harmlessRoot = (folder) => ({ [`${folder}/main.tf`]: 'resource "terraform_data" "note" {}\n' });

export const brokenRoot = (folder) => ({ [`${folder}/main.tf`]: "resource {\n" });

/** A git checkout with `base` on main and `change` on top, and the event of that pull request. */
export async function pullRequestWith(change, base = {}) {
  const cwd = folderWith(base);
  const author = ["-c", "user.name=writer", "-c", "user.email=writer@example.com"];
  const git = (...args) => succeed("git", [...author, ...args], { cwd });
  async function commit() {
    await git("add", "--all");
    await git("commit", "--allow-empty", "--message", "Change");
    return (await git("rev-parse", "HEAD")).trim();
  }
  await git("init", "--initial-branch", "main");
  const baseSha = await commit();
  for (const [name, text] of Object.entries(change)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const sha = await commit();
  const payload = pullRequestEvent(PR, sha);
  payload.pull_request.base.sha = baseSha;
  return { cwd, payload, sha };
}

/** The one line that the comment offers to paste. */
export function approvalLine({ body }) {
  const lines = body.match(/\/plansift approve( [\da-f]{16})+/g);
  expect(lines).toHaveLength(1);
  return lines[0];
}
