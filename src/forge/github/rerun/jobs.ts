import { parse } from "yaml";
import * as z from "zod/mini";
import type { Client } from "../api/client.ts";
import { textAt, type Repository } from "../api/repository.ts";

export type WorkflowRun = Awaited<ReturnType<Client["actions"]["getWorkflowRun"]>>["data"];
export type Job = Awaited<ReturnType<Client["actions"]["getJobForWorkflowRun"]>>["data"];

export interface Run {
  readonly run: WorkflowRun;
  readonly jobs: readonly Job[];
}

/** Whether a name is the gate's. */
export type IsNamed = (name: string) => boolean;

const APPLIES = /(?<![a-z])(apply|deploy)(?![a-z])/i;

const named = { name: z.optional(z.string()), uses: z.optional(z.string()) };
const workflow = z.object({
  jobs: z.record(
    z.string(),
    z.object({
      ...named,
      needs: z.optional(z.union([z.string(), z.array(z.string())])),
      steps: z.optional(z.array(z.object({ ...named, run: z.optional(z.string()) }))),
    }),
  ),
});

export const isGate = (job: Job, isNamed: IsNamed): boolean =>
  [job, ...(job.steps ?? [])].some(({ name }) => isNamed(name));

export const hasRun = ({ conclusion }: { conclusion: string | null }): boolean => conclusion !== "skipped";

const hasFailed = ({ conclusion }: Job | WorkflowRun): boolean => ["failure", "timed_out"].includes(conclusion ?? "");

/** If a run failed and no job says that it did, any may have. */
export function failedIn({ run, jobs }: Run): Job[] {
  return jobs.filter(hasFailed(run) && !jobs.some(hasFailed) ? hasRun : hasFailed);
}

/** A step that applied after the gate's own, or anywhere in a job where no step goes by the gate's name. */
export function applyIn(job: Job, isNamed: IsNamed): string | undefined {
  const steps = job.steps ?? [];
  const later = steps.slice(steps.findIndex(({ name }) => isNamed(name)) + 1).filter(hasRun);
  return [...later, ...(isGate(job, isNamed) ? [] : [job])].find(({ name }) => APPLIES.test(name))?.name;
}

/** False unless the workflow's file shows it. A called workflow's own jobs are not in that file. */
async function nothingNeedsGate(repository: Repository, run: WorkflowRun, isNamed: IsNamed): Promise<boolean> {
  const file = await textAt(repository, run.path, run.head_sha)
    .then((text) => workflow.parse(parse(text, { logLevel: "error" })))
    .catch(() => undefined);
  const jobs = Object.entries(file?.jobs ?? {});
  const gates = jobs.filter(
    ([id, { name = id, steps = [] }]) =>
      isNamed(name) || steps.some((step) => isNamed(step.name ?? step.uses ?? step.run ?? "")),
  );
  const needed = new Set(jobs.flatMap(([, { needs = [] }]) => needs));
  return gates.length > 0 && gates.every(([id, { uses }]) => uses === undefined && !needed.has(id));
}

/**
 * The name of a job or step that has run, and would run again with this gate. GitHub runs a job's dependents with it,
 * but its API does not list them. Only a job that began after the gate ended can be one.
 */
export async function repeatedWith(
  repository: Repository,
  { run, jobs }: Run,
  gate: Job,
  isNamed: IsNamed,
): Promise<string | undefined> {
  const own = applyIn(gate, isNamed);
  // What follows a gate that failed was skipped, or runs whatever the gate says.
  if (own !== undefined || failedIn({ run, jobs }).includes(gate)) return own;
  const beganBefore = (job: Job): boolean => Date.parse(job.started_at) < Date.parse(gate.completed_at ?? "");
  const later = jobs.find(
    (job) =>
      job !== gate &&
      hasRun(job) &&
      !beganBefore(job) &&
      (!isGate(job, isNamed) || applyIn(job, isNamed) !== undefined),
  );
  return later && !(await nothingNeedsGate(repository, run, isNamed)) ? later.name : undefined;
}
