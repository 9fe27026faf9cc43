import * as z from "zod/mini";
import { checkedOutRef } from "../../base/branch.ts";
import { targetIn } from "../../base/targets.ts";
import { triggerOf } from "../../ci/actions/event.ts";
import { defaultTarget } from "../../ci/actions/target.ts";
import { ciOf, unlessBlank, type Environment } from "../../ci/ci.ts";
import type { ForgeSettings } from "../../settings/settings.ts";
import type { Issues } from "../forge.ts";

const workflowRun = z.object({ workflow_run: z.object({ head_branch: z.string() }) });
const head = (branch: string | undefined): string | undefined => branch && `refs/heads/${branch}`;

function refInCi(event: unknown, env: Environment): string | undefined {
  const read = (name: string): string | undefined => unlessBlank(env[name]);
  const tag = read("CI_COMMIT_TAG") ?? read("BITBUCKET_TAG") ?? read("TAG_NAME");
  if (tag !== undefined) return `refs/tags/${tag}`;
  // A workflow that follows another runs on the default branch, whatever that one planned.
  const followed = head(workflowRun.safeParse(event).data?.workflow_run.head_branch);
  const branch = read("CI_COMMIT_BRANCH") ?? read("BITBUCKET_BRANCH") ?? read("BRANCH_NAME");
  // In a pull request, Woodpecker's CI_COMMIT_BRANCH is the target. Its CI_COMMIT_REF is the pull request's.
  return followed ?? read("GITHUB_REF") ?? read("BUILD_SOURCEBRANCH") ?? read("CI_COMMIT_REF") ?? head(branch);
}

/** Undefined if neither the CI nor the checkout names the branch. */
export async function isOnDefaultBranch(
  issues: Issues,
  { event, eventName, prNumber, repo }: ForgeSettings,
  env: Environment,
  cwd: string,
): Promise<boolean | undefined> {
  const [trigger, target] = [triggerOf(event), targetIn(env)];
  // Some events of a pull request give the default branch as their ref.
  if (prNumber !== undefined || !target.isDefault || (trigger && trigger.kind !== "push")) return false;
  // Actions has schedules on no other branch.
  if (eventName === "schedule") return true;
  const ref = refInCi(event, env) ?? head(trigger?.branch) ?? (await checkedOutRef(cwd, env));
  if (ref === undefined) return undefined;
  const known = defaultTarget(event, undefined)?.branch ?? (ciOf(env).repo === repo ? target.branch : undefined);
  return ref === head(known ?? (await issues.defaultBranch()));
}
