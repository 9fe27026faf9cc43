import { join } from "node:path";
import { BaseFiles } from "../../src/base/files.ts";
import { openBase } from "../../src/base/open.ts";
import { scopeOf } from "../../src/forge/scope.ts";
import { githubForge } from "../../src/forge/github/github.ts";
import { targetOfJob } from "../../src/ci/actions/target.ts";
import { REPO, startGitHub, TOKENS } from "../support/github.ts";

/** The base of a checkout. Paths are from its root. */
export async function baseIn(root, { baseRef = undefined, env = {}, remote = undefined } = {}) {
  const target = () => targetOfJob(env);
  const request = { baseRef, env: { PATH: process.env.PATH, ...env }, token: undefined, remote, target };
  const { commit, name, sides, objects } = await openBase(root, request);
  const files = new BaseFiles(sides, objects);
  const ask = (method) => (path) => objects.during(() => files[method](join(root, path)));
  const text = async (path) => {
    const bytes = await ask("read")(path);
    return bytes && Buffer.from(bytes).toString();
  };
  const names = async (path) => (await ask("list")(path)).map((one) => one.name + (one.isFolder ? "/" : ""));
  return { commit, name, files, objects, text, names, read: ask("read"), isTracked: ask("isTracked") };
}

/** A GitHub on loopback that serves a repository, and what a workflow with a given event can ask it. */
export async function forgeOf(repository) {
  const github = await startGitHub({ routes: repository.routes });
  const access = { repo: REPO, token: TOKENS.workflow, apiUrl: github.apiUrl, githubTimeout: 20 };
  return {
    github,
    remoteFor: (event, sha = undefined) => scopeOf(githubForge, { ...access, event }, { GITHUB_SHA: sha }).remote,
  };
}
