import type { Remote } from "../base/remote.ts";
import { triggerOf, withPullRequest } from "../ci/actions/event.ts";
import { once } from "../common/collections.ts";
import type { Approval } from "../gate/gate.ts";
import type { Wanted } from "../gate/wanted.ts";
import { FORGE } from "../messages/forge.ts";
import { sentences, type Message } from "../messages/message.ts";
import { renderMarkdown } from "../render/markdown.ts";
import type { Report } from "../report/schema.ts";
import type { ApprovalPolicy } from "../settings/config/schema.ts";
import type { Environment, ForgeSettings } from "../settings/settings.ts";
import { readApprovals } from "./approvals/approvals.ts";
import { publish, type Published } from "./comment/publish.ts";
import type { AgeCheck, ForgeFactory } from "./forge.ts";
import { keepLabel } from "./labels.ts";

/** The pull requests that a run is about. The forge is asked nothing until one of these is called. */
export interface Scope {
  /** Where links to the source start. */
  readonly sourceUrl: string | undefined;
  readonly remote: Remote;
  readonly checkAge: AgeCheck;
  /** It never throws. */
  comment(report: Report): Promise<Published>;
  /** `cwd` is in the checkout. It never throws. */
  issue(report: Report, cwd: string): Promise<Published>;
  /** Says what the forge refused. It never throws. */
  suggest(report: Report): Promise<Message[]>;
  /** It never throws. */
  label(report: Report): Promise<Published>;
  /** The notes include the errors. It never throws. */
  approvals(
    wanted: Wanted,
    policy: ApprovalPolicy,
  ): Promise<{ granted: ReadonlyMap<string, Approval>; notes: readonly Message[]; errors: readonly Message[] }>;
}

export function scopeOf(factory: ForgeFactory, given: ForgeSettings, env: Environment): Scope {
  const settings = withPullRequest(given, triggerOf(given.event));
  const forge = factory(settings, env);
  const { sourceUrl, remote, dialect } = forge;
  const ownPull = once(async () => settings.prNumber ?? (await forge.findPull?.()));

  async function* pullRequests(): AsyncGenerator<number> {
    const prNumber = await ownPull();
    if (prNumber !== undefined) yield prNumber;
    yield* forge.otherPulls?.() ?? [];
  }

  function markdownOf(report: Report): string {
    const markdown = renderMarkdown(report, { ...settings, sourceUrl, limit: dialect.limit });
    return dialect.adapt?.(markdown) ?? markdown;
  }

  return {
    sourceUrl,
    remote,
    checkAge: forge.checkAge ?? (() => Promise.resolve()),
    comment: (report) =>
      ownPull().then(
        (prNumber) => publish(report, markdownOf(report), { ...settings, prNumber }, forge),
        (error: unknown) => ({ warning: sentences(FORGE.pullNotFound, forge.whyUnread(error)) }),
      ),
    issue: async (report, cwd) => (await import("./issue/issue.ts")).keepIssue(forge, report, settings, { env, cwd }),
    suggest: (report) => forge.suggest?.(report) ?? Promise.resolve([FORGE.noSuggestions]),
    label: (report) => keepLabel(forge, report, settings, ownPull),
    async approvals(wanted, policy) {
      if (wanted.fingerprints.length === 0) return { granted: new Map(), notes: [], errors: [] };
      const { granted, refusals, errors, pulls } = await readApprovals(forge, pullRequests(), wanted, policy);
      const isSettled = wanted.fingerprints.every((print) => granted.has(print));
      const where = errors.length > 0 || isSettled ? [] : (forge.directions?.(pulls, policy) ?? []);
      return { granted, errors, notes: [...errors, ...refusals, ...where] };
    },
  };
}
