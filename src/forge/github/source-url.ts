import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment, ForgeSettings } from "../../settings/settings.ts";
import { unlessBlank } from "../../settings/settings.ts";
import type { Trigger } from "../../ci/actions/event.ts";

const RUNS_ON_TEST_MERGE = /^pull_request(_review(_comment)?)?$/;

/** The commit or branch that the workspace has checked out, if it holds a repository. */
function checkedOut({ GITHUB_WORKSPACE: workspace }: Environment): string | undefined {
  if (!workspace) return undefined;
  try {
    return unlessBlank(readFileSync(join(workspace, ".git", "HEAD"), "utf8").trim());
  } catch {
    return undefined;
  }
}

/** The pull request's merge with its base, which a job checks out unless told otherwise. Its lines are not the head's. */
export function testMergeOf(
  settings: ForgeSettings,
  trigger: Trigger | undefined,
  env: Environment,
): string | undefined {
  const isOwn = trigger?.kind === "pull" && trigger.number === settings.prNumber;
  if (!isOwn || !RUNS_ON_TEST_MERGE.test(settings.eventName ?? "")) return undefined;
  const merge = unlessBlank(env.GITHUB_SHA);
  return (checkedOut(env) ?? merge) === merge ? merge : undefined;
}

/** The API is at `api.HOST` on github.com and ghe.com, and at `HOST/api/v3` on an Enterprise Server. */
function serverOf(apiUrl: string): string {
  return /\/api\/v3\/?$/.test(apiUrl) ? apiUrl.replace(/\/api\/v3\/?$/, "") : apiUrl.replace("://api.", "://");
}

/** The page of the repository's files at the commit that was planned, if that is known. */
export function sourceUrlOf(
  { repo, headSha, prNumber, apiUrl }: ForgeSettings,
  env: Environment,
  testMerge?: string,
): string | undefined {
  // Beside a pull request whose head is unknown, as on a comment, `GITHUB_SHA` is the default branch's.
  const sha = testMerge ?? headSha ?? (prNumber === undefined ? unlessBlank(env.GITHUB_SHA) : undefined);
  const server = unlessBlank(env.GITHUB_SERVER_URL) ?? serverOf(apiUrl);
  if (repo === undefined || sha === undefined || !URL.canParse(server)) return undefined;
  // The origin leaves out a user name and password.
  const { origin, pathname } = new URL(server);
  return `${origin}${pathname.replace(/\/$/, "")}/${repo}/blob/${sha}`;
}
