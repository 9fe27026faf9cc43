import { setTimeout as sleep } from "node:timers/promises";
import { cached } from "../../../common/collections.ts";
import { InputError } from "../../../errors.ts";
import { whyUnread } from "../api/errors.ts";
import type { Repository } from "../api/repository.ts";
import { applyIn, failedIn, hasRun, isGate, repeatedWith, type IsNamed, type Job, type Run } from "./jobs.ts";
import { nameOf, runLister, start } from "./runs.ts";
import { RERUN } from "../../../messages/github.ts";
import { sentences, type Message } from "../../../messages/message.ts";

interface Request {
  readonly prNumber: number;
  readonly jobName?: string | undefined;
  readonly githubTimeout: number;
  /** The gate may have passed, and must run all the same. */
  readonly isWithdrawal: boolean;
}

/** As shares of the time limit, whose default gives pauses that grow from 1 to 60 seconds, for an hour in all. */
const FIRST_PAUSE = 1 / 120;
const MAX_PAUSE = 1 / 2;
const MAX_WAIT = 30;

/** The jobs that may be the gate. Where only the workflow has its name, or nothing does, that is any but an apply. */
function gatesOf({ jobs }: Run, isNamed: IsNamed): Job[] {
  const named = jobs.filter((job) => isGate(job, isNamed));
  return (named.length > 0 ? named : jobs.filter((job) => applyIn(job, isNamed) === undefined)).filter(hasRun);
}

async function headOf({ client, at }: Repository, prNumber: number): Promise<string> {
  const { data: pull } = await client.pulls.get({ ...at, pull_number: prNumber }).catch((error: unknown) => {
    throw new InputError(sentences(RERUN.pullUnread, whyUnread(error)));
  });
  if (pull.state !== "open") throw new InputError(RERUN.closed);
  return pull.head.sha;
}

async function waitAndStart(repository: Repository, request: Request): Promise<Message> {
  const { prNumber, isWithdrawal, jobName, githubTimeout } = request;
  const isNamed: IsNamed = (name) => name.toLowerCase().includes((jobName ?? "plansift").toLowerCase());
  const runsOf = runLister(repository, prNumber);
  const started = new Set<string>();
  const repeated = new Set<string>();
  /** The names of the jobs that are still to start, by run. A job's id changes with each attempt. */
  const left = new Map<number, Promise<Set<string>>>();
  const settled = new Set<number>();

  async function choose(one: Run): Promise<Set<string>> {
    const names = new Set<string>();
    const failed = failedIn(one);
    for (const gate of gatesOf(one, isNamed).filter((job) => isWithdrawal || failed.includes(job))) {
      const other = await repeatedWith(repository, one, gate, isNamed);
      if (other === undefined) names.add(gate.name);
      else repeated.add(other);
    }
    return names;
  }

  async function advance(one: Run): Promise<void> {
    const names = await cached(left, one.run.id, () => choose(one));
    const [first, ...rest] = one.jobs.filter(({ name }) => names.has(name));
    for (const { name } of first ? await start(repository, one, [first, ...rest]) : []) {
      names.delete(name);
      started.add(nameOf(one.run));
    }
    if (!first || names.size === 0) settled.add(one.run.id);
  }

  let head: string | undefined;
  for (let waited = 0, pause = FIRST_PAUSE; waited < MAX_WAIT; pause = Math.min(pause * 2, MAX_PAUSE)) {
    const now = await headOf(repository, prNumber);
    // Running the old commit again could cancel the new one's run.
    if (now !== (head ??= now)) return RERUN.newCommit;
    const all = await runsOf(head);
    const named = all.filter(({ run, jobs }) => isNamed(nameOf(run)) || jobs.some((job) => isGate(job, isNamed)));
    // With no name to go by, whatever failed may be the gate. What passed is never run again on a guess.
    const isGuess = named.length === 0;
    const mayStart = !isGuess || !(isWithdrawal || jobName !== undefined);
    const open = (): Run[] => (isGuess ? all : named).filter(({ run }) => !settled.has(run.id));
    // A run in progress may have read the comments already.
    if (mayStart) for (const one of open().filter(({ run }) => run.status === "completed")) await advance(one);
    if (!open().some(({ run }) => mayStart || run.status !== "completed")) {
      if (repeated.size > 0) throw new InputError(RERUN.wouldRepeat({ jobs: [...repeated] }));
      if (started.size > 0) return RERUN.started({ runs: [...started].join(", ") });
      if (!isGuess || (mayStart && all.length > 0)) return RERUN.nothingBlocked;
      throw new InputError(RERUN.noSuchJob({ name: jobName ?? "plansift" }));
    }
    await sleep(pause * githubTimeout * 1000);
    waited += pause;
  }
  throw new InputError(RERUN.stillRunning);
}

/** Runs the gate again for the pull request's head, once its run has ended. Says what it did, or throws an InputError. */
export function rerunGate(repository: Repository, request: Request): Promise<Message> {
  return waitAndStart(repository, request).catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    throw new InputError(sentences(whyUnread(error, "actions: write"), RERUN.byHand));
  });
}
