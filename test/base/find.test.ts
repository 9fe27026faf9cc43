import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NoSuchRef } from "../../src/base/find.ts";
import { InputError } from "../../src/errors.ts";
import { COMPARE, repositoryWith } from "../support/git.ts";
import { pullBody } from "../support/github-data.ts";
import { PR, PULL } from "../support/github.ts";
import { folderWith } from "../support/process.ts";
import { baseIn, forgeOf } from "./support.ts";

/** `change` has two commits, and `main` has one more since it branched. */
function branched() {
  const repository = repositoryWith({ a: "" });
  const fork = repository.commit({ a: "fork" });
  repository.git("checkout", "-b", "change");
  const earlier = repository.commit({ b: "1" });
  const head = repository.commit({ b: "2" });
  repository.git("checkout", "main");
  const main = repository.commit({ c: "" });
  const pull_request = { number: PR, base: { sha: main, ref: "main" }, head: { sha: head } };
  return { ...repository, fork, earlier, head, main, pull_request };
}

const commitIn = async (root, request = {}) => (await baseIn(root, request)).commit;

/** The error, which must not be the one that ends the run. */
async function whyNone(root, request = {}) {
  const error = await baseIn(root, request).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).not.toBeInstanceOf(NoSuchRef);
  return error.message;
}

test("the base is the merge base with the default branch, or with the ref that is named", async () => {
  const { clone, fork, earlier, cwd, git } = branched();
  const checkout = clone("--branch", "change");
  expect(await baseIn(checkout)).toMatchObject({ commit: fork, name: "main" });
  expect(await baseIn(checkout, { baseRef: "origin/main" })).toMatchObject({ commit: fork, name: "origin/main" });
  expect(await baseIn(checkout, { baseRef: "HEAD~" })).toMatchObject({ commit: earlier, name: earlier.slice(0, 7) });
  git("checkout", "change");
  git("branch", "--move", "main", "trunk");
  expect(await whyNone(cwd)).toContain("--base-ref");
  git("config", "init.defaultBranch", "trunk");
  expect(await baseIn(cwd)).toMatchObject({ commit: fork, name: "trunk" });
});

test("on the default branch the base is HEAD, and a branch from there leaves out what is not pushed", async () => {
  const { clone, git } = branched();
  const checkout = clone();
  git("-C", checkout, "commit", "--allow-empty", "--message", "Not pushed");
  const own = git("-C", checkout, "rev-parse", "HEAD");
  expect(await commitIn(checkout)).toBe(own);
  git("-C", checkout, "checkout", "-b", "next");
  git("-C", checkout, "commit", "--allow-empty", "--message", "Next");
  expect(await commitIn(checkout)).toBe(own);
});

test("a CI's target comes before the default branch, and is never swapped for it", async () => {
  const { clone, git, earlier } = branched();
  git("branch", "release", earlier);
  const checkout = clone("--branch", "change");
  const event = join(folderWith(), "event.json");
  const after = git("rev-parse", "change");
  writeFileSync(event, JSON.stringify({ ref: "refs/heads/change", before: earlier, after }));
  for (const env of [
    { GITHUB_BASE_REF: "release" },
    { GITHUB_EVENT_PATH: event },
    { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "unfetched", CI_MERGE_REQUEST_DIFF_BASE_SHA: earlier },
    { SYSTEM_PULLREQUEST_TARGETBRANCH: "refs/heads/release" },
    { BITBUCKET_PR_DESTINATION_BRANCH: "release" },
    { CI_COMMIT_TARGET_BRANCH: "release" },
    { CHANGE_TARGET: "release" },
    { BASE_BRANCH_NAME: "release" },
  ])
    expect([env, await commitIn(checkout, { env })]).toEqual([env, earlier]);
  expect(await whyNone(checkout, { env: { GITHUB_BASE_REF: "unfetched" } })).toContain("`unfetched`");
});

test("a test merge of depth 2 is compared with its first parent", async () => {
  const { shallowMerge, clone } = branched();
  const { base, merge } = shallowMerge("change");
  const env = { GITHUB_BASE_REF: "main", GITHUB_SHA: merge, GITHUB_REF: "refs/pull/7/merge" };
  expect(await commitIn(clone("--depth", "2"), { env })).toBe(base);
  expect(await whyNone(clone("--depth", "1"), { env })).toContain("fetch-depth");
});

test("Azure Pipelines' test merge gives the base at depth 2, without any branch", async () => {
  const { shallowMerge, clone, git } = branched();
  const { base, merge } = shallowMerge("change");
  const checkout = clone("--depth", "2");
  git("-C", checkout, "checkout", "--detach");
  git("-C", checkout, "remote", "remove", "origin");
  const env = {
    SYSTEM_PULLREQUEST_TARGETBRANCH: "refs/heads/main",
    BUILD_SOURCEVERSION: merge,
    BUILD_SOURCEBRANCH: "refs/pull/7/merge",
  };
  expect(await commitIn(checkout, { env })).toBe(base);
});

test("Bitbucket Pipelines merges the destination in, and names it by 12 digits", async () => {
  const { clone, git } = branched();
  const base = git("rev-parse", "main");
  git("checkout", "change");
  git("merge", "--no-ff", "--message", "Merge", "main");
  const env = { BITBUCKET_PR_DESTINATION_BRANCH: "main", BITBUCKET_PR_DESTINATION_COMMIT: base.slice(0, 12) };
  expect(await commitIn(clone("--single-branch", "--branch", "change"), { env })).toBe(base);
});

test("a shallow history gives no base, even where it shows an older shared commit", async () => {
  const { clone, git, commit, first } = branched();
  const shallow = (depth) => clone("--depth", depth, "--no-single-branch", "--branch", "change");
  expect(await whyNone(shallow("1"), { baseRef: "origin/main" })).toContain("--unshallow");
  for (const text of "1234") commit({ c: text });
  git("checkout", "-b", "old", first);
  commit({ d: "" });
  git("checkout", "main");
  git("merge", "--no-ff", "--message", "Merge", "old");
  const checkout = shallow("4");
  expect(git("-C", checkout, "merge-base", "HEAD", "origin/main")).toBe(first);
  expect(await whyNone(checkout)).toContain("--unshallow");
});

test("a failure of git is told from a ref that is not there", async () => {
  const { cwd, clone, fork } = branched();
  await expect(baseIn(cwd, { baseRef: "nowhere" })).rejects.toThrow(NoSuchRef);
  await expect(baseIn(clone("--filter=blob:none"), { baseRef: "1".repeat(40) })).rejects.toThrow(NoSuchRef);
  await expect(baseIn(folderWith(), { baseRef: "main" })).rejects.toThrow(NoSuchRef);
  expect(await whyNone(folderWith())).toContain("not in a git repository");
  expect(await whyNone(cwd, { env: { PATH: folderWith() } })).toContain("`PATH`");
  expect(await commitIn(cwd, { baseRef: "change", env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } })).toBe(fork);
  writeFileSync(join(cwd, ".git/index"), "Not an index");
  expect(await whyNone(cwd, { baseRef: "main" })).toContain("`git ls-files` failed");
  rmSync(join(cwd, ".git"), { recursive: true });
  branched().git("init", cwd);
  expect(await whyNone(cwd)).toContain("no commit");
});

test("each event has a base in a checkout of depth 1", async () => {
  const repository = branched();
  const { clone, fork, earlier, head, main, pull_request } = repository;
  const { github, remoteFor } = await forgeOf(repository);
  const pull = pullBody(PR, { commits: [head] });
  github.routes[PULL] = () => ({ status: 200, body: { ...pull, base: { ...pull.base, ref: "main", sha: main } } });
  const [onChange, onMain] = ["change", "main"].map((name) => clone("--depth", "1", "--branch", name));
  const about = { repository: { default_branch: "main" } };
  const push = { ...about, ref: "refs/heads/change", after: head };
  const run = { event: "push", head_sha: main, head_branch: "main", head_repository: { full_name: "a/b" } };
  const cases = {
    "the head of a pull request": [onChange, { pull_request }, head, fork],
    "pull_request_target, on the target": [onMain, { pull_request }, main, main],
    "a comment": [onChange, { ...about, issue: { number: PR, pull_request: {} } }, main, fork],
    "behind another in the queue": [
      onChange,
      { merge_group: { base_sha: earlier, base_ref: "refs/heads/main" } },
      head,
      fork,
    ],
    "a push": [onChange, { ...push, before: earlier }, head, earlier],
    "a forced push": [onChange, { ...push, before: main, forced: true }, head, fork],
    "a new branch": [onChange, { ...push, before: "0".repeat(40) }, head, fork],
    "workflow_dispatch on a branch": [onChange, about, head, fork],
    "workflow_dispatch on main": [onMain, about, main, main],
    schedule: [onMain, { schedule: "0 0 * * *" }, main, main],
    workflow_run: [onMain, { ...about, workflow_run: run }, main, main],
  };
  for (const [name, [checkout, event, sha, base]] of Object.entries(cases))
    expect([name, await commitIn(checkout, { remote: remoteFor(event, sha) })]).toEqual([name, base]);
});

test("a commit that the job makes does not move the base, and an error of the forge gives none", async () => {
  const repository = branched();
  const { git, fork, main, pull_request } = repository;
  const { github, remoteFor } = await forgeOf(repository);
  const alone = repository.clone("--depth", "1", "--branch", "change");
  const merged = repository.shallowMerge("change");
  for (const checkout of [alone, merged.checkout]) git("-C", checkout, "commit", "--allow-empty", "--message", "Docs");
  const remote = remoteFor({ pull_request }, merged.merge);
  expect([await commitIn(alone, { remote }), await commitIn(merged.checkout, { remote })]).toEqual([fork, main]);
  expect(await commitIn(alone, { remote, baseRef: "origin/main" })).toBe(fork);
  await expect(baseIn(alone, { remote, baseRef: "nowhere" })).rejects.toThrow(NoSuchRef);
  github.fail(COMPARE, 403);
  expect(await whyNone(alone, { remote })).toContain("`contents: read`");
});

test.each(["--no-rebase", "--rebase"])("what a job pulls with %s never counts as the change's", async (how) => {
  const { clone, git, cwd, fork, head, main } = branched();
  const checkout = clone("--branch", "change", "--single-branch");
  const env = {
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: fork,
    CI_COMMIT_SHA: head,
  };
  git("-C", checkout, "commit", "--allow-empty", "--message", "The job's own");
  expect(await commitIn(checkout, { env })).toBe(fork);
  git("-C", checkout, "reset", "--hard", head);
  git("-C", checkout, "pull", how, "--no-edit", cwd, "main");
  expect(await whyNone(checkout, { env })).toContain("pull it from `origin`");
  git("-C", checkout, "fetch", "origin", "main:refs/remotes/origin/main");
  expect(await commitIn(checkout, { env })).toBe(main);
});
