import { cached } from "../../../common/collections.ts";
import { InputError } from "../../../errors.ts";
import { statusOf } from "../../http/status.ts";
import type { Repository } from "../api/repository.ts";
import { failedIn, hasRun, type Job, type Run, type WorkflowRun } from "./jobs.ts";
import { RERUN } from "../../../messages/github.ts";
import { sentences, type Message } from "../../../messages/message.ts";

export const nameOf = ({ name, path }: WorkflowRun): string => name ?? path;

/** Gives the newest run of each workflow that the pull request started for a commit. */
export function runLister({ client, at }: Repository, prNumber: number): (sha: string) => Promise<Run[]> {
  // A workflow's token has 1,000 requests an hour, so a run's jobs are listed only when it begins and when it ends.
  const known = new Map<string, Promise<Job[]>>();
  const jobsOf = ({ id, run_attempt: attempt, status }: WorkflowRun): Promise<Job[]> =>
    cached(known, [id, attempt, status === "completed"].join(), () =>
      client.paginate(client.actions.listJobsForWorkflowRun, { ...at, run_id: id, per_page: 100 }),
    );
  return async (sha) => {
    const { data } = await client.actions.listWorkflowRunsForRepo({ ...at, head_sha: sha, per_page: 100 });
    // A fork's run lists no pull request. A skipped one, as for a label, has judged nothing.
    const own = data.workflow_runs
      .filter((run) => run.event.startsWith("pull_request") && hasRun(run))
      .filter(({ pull_requests: pulls }) => !pulls?.length || pulls.some(({ number }) => number === prNumber))
      .sort((a, b) => a.id - b.id);
    const runs: Run[] = [];
    for (const run of new Map(own.map((one) => [one.workflow_id, one])).values())
      runs.push({ run, jobs: await jobsOf(run) });
    return runs;
  };
}

function whyRefused(run: WorkflowRun, message: string): Message {
  const name = nameOf(run);
  if (/month ago|\d days/i.test(message)) return RERUN.tooOld({ name });
  return (run.run_attempt ?? 1) >= 50 ? RERUN.tooManyTries({ name }) : RERUN.refused({ name });
}

/**
 * Starts all the wanted jobs if one request can start just those, and else the first: once one job runs again, GitHub
 * refuses the next. Gives those that it started, which is none if the run has started again meanwhile.
 */
export async function start(
  { client, at }: Repository,
  { run, jobs }: Run,
  wanted: readonly [Job, ...Job[]],
): Promise<readonly Job[]> {
  const areJust = (some: readonly Job[]): boolean =>
    some.length === wanted.length && some.every((job) => wanted.includes(job));
  // GitHub counts a cancelled job among the failed ones.
  const failed = [...failedIn({ run, jobs }), ...jobs.filter(({ conclusion }) => conclusion === "cancelled")];
  try {
    if (areJust(failed)) await client.actions.reRunWorkflowFailedJobs({ ...at, run_id: run.id });
    else if (wanted.length > 1 && areJust(jobs.filter(hasRun)))
      await client.actions.reRunWorkflow({ ...at, run_id: run.id });
    else return await client.actions.reRunJobForWorkflowRun({ ...at, job_id: wanted[0].id }).then(() => [wanted[0]]);
    return wanted;
  } catch (error) {
    const { message } = error as Error;
    // Only the message tells the causes of a 403 apart.
    if (statusOf(error) !== 403 || /not accessible/i.test(message)) throw error;
    if (/running|in progress|current attempt/i.test(message)) return [];
    throw new InputError(sentences(whyRefused(run, message), RERUN.startAnother));
  }
}
