import type { Variables } from "../terraform-cli/environment.ts";
import type { Target } from "./remote.ts";

/** The variables in which a CI names the target of a pull request. `tip` is a test merge if `ref` says so. */
const SYSTEMS: readonly { branch: string; commits?: readonly string[]; tip?: string; ref?: string }[] = [
  { branch: "GITHUB_BASE_REF", tip: "GITHUB_SHA", ref: "GITHUB_REF" },
  {
    branch: "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    commits: ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"],
  },
  { branch: "SYSTEM_PULLREQUEST_TARGETBRANCH", tip: "BUILD_SOURCEVERSION", ref: "BUILD_SOURCEBRANCH" },
  { branch: "BITBUCKET_PR_DESTINATION_BRANCH", commits: ["BITBUCKET_PR_DESTINATION_COMMIT"] },
  // Jenkins and Atlantis
  { branch: "CHANGE_TARGET" },
  { branch: "BASE_BRANCH_NAME" },
];

export const branchName = (ref: string): string => ref.replace(/^refs\/heads\//, "");

export function targetIn(env: Variables): Target {
  const read = (name: string | undefined): string | undefined => (name && env[name]?.trim()) || undefined;
  for (const system of SYSTEMS) {
    const branch = read(system.branch);
    if (branch === undefined) continue;
    const commit = system.commits?.map(read).find((one) => /^[\da-f]+$/.test(one ?? ""));
    const isMerge = /^refs\/pull\/\d+\/merge$/.test(read(system.ref) ?? "");
    return { branch: branchName(branch), commit, merge: isMerge ? read(system.tip) : undefined };
  }
  return { branch: read("CI_DEFAULT_BRANCH"), isDefault: true };
}
