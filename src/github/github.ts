import type { Remote } from "../base/remote.ts";
import type { ApprovalPolicy } from "../settings/config/schema.ts";
import { unlessBlank, type Environment, type Settings } from "../settings/settings.ts";
import type { Approval } from "../gate/gate.ts";
import type { Wanted } from "../gate/wanted.ts";
import type { Report } from "../report/schema.ts";
import { readApprovals } from "./approvals/approvals.ts";
import { remoteOf } from "./base.ts";
import { triggerOf, type Trigger } from "./event.ts";
import { publish, type Published } from "./comment/publish.ts";
import { pullOfHead, pullsOfPush, pullsOfQueue, withPullRequest } from "./pulls.ts";
import { whyUnread } from "./api/errors.ts";
import { openRepository, type Repository } from "./api/repository.ts";
import { ageCheck, type AgeCheck } from "./rerun/outdated.ts";
import { sourceUrlOf, testMergeOf } from "./source-url.ts";
import { suggest } from "./suggestions.ts";
import { GITHUB, APPROVAL } from "../messages/github.ts";
import { sentences, type Message } from "../messages/message.ts";

/** The pull requests that a run is about. GitHub is asked nothing until one of these is called. */
export interface Scope {
  /** Where links to the source start. */
  readonly sourceUrl: string | undefined;
  readonly remote: Remote;
  readonly checkAge: AgeCheck;
  /** `render` gets the settings with the pull request, if there is one. */
  comment(report: Report, render: (settings: Settings) => string): Promise<Published>;
  /** Says what GitHub refused. It never throws. */
  suggest(report: Report): Promise<Message[]>;
  /** The notes include the errors. It never throws. */
  approvals(
    wanted: Wanted,
    policy: ApprovalPolicy,
  ): Promise<{ granted: ReadonlyMap<string, Approval>; notes: readonly Message[]; errors: readonly Message[] }>;
}

/** Where to approve, for a run that writes no comment to reply to. */
function directions(trigger: Trigger | undefined, pulls: readonly number[]): Message[] {
  if (trigger === undefined || trigger.kind === "pull") return [];
  if (pulls.length === 0) return [trigger.kind === "push" ? APPROVAL.noMergedPull : APPROVAL.noOpenPull];
  return trigger.kind === "head" ? [] : [APPROVAL.readFrom({ pulls: pulls.map((number) => `#${number}`).join(", ") })];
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
          warning: sentences(GITHUB.pullNotFound, whyUnread(error)),
        }),
      ),
    suggest: (report) => suggest(open, report, settings),
    async approvals(wanted, policy) {
      if (wanted.fingerprints.length === 0) return { granted: new Map(), notes: [], errors: [] };
      const { granted, refusals, errors, pulls } = await readApprovals(open, pullRequests(), wanted, policy);
      const isSettled = wanted.fingerprints.every((print) => granted.has(print));
      const where = errors.length > 0 || isSettled ? [] : directions(trigger, pulls);
      return { granted, errors, notes: [...errors, ...refusals, ...where] };
    },
  };
}
