import * as z from "zod/mini";

/** What started the workflow, as far as it leads to a pull request. */
export type Trigger =
  | { readonly kind: "pull"; readonly number: number; readonly headSha?: string }
  /** A workflow that ran for a pull request, which its payload does not reliably name. */
  | { readonly kind: "head"; readonly repo: string; readonly branch: string; readonly headSha: string }
  | { readonly kind: "queue"; readonly ref: string; readonly formedAt?: string }
  /** The commits are newest first. A tag has no branch. */
  | { readonly kind: "push"; readonly branch?: string; readonly commits: readonly string[] };

const text = z.string();
const sha = text.check(z.regex(/^[\da-f]+$/i));
const headCommit = z.nullish(z.object({ timestamp: z.optional(text) }));

const pullRequest = z.object({ pull_request: z.object({ number: z.int(), head: z.optional(z.object({ sha })) }) });
/** A comment on a pull request arrives as one on an issue. */
const comment = z.object({ issue: z.object({ number: z.int(), pull_request: z.object({}) }) });
const mergeGroup = z.object({ merge_group: z.object({ head_ref: text, head_commit: headCommit }) });
const push = z.object({ ref: text, after: sha, commits: z.optional(z.array(z.object({ id: sha }))) });
const workflowRun = z.object({
  workflow_run: z.object({
    event: text,
    head_sha: sha,
    head_branch: text,
    head_commit: headCommit,
    head_repository: z.object({ full_name: text }),
  }),
});

function ofWorkflowRun({ workflow_run: run }: z.output<typeof workflowRun>): Trigger | undefined {
  const { event, head_sha: headSha, head_branch: branch } = run;
  if (event === "push") return { kind: "push", branch, commits: [headSha] };
  if (event === "merge_group") return { kind: "queue", ref: branch, formedAt: run.head_commit?.timestamp };
  if (!event.startsWith("pull_request")) return undefined;
  return { kind: "head", repo: run.head_repository.full_name, branch, headSha };
}

export function triggerOf(payload: unknown): Trigger | undefined {
  const pull = pullRequest.safeParse(payload).data?.pull_request;
  if (pull) return { kind: "pull", number: pull.number, headSha: pull.head?.sha };
  const issue = comment.safeParse(payload).data?.issue;
  if (issue) return { kind: "pull", number: issue.number };
  const group = mergeGroup.safeParse(payload).data?.merge_group;
  if (group) return { kind: "queue", ref: group.head_ref, formedAt: group.head_commit?.timestamp };
  const run = workflowRun.safeParse(payload).data;
  if (run) return ofWorkflowRun(run);
  const pushed = push.safeParse(payload).data;
  if (!pushed) return undefined;
  const commits = new Set([pushed.after, ...(pushed.commits ?? []).map(({ id }) => id).reverse()]);
  return { kind: "push", branch: /^refs\/heads\/(.+)/.exec(pushed.ref)?.[1], commits: [...commits] };
}

/** The settings, with the pull request that the event names unless they name another. */
export function withPullRequest<T extends { prNumber?: number; headSha?: string }>(
  settings: T,
  trigger: Trigger | undefined,
): T {
  if (trigger?.kind === "head") return { ...settings, headSha: settings.headSha ?? trigger.headSha };
  if (trigger?.kind !== "pull" || (settings.prNumber ?? trigger.number) !== trigger.number) return settings;
  return { ...settings, prNumber: trigger.number, headSha: settings.headSha ?? trigger.headSha };
}

/** Whether the run leads to a pull request, whose comments can approve. */
export function hasPullRequest({ prNumber, event }: { prNumber?: number; event?: unknown }): boolean {
  return prNumber !== undefined || triggerOf(event) !== undefined;
}
