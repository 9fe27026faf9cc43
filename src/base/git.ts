import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { diskFiles } from "../configuration/load/disk.ts";
import { InputError } from "../errors.ts";
import { programEnvironment, type Variables } from "../terraform-cli/environment.ts";
import { findProgram, localSystem } from "../terraform-cli/program.ts";
import { entryOf, type Entry, type Tree } from "./tree.ts";
import { BASE } from "../messages/base.ts";

const MAX_BYTES = 512 * 1024 * 1024;
/** A hook has these set, and they would point every command at the hook's repository. */
const OTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/;
const NO_FETCH = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

export interface Commit {
  readonly sha: string;
  /** As the commit names them, also where the checkout is too shallow to hold them. */
  readonly parents: readonly string[];
}

export interface IndexEntry extends Entry {
  /** A sparse checkout leaves it out. */
  readonly isSkipped: boolean;
}

/** The attributes by which a checkout changes a file, apart from its line endings. */
export interface Conversion {
  readonly isFiltered: boolean;
  readonly hasIdent: boolean;
}

/**
 * Asks the checkout's own repository. Each command only reads, and none fetches or runs a hook or a filter.
 * Undefined is git's "no". A failure throws an InputError.
 */
export class Git {
  readonly #env: Record<string, string>;
  readonly #program: string | undefined;
  readonly root: string;

  constructor(
    root: string,
    private readonly env: Variables,
    private readonly token: string | undefined,
  ) {
    const own = programEnvironment(env, token, localSystem);
    const kept = Object.entries(own).filter(([name]) => !OTHER_REPOSITORY.test(name));
    this.root = diskFiles.realPath(root);
    this.#program = findProgram("git", own.PATH, root, localSystem);
    // With a damaged `.git`, git would go on to a repository around this one.
    const ceiling = { GIT_CEILING_DIRECTORIES: dirname(this.root) };
    this.#env = {
      ...Object.fromEntries(kept),
      ...NO_FETCH,
      ...ceiling,
      GIT_OPTIONAL_LOCKS: "0",
      GIT_LITERAL_PATHSPECS: "1",
    };
  }

  submodule(path: string): Git {
    return new Git(join(this.root, path), this.env, this.token);
  }

  #run(args: readonly string[], input = "", mayDeny = false): Buffer {
    if (this.#program === undefined) throw new InputError(BASE.noGit);
    // In a container the checkout belongs to another user. It can be trusted, as nothing that it configures is run.
    const guards = ["-c", `safe.directory=${this.root.replaceAll("\\", "/")}`, "-c", "core.fsmonitor=false"];
    const options = { cwd: this.root, env: this.#env, input, maxBuffer: MAX_BYTES };
    const { status, stdout, stderr, error } = spawnSync(this.#program, [...guards, ...args], options);
    if (status === 0 || (mayDeny && status === 1 && !/^(error|fatal):/m.test(String(stderr)))) return stdout;
    const output = error?.message ?? /^(?:fatal|error): (.*)/m.exec(String(stderr))?.[1] ?? `exit code ${status}`;
    throw new InputError(BASE.gitFailed({ command: `git ${args[0] ?? ""}`, output }));
  }

  /** For a command whose "no" is exit code 1. */
  #ask(...args: string[]): string | undefined {
    return this.#run(args, "", true).toString().trim() || undefined;
  }

  #fields(args: readonly string[], input = ""): string[] {
    return this.#run(args, input).toString().split("\0").slice(0, -1);
  }

  /** The rows of a listing by their paths, each read from its fields. */
  #rows<T>(args: readonly string[], read: (fields: string[]) => T): Map<string, T> {
    const rows = new Map<string, T>();
    for (const row of this.#fields([...args, "-z"])) {
      const tab = row.indexOf("\t");
      rows.set(row.slice(tab + 1), read(row.slice(0, tab).split(" ")));
    }
    return rows;
  }

  commitOf(ref: string): string | undefined {
    return this.#ask("rev-parse", "--verify", "--quiet", `${ref}^{commit}`);
  }

  setting(name: string): string | undefined {
    return this.#ask("config", "--get", name);
  }

  /** The local branches and those of `origin`, by their full names. */
  branches(): Map<string, { commit: string; pointsTo: string; isCurrent: boolean }> {
    const format = "--format=%(refname) %(objectname) %(symref) %(HEAD)";
    const rows = this.#run(["for-each-ref", format, "refs/heads", "refs/remotes/origin"]).toString().split("\n");
    return new Map(
      rows.slice(0, -1).map((row) => {
        const [name = "", commit = "", pointsTo = "", mark] = row.split(" ");
        return [name, { commit, pointsTo, isCurrent: mark === "*" }];
      }),
    );
  }

  /** HEAD and its first parents, as far as the checkout holds them. It is empty before the first commit. */
  history(count: number): Commit[] {
    const args = ["rev-list", "--header", "--first-parent", "--ignore-missing", `--max-count=${count}`, "HEAD", "--"];
    return this.#fields(args).map((text) => {
      const [sha = "", ...header] = text.split("\n\n", 1).join("").split("\n");
      return {
        sha: sha.split(" ", 1).join(""),
        parents: header.flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []),
      };
    });
  }

  /** The newest commit that `own` shares with any of the others. Undefined if the history at hand does not show it. */
  mergeBase(own: string, others: readonly string[]): string | undefined {
    const found = this.#ask("merge-base", own, ...others);
    if (found === undefined || found === own || others.every((other) => other === found)) return found;
    if (this.#ask("rev-parse", "--is-shallow-repository") === "false") return found;
    // Where a shallow history ends before it gets there, the part that is cut off may hold a newer one.
    const end = this.#run(["rev-list", "--max-parents=0", "--max-count=1", own, ...others, `^${found}`, "--"]);
    return end.length === 0 ? found : undefined;
  }

  /** How many commits, merges aside, lie between a base and a later commit. */
  countSince(base: string, commit: string): number {
    return Number(this.#ask("rev-list", "--count", "--no-merges", "--ignore-missing", commit, `^${base}`, "--"));
  }

  index(): Map<string, IndexEntry> {
    return this.#rows(["ls-files", "--stage", "-t"], (fields) =>
      Object.assign(entryOf(fields[1] ?? "", fields[2] ?? ""), { isSkipped: fields[0] === "S" }),
    );
  }

  /** The size and the time of change that a file had when git last wrote or read it. */
  stampOf(path: string): { size: bigint; seconds: bigint; nanoseconds: bigint } | undefined {
    const [, text = ""] = this.#run(["ls-files", "--debug", "-z", "--", path]).toString().split("\0");
    const [, seconds, nanoseconds] = /mtime: (\d+):(\d+)/.exec(text) ?? [];
    const size = /size: (\d+)/.exec(text)?.[1];
    if (seconds === undefined || nanoseconds === undefined || size === undefined) return undefined;
    return { size: BigInt(size), seconds: BigInt(seconds), nanoseconds: BigInt(nanoseconds) };
  }

  conversions(paths: readonly string[]): Map<string, Conversion> {
    const names = ["filter", "working-tree-encoding", "ident"];
    const fields = this.#fields(["check-attr", "--stdin", "-z", ...names], paths.map((path) => `${path}\0`).join(""));
    const has = (file: number, name: number): boolean =>
      !/^(unspecified|unset)$/.test(fields[(file * names.length + name) * 3 + 2] ?? "");
    return new Map(paths.map((path, at) => [path, { isFiltered: has(at, 0) || has(at, 1), hasIdent: has(at, 2) }]));
  }

  tree(commit: string): Tree {
    return this.#rows(["ls-tree", "-r", "--full-tree", commit], (fields) => entryOf(fields[0] ?? "", fields[2] ?? ""));
  }

  /** Those that the checkout holds, by their hashes. */
  blobs(shas: readonly string[]): Map<string, Buffer> {
    const output = this.#run(["cat-file", "--batch"], shas.map((sha) => `${sha}\n`).join(""));
    const found = new Map<string, Buffer>();
    let at = 0;
    for (const sha of shas) {
      const start = output.indexOf("\n", at) + 1;
      const size = / blob (\d+)\n$/.exec(output.toString("latin1", at, start))?.[1];
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) found.set(sha, output.subarray(start, at - 1));
    }
    return found;
  }
}
