import { triggerOf, type Trigger } from "../../ci/actions/event.ts";
import { once } from "../../common/collections.ts";
import { APPROVAL } from "../../messages/forge.ts";
import type { Message } from "../../messages/message.ts";
import { COMMENT_LIMIT } from "../../render/markdown.ts";
import { unlessBlank, type Environment, type ForgeSettings } from "../../settings/settings.ts";
import type { Forge } from "../forge.ts";
import { suggest } from "../suggestions.ts";
import { whyNotPosted, whyUnread } from "./api/errors.ts";
import { openRepository } from "./api/repository.ts";
import { approversOf } from "./approvers.ts";
import { remoteOf } from "./base.ts";
import { commentsOf } from "./comments.ts";
import { issuesOf } from "./issues.ts";
import { labelsOf } from "./labels.ts";
import { pullOfHead, pullsOf, pullsOfPush, pullsOfQueue } from "./pulls.ts";
import { ageCheck } from "./rerun/outdated.ts";
import { sourceUrlOf, testMergeOf } from "./source-url.ts";
import { reviewOf } from "./suggestions.ts";

/** Where to approve, for a run that writes no comment to reply to. */
function directions(trigger: Trigger | undefined, pulls: readonly number[]): Message[] {
  if (trigger === undefined || trigger.kind === "pull") return [];
  if (pulls.length === 0) return [trigger.kind === "push" ? APPROVAL.noMergedPull : APPROVAL.noOpenPull];
  return trigger.kind === "head" ? [] : [APPROVAL.readFrom({ pulls: pulls.map((number) => `#${number}`).join(", ") })];
}

export function githubForge(settings: ForgeSettings, env: Environment): Forge {
  const trigger = triggerOf(settings.event);
  // One client, so that reading approvals and commenting share a time limit.
  const open = once(() => openRepository(settings));
  const findPull = once(
    async () => settings.prNumber ?? (trigger?.kind === "head" ? await pullOfHead(await open(), trigger) : undefined),
  );

  const forge: Forge = {
    comments: commentsOf(open),
    issues: issuesOf(open),
    pulls: pullsOf(open),
    approvers: approversOf(open),
    labels: labelsOf(open),
    remote: remoteOf(open, settings.event, unlessBlank(env.GITHUB_SHA), findPull),
    dialect: { limit: COMMENT_LIMIT },
    sourceUrl: sourceUrlOf(settings, env, testMergeOf(settings, trigger, env)),
    whyUnread,
    whyNotPosted: (error, pull) => whyNotPosted(error, `${settings.repo ?? ""}#${pull}`),
    beforeRetry: async (retries) => (await open()).client.budget.beforeRetry(retries),
    findPull,
    async *otherPulls() {
      if (trigger?.kind === "queue") yield* pullsOfQueue(await open(), trigger);
      if (trigger?.kind === "push") yield* pullsOfPush(await open(), trigger);
    },
    directions: (pulls) => directions(trigger, pulls),
    suggest: (report) =>
      suggest(
        async (pull) => reviewOf(await open(), pull),
        (error, pull) => whyNotPosted(error, `#${pull}`),
        report,
        settings,
      ),
    checkAge: ageCheck(open, settings.event, env),
    answerComment: async (log) => (await import("./rerun/rerun.ts")).answerComment(forge, open, settings, log),
  };
  return forge;
}
