import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { actionStep, SHA } from "../support/action.ts";
import { COMPARE, repositoryWith } from "../support/git.ts";
import { commitBody, pullRequestEvent } from "../support/github-data.ts";
import { PR, startGitHub } from "../support/github.ts";
import { bodyOf, sampleOf } from "../support/openapi.ts";
import { ROOT } from "../support/process.ts";

const action = actionStep();
const FILES = ["main.tf", "versions.tf", "separator.json"].map((name) => `examples/plans/${name}`);
const PULL = pullRequestEvent(PR, SHA);
PULL.pull_request.base = { ref: "main", sha: "b".repeat(40) };
const PUSH = { ref: "refs/heads/main", after: SHA };

async function githubThatChanged(filename) {
  const github = await startGitHub();
  const commits = { base_commit: commitBody(SHA), merge_base_commit: commitBody(SHA) };
  const files = [bodyOf("diff-entry", { filename })];
  github.routes[COMPARE] = () => ({ status: 200, body: { ...sampleOf("commit-comparison"), ...commits, files } });
  return github;
}

function attempt(github, number, event = PULL) {
  const { cwd } = repositoryWith(Object.fromEntries(FILES.map((name) => [name, readFileSync(join(ROOT, name))])));
  const env = { GITHUB_RUN_ATTEMPT: number, GITHUB_SHA: SHA };
  return action(
    github,
    { "plan-file": join(cwd, FILES[2]), "base-ref": "HEAD" },
    { event: JSON.stringify(event), env },
  );
}

test.each([
  ["a pull request", PULL, "Update the pull request's branch"],
  ["a push", PUSH, "newest run"],
])("a re-run for %s offers nothing to approve once main has changed the root", async (_, event, fix) => {
  const { code, log } = await attempt(await githubThatChanged("examples/plans/queue.tf"), "2", event);
  expect(code).toBe(2);
  expect(log).toContain(fix);
  expect(log).not.toContain("/plansift approve");
});

test.each([
  ["a first run", "examples/plans/queue.tf", "1"],
  ["a re-run after a change of another root", "examples/other/main.tf", "2"],
  ["a re-run after a change of prose", "examples/plans/README.md", "2"],
])("%s is judged as usual", async (_, file, number) => {
  expect((await attempt(await githubThatChanged(file), number)).code).toBe(1);
});

test("a re-run fails if GitHub does not say what has changed", async () => {
  const github = await githubThatChanged("README.md");
  github.fail(COMPARE, 401);
  expect(await attempt(github, "2")).toMatchObject({ code: 2, log: expect.stringContaining("did not say") });
});
