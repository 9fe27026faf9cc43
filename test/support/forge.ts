import type { repositoryWith } from "./git.ts";
import type { IssueStore } from "./issues.ts";
import type { labelState } from "./labels.ts";

/** A status, or what happens to the connection: it is dropped, cut or stalled in the body, silent, or a login page. */
export type Fault = number | "drop" | "cut" | "stall" | "silence" | "page";
export type Operation = "list" | "create" | "update";
/** Only the first two may approve. `author` opened the pull request. */
export type Login = "writer" | "author" | "reader" | "outsider";

export interface FaultOptions {
  /** By default, for ever. */
  times?: number;
  message?: string;
  headers?: Record<string, string>;
  /** The request is carried out, although its answer is the fault. */
  takesEffect?: boolean;
}

/** A forge on loopback for the length of one test, with one open pull request. */
export interface ForgeDouble {
  /** The flags and variables with which `--comment` reaches that pull request, for a job that planned `head`. */
  job(head: string): { args: string[]; env: Record<string, string> };
  /** The same for a job on a branch, which has no pull request. */
  branchJob(branch: string, head: string): { args: string[]; env: Record<string, string> };
  issues: IssueStore;
  token: string;
  labels: ReturnType<typeof labelState>;
  /** The login under which the token writes. */
  bot: string;
  /** Oldest first. */
  comments(): { author: string; body: string }[];
  /** With `editor`, that person has edited it since. */
  addComment(author: Login | string, body: string, options?: { editor?: Login }): void;
  /** The pull request's commits, with its head last. */
  setCommits(commits: string[]): void;
  fail(operation: Operation, fault: Fault, options?: FaultOptions): void;
  /** Each write that was asked for, failed or not. */
  writes(): ("create" | "update" | "delete")[];
}

/** The pull request merges `head` into `main`, which is at `base`. The forge serves the repository's objects. */
export interface Served {
  repository: ReturnType<typeof repositoryWith>;
  base: string;
  head: string;
}

export type StartForge = (served?: Served) => Promise<ForgeDouble>;

/** Each file of forges/ exports a `start`. */
export const FORGES = Object.entries(
  import.meta.glob<StartForge>("./forges/*.ts", { eager: true, import: "start" }),
).map(([path, start]) => ({ name: path.slice("./forges/".length, -".ts".length), start }));
