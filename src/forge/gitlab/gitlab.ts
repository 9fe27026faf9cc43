import { targetIn } from "../../base/targets.ts";
import { ciOf, unlessBlank, type Environment } from "../../ci/ci.ts";
import { GITLAB } from "../../messages/gitlab.ts";
import { GITLAB_DIALECT } from "../../render/dialects.ts";
import type { ForgeSettings } from "../../settings/settings.ts";
import type { Forge } from "../forge.ts";
import { suggest } from "../suggestions.ts";
import { approversOf } from "./approvers.ts";
import { remoteOf } from "./base.ts";
import { Client } from "./client.ts";
import { whyNotPosted, whyUnread } from "./errors.ts";
import { issuesOf } from "./issues.ts";
import { labelsOf } from "./labels.ts";
import { pullsOf } from "./merge-requests.ts";
import { commentsOf } from "./notes.ts";
import { quotedIn } from "./quotes.ts";
import { reviewOf } from "./suggestions.ts";

/** A project that is named by its number has no page that can be worked out. */
function pageOf({ apiUrl, repo = "" }: ForgeSettings): string | undefined {
  // The origin leaves out a user name and password.
  const { origin, pathname } = new URL(apiUrl);
  return repo.includes("/") ? `${origin}${pathname.replace(/\/api\/v4\/?$|\/$/, "")}/${repo}` : undefined;
}

export function gitlabForge(settings: ForgeSettings, env: Environment): Forge {
  const { prNumber, headSha } = settings;
  const client = new Client(settings);
  const page = pageOf(settings);
  const comments = commentsOf(client, page);

  const ci = ciOf(env);
  const isOwnJob = ci.forge === "gitlab" && ci.repo === settings.repo && ci.prNumber === String(prNumber);
  // In a merged results pipeline, this is the merge, whose lines are not the head's.
  const tip = (isOwnJob ? unlessBlank(env.CI_COMMIT_SHA) : undefined) ?? headSha;
  const named = isOwnJob ? targetIn(env) : undefined;

  return {
    comments,
    issues: issuesOf(client),
    pulls: pullsOf(client),
    approvers: approversOf(client),
    labels: labelsOf(client),
    remote: remoteOf(client, prNumber, named?.commit === undefined ? undefined : { ...named, head: headSha, tip }),
    dialect: { ...GITLAB_DIALECT, quotedIn },
    sourceUrl: page === undefined || tip === undefined ? undefined : `${page}/-/blob/${tip}`,
    whyUnread,
    whyNotPosted,
    beforeRetry: (retries) => client.api.budget.beforeRetry(retries),
    directions: () => [GITLAB.retry],
    suggest: (report) => suggest((pull) => reviewOf(client, comments, pull), whyNotPosted, report, settings),
  };
}
