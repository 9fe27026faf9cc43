import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { commitBody } from "./github-data.ts";
import { NOT_FOUND } from "./github.ts";
import { bodyOf, sampleOf } from "./openapi.ts";
import { folderWith } from "./process.ts";

export const TREE = "GET /repos/{owner}/{repo}/git/trees/{tree_sha}";
export const BLOB = "GET /repos/{owner}/{repo}/git/blobs/{file_sha}";
export const COMPARE = "GET /repos/{owner}/{repo}/compare/{basehead}";

/** A git repository on `main`, with these files in its first commit. */
export function repositoryWith(files, cwd = folderWith()) {
  const author = ["-c", "user.name=writer", "-c", "user.email=writer@example.com"];
  // Each commit would start a second process.
  const settings = [...author, "-c", "maintenance.auto=false"];
  const raw = (...args) =>
    execFileSync("git", [...settings, ...args], { cwd, env: { PATH: process.env.PATH }, stdio: "pipe" });
  const git = (...args) => String(raw(...args)).trim();
  /** A text of null deletes the file. */
  function write(changed) {
    for (const [name, text] of Object.entries(changed)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      if (text === null) rmSync(join(cwd, name));
      else writeFileSync(join(cwd, name), text);
    }
  }
  function commit(changed = {}) {
    write(changed);
    git("add", "--all");
    git("commit", "--allow-empty", "--message", "Change");
    return git("rev-parse", "HEAD");
  }
  git("init", "--initial-branch", "main");
  const first = commit(files);

  function clone(...flags) {
    const checkout = folderWith();
    git("config", "uploadpack.allowFilter", "true");
    git("clone", ...flags, `file://${cwd}`, checkout);
    return checkout;
  }

  /** Merges a branch into main as GitHub's test merge does, and checks that out alone, as the default checkout does. */
  function shallowMerge(branch) {
    const [base, head] = ["main", branch].map((name) => git("rev-parse", name));
    git("checkout", "-b", "merge", "main");
    git("merge", "--no-ff", "--message", "Merge", branch);
    const checkout = clone("--depth", "1");
    git("-C", checkout, "remote", "remove", "origin");
    return { checkout, base, head, merge: git("rev-parse", "HEAD") };
  }

  /** The routes by which GitHub serves this repository's objects. */
  const routes = {
    [TREE]: (_, { parameters }) => {
      const tree = git("ls-tree", "-r", "-t", parameters.tree_sha)
        .split("\n")
        .map((row) => {
          const [mode, type, sha, path] = row.split(/[ \t]/);
          return { mode, type, sha, path };
        });
      return { status: 200, body: bodyOf("git-tree", { truncated: false, tree }) };
    },
    [COMPARE]: (_, { parameters }) => {
      const [base, head] = decodeURIComponent(parameters.basehead).split("...");
      if ([base, head].some((ref) => git("rev-list", "--ignore-missing", "-1", ref, "--") === "")) return NOT_FOUND;
      const commits = { base_commit: commitBody(base), merge_base_commit: commitBody(git("merge-base", base, head)) };
      return { status: 200, body: { ...sampleOf("commit-comparison"), ...commits } };
    },
    [BLOB]: (_, { parameters }) => {
      const content = raw("cat-file", "blob", parameters.file_sha).toString("base64");
      return { status: 200, body: bodyOf("blob", { content, encoding: "base64" }) };
    },
  };
  return { cwd, git, write, commit, first, clone, shallowMerge, routes };
}
