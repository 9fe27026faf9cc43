import type { Client } from "../api/client.ts";
import { isRefusal } from "../api/errors.ts";

export interface PullRequest {
  readonly owner: string;
  readonly repo: string;
  readonly prNumber: number;
}

/** Either hash may be abbreviated. */
export function sameCommit(a: string, b: string): boolean {
  const length = Math.min(a.length, b.length);
  return a.slice(0, length).toLowerCase() === b.slice(0, length).toLowerCase();
}

/** Whether `other` came after `sha` on the pull request. A re-run replays its event, so only the API can tell. */
export async function isLater(client: Client, pull: PullRequest, other: string, sha: string): Promise<boolean> {
  if (sameCommit(other, sha)) return false;
  const query = { owner: pull.owner, repo: pull.repo, pull_number: pull.prNumber };
  let live;
  try {
    live = (await client.pulls.get(query)).data;
  } catch (error) {
    // A token that may comment but not read pull requests would otherwise never update its comment.
    if (isRefusal(error)) return false;
    throw error;
  }
  const tips = [live.head.sha, live.merge_commit_sha];
  const isTip = (commit: string): boolean => tips.some((tip) => tip && sameCommit(tip, commit));
  if (isTip(sha)) return false;
  if (isTip(other)) return true;

  // The head may never get a run of its own, as when a workflow pushed it, so the later of two old commits counts.
  const commits = await client.paginate(client.pulls.listCommits, { ...query, per_page: 100 });
  const position = (commit: string): number => commits.findIndex((listed) => sameCommit(listed.sha, commit));
  return position(other) > position(sha);
}
