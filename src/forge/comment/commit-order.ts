import type { Pulls } from "../forge.ts";
import { isRefusal } from "../http/status.ts";

/** Either hash may be abbreviated. */
export function sameCommit(a: string, b: string): boolean {
  const length = Math.min(a.length, b.length);
  return a.slice(0, length).toLowerCase() === b.slice(0, length).toLowerCase();
}

/** Whether `other` came after `sha` on the pull request. A re-run replays its event, so only the API can tell. */
export async function isLater(pulls: Pulls, pull: number, other: string, sha: string): Promise<boolean> {
  if (sameCommit(other, sha)) return false;
  let tips: readonly string[];
  try {
    ({ tips } = await pulls.get(pull));
  } catch (error) {
    // A token that may comment but not read pull requests would otherwise never update its comment.
    if (isRefusal(error)) return false;
    throw error;
  }
  const isTip = (commit: string): boolean => tips.some((tip) => sameCommit(tip, commit));
  if (isTip(sha)) return false;
  if (isTip(other)) return true;

  // The head may never get a run of its own, as when a workflow pushed it, so the later of two old commits counts.
  const commits = await pulls.commits(pull);
  const position = (commit: string): number => commits.findIndex((listed) => sameCommit(listed, commit));
  return position(other) > position(sha);
}
