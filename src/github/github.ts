import type { Remote } from "../base/remote.ts";
import type { ApprovalPolicy } from "../settings/config/schema.ts";
import { unlessBlank, type Environment, type Settings } from "../settings/settings.ts";
import type { Approval } from "../gate/gate.ts";
import type { Wanted } from "../gate/wanted.ts";
import { codeList } from "../messages/prose.ts";
import type { Report } from "../report/schema.ts";
import { readApprovals } from "./approvals/approvals.ts";
import { remoteOf } from "./base.ts";
import { triggerOf, type Trigger } from "./event.ts";
import { publish, type Published } from "./comment/publish.ts";
import { pullOfHead, pullsOfPush, pullsOfQueue, withPullRequest } from "./pulls.ts";
import { openRepository, whyUnread, type Repository } from "./api/repository.ts";
import { ageCheck, type AgeCheck } from "./rerun/outdated.ts";
import { sourceUrlOf, testMergeOf } from "./source-url.ts";
import { suggest } from "./suggestions.ts";

/** The pull requests that a run is about. GitHub is asked nothing until one of these is called. */
export interface Scope {
  /** Where links to the source start. */
  readonly sourceUrl: string | undefined;
  readonly remote: Remote;
  readonly checkAge: AgeCheck;
  /** `render` gets the settings with the pull request, if there is one. */
  comment(report: Report, render: (settings: Settings) => string): Promise<Published>;
  /** Gives prose on each refusal. It never throws. */
  suggest(report: Report): Promise<string[]>;
  /** The notes, and the faults among them, are prose. It never throws. */
  approvals(
    wanted: Wanted,
    policy: ApprovalPolicy,
  ): Promise<{ granted: ReadonlyMap<string, Approval>; notes: readonly string[]; faults: readonly string[] }>;
}

/** Where to approve, for a run that writes no comment to reply to. */
function directions(trigger: Trigger | undefined, pulls: readonly number[]): string[] {
  if (trigger === undefined || trigger.kind === "pull") return [];
  if (pulls.length === 0) {
    const missing = trigger.kind === "push" ? "No merged pull request brought" : "No open pull request ends in";
    return [`${missing} this commit, so no approvals were read. Set \`pr-number\` to name one.`];
  }
  const names = pulls.map((number) => `#${number}`);
  return trigger.kind === "head" ? [] : [`This run takes its approvals from the comments on ${codeList(names, 10)}.`];
}

export function scopeOf(given: Settings, env: Environment): Scope {
  const trigger = triggerOf(given.event);
  const settings = withPullRequest(given, trigger);
  let repository: Promise<Repository> | undefined;
  // One client, so that reading approvals and commenting share a time limit.
  const open = (): Promise<Repository> => (repository ??= openRepository(settings));

  async function locate(): Promise<Settings> {
    if (settings.prNumber !== undefined || trigger?.kind !== "head") return settings;
    return { ...settings, prNumber: await pullOfHead(await open(), trigger) };
  }
  let located: Promise<Settings> | undefined;
  const forComment = (): Promise<Settings> => (located ??= locate());

  async function* pullRequests(): AsyncGenerator<number> {
    const { prNumber } = await forComment();
    if (prNumber !== undefined) yield prNumber;
    if (trigger?.kind === "queue") yield* pullsOfQueue(await open(), trigger);
    if (trigger?.kind === "push") yield* pullsOfPush(await open(), trigger);
  }

  return {
    sourceUrl: sourceUrlOf(settings, env, testMergeOf(settings, trigger, env)),
    remote: remoteOf(open, given.event, unlessBlank(env.GITHUB_SHA), async () => (await forComment()).prNumber),
    checkAge: ageCheck(open, given.event, env),
    comment: (report, render) =>
      forComment().then(
        (located) => publish(report, render(located), located, open),
        (error: unknown) => ({
          warning: `The comment was not posted, as its pull request could not be looked up. ${whyUnread(error)}`,
        }),
      ),
    suggest: (report) => suggest(open, report, settings),
    async approvals(wanted, policy) {
      if (wanted.fingerprints.length === 0) return { granted: new Map(), notes: [], faults: [] };
      const { granted, refusals, faults, pulls } = await readApprovals(open, pullRequests(), wanted, policy);
      const isSettled = wanted.fingerprints.every((print) => granted.has(print));
      const where = faults.length > 0 || isSettled ? [] : directions(trigger, pulls);
      return { granted, faults, notes: [...faults, ...refusals, ...where] };
    },
  };
}
