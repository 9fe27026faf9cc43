import * as z from "zod/mini";
import { triggerOf } from "../../ci/actions/event.ts";
import { APPROVAL } from "../../messages/forge.ts";
import { GITEA_DIALECT } from "../../render/dialects.ts";
import { unlessBlank, type Environment, type ForgeSettings } from "../../settings/settings.ts";
import type { Forge } from "../forge.ts";
import { approversOf } from "./approvers.ts";
import { remoteOf } from "./base.ts";
import { Client } from "./client.ts";
import { commentsOf } from "./comments.ts";
import { whyNotPosted, whyUnread } from "./errors.ts";
import { issuesOf } from "./issues.ts";
import { labelsOf } from "./labels.ts";
import { pullsOf, pullsOfPush } from "./pulls.ts";

const withPage = z.object({ repository: z.object({ html_url: z.string() }) });

function sourceUrlOf({ apiUrl, repo, event, headSha, prNumber }: ForgeSettings, tip?: string): string | undefined {
  // Beside a pull request whose head is unknown, as on a comment, the tip is the default branch's.
  const sha = headSha ?? (prNumber === undefined ? tip : undefined);
  if (repo === undefined || sha === undefined) return undefined;
  // A runner often reaches the server by an inner address, and the event has the public one.
  const page = withPage.safeParse(event).data?.repository.html_url ?? `${apiUrl.replace(/\/api\/v1\/?$/, "")}/${repo}`;
  if (!URL.canParse(page)) return undefined;
  // The origin leaves out a user name and password.
  const { origin, pathname } = new URL(page);
  return `${origin}${pathname}/src/commit/${sha}`;
}

export function giteaForge(settings: ForgeSettings, env: Environment): Forge {
  const client = new Client(settings);
  const trigger = triggerOf(settings.event);
  const tip = unlessBlank(env.GITHUB_SHA);
  return {
    comments: commentsOf(client),
    issues: issuesOf(client),
    pulls: pullsOf(client),
    approvers: approversOf(client),
    labels: labelsOf(client),
    remote: remoteOf(client, settings, tip),
    dialect: GITEA_DIALECT,
    sourceUrl: sourceUrlOf(settings, tip),
    whyUnread,
    whyNotPosted: (error, pull) => whyNotPosted(error, `${settings.repo ?? ""}#${pull}`),
    beforeRetry: (retries) => client.api.budget.beforeRetry(retries),
    async *otherPulls() {
      if (trigger?.kind === "push") yield* pullsOfPush(client, trigger);
    },
    directions(pulls) {
      if (trigger?.kind !== "push") return [];
      const numbers = pulls.map((number) => `#${number}`).join(", ");
      return [pulls.length === 0 ? APPROVAL.noMergedPull : APPROVAL.readFrom({ pulls: numbers })];
    },
  };
}
