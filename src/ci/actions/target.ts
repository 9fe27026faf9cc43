import { existsSync, readFileSync } from "node:fs";
import * as z from "zod/mini";
import type { Target } from "../../base/remote.ts";
import { branchName } from "../../base/targets.ts";
import { InputError } from "../../errors.ts";
import { unlessBlank, type Environment } from "../ci.ts";
import { GITHUB } from "../../messages/github.ts";

const commit = z.string().check(z.regex(/^(?!0+$)[\da-f]{7,64}$/i));
const branch = z.optional(z.string());
const pull = z.object({
  base: z.object({ sha: commit, ref: branch }),
  head: z.object({ sha: commit }),
  merged: z.nullish(z.boolean()),
  merge_commit_sha: z.nullish(z.string()),
});
const pullRequest = z.object({ pull_request: pull });
const mergeGroup = z.object({ merge_group: z.object({ base_sha: commit, base_ref: branch }) });
const push = z.object({ before: commit, after: commit, ref: z.string(), forced: z.optional(z.boolean()) });
const repository = z.object({ repository: z.object({ default_branch: z.string() }) });
const schedule = z.object({ schedule: z.string() });

export function targetOfPull({ base, head, merged, merge_commit_sha: merge }: z.output<typeof pull>): Target {
  return { branch: base.ref, commit: base.sha, head: head.sha, merge: merged ? (merge ?? undefined) : undefined };
}

/** `tip` is the commit that the workflow runs on. */
export function targetOfEvent(event: unknown, tip: string | undefined): Target | undefined {
  const own = pullRequest.safeParse(event).data?.pull_request;
  if (own) return { tip, ...targetOfPull(own) };
  const group = mergeGroup.safeParse(event).data?.merge_group;
  // `base_sha` is the entry ahead in the queue, which is not merged yet, and whose changes are in this plan too.
  if (group?.base_ref !== undefined) return { tip, branch: branchName(group.base_ref) };
  if (group) return { tip, commit: group.base_sha, isBehindTip: true };
  const pushed = push.safeParse(event).data;
  return pushed && { tip: pushed.after, commit: pushed.before, isBehindTip: pushed.forced !== true };
}

/** For an event that is about no change. */
export function defaultTarget(event: unknown, tip: string | undefined): Target | undefined {
  const name = repository.safeParse(event).data?.repository.default_branch;
  if (name !== undefined) return { tip, branch: name, isDefault: true };
  // A schedule runs on the default branch, which its event may not name.
  return schedule.safeParse(event).success ? { tip, commit: tip, isBehindTip: true } : undefined;
}

export function eventIn(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    throw new InputError(GITHUB.badEvent({ path }));
  }
}

/** For a run in a workflow that asks GitHub nothing. */
export function targetOfJob({ GITHUB_EVENT_PATH: path = "", GITHUB_SHA: sha }: Environment): Target | undefined {
  // A container often inherits the variable without the file.
  const event = existsSync(path) ? eventIn(path) : undefined;
  return targetOfEvent(event, unlessBlank(sha)) ?? defaultTarget(event, unlessBlank(sha));
}
