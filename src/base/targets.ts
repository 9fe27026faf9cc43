import type { Variables } from "../terraform-cli/environment.ts";
import type { Target } from "./remote.ts";

/** The variables in which a CI names the target of a pull request. `tip` is a test merge if `ref` says so. */
const SYSTEMS: readonly { branch: string; commits?: readonly string[]; head?: string; tip?: string; ref?: string }[] = [
  { branch: "GITHUB_BASE_REF", tip: "GITHUB_SHA", ref: "GITHUB_REF" },
  {
    branch: "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    commits: ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"],
    head: "CI_COMMIT_SHA",
  },
  { branch: "SYSTEM_PULLREQUEST_TARGETBRANCH", tip: "BUILD_SOURCEVERSION", ref: "BUILD_SOURCEBRANCH" },
  { branch: "BITBUCKET_PR_DESTINATION_BRANCH", commits: ["BITBUCKET_PR_DESTINATION_COMMIT"] },
  // Woodpecker, Jenkins and Atlantis
  { branch: "CI_COMMIT_TARGET_BRANCH", head: "CI_COMMIT_SHA" },
  { branch: "CHANGE_TARGET" },
  { branch: "BASE_BRANCH_NAME" },
];

export const branchName = (ref: string): string => ref.replace(/^refs\/heads\//, "");

const isHash = (text: string | undefined): boolean => /^[\da-f]+$/.test(text ?? "");

export function targetIn(env: Variables): Target {
  const read = (name: string | undefined): string | undefined => (name && env[name]?.trim()) || undefined;
  for (const system of SYSTEMS) {
    const branch = read(system.branch);
    if (branch === undefined) continue;
    const [commit, head] = [system.commits?.map(read).find(isHash), [read(system.head)].find(isHash)];
    const isMerge = /^refs\/pull\/\d+\/merge$/.test(read(system.ref) ?? "");
    return { branch: branchName(branch), commit, head, merge: isMerge ? read(system.tip) : undefined };
  }
  return { branch: read("CI_DEFAULT_BRANCH"), isDefault: true };
}
