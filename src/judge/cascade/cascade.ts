import { unique } from "../../common/collections.ts";
import { sentences } from "../../messages/message.ts";
import { JUDGE } from "../../messages/judge.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { siteOf, type Subject } from "../../rules/site.ts";
import { verdictOfAction } from "../by-action.ts";
import { allOf, findingAt, probablyReal, type Finding, type Outcome } from "../finding.ts";
import type { Lookup } from "../lookup.ts";
import type { Moves } from "../moves/moves.ts";
import { verdictOfMove } from "../moves/verdict.ts";
import { NO_VALUES, verdictOfUnmarked } from "../partial.ts";
import { isForcedByValues, lacksPaths } from "../replace-paths.ts";
import type { Replay } from "../replay/replay.ts";
import { doubtedByRebuild } from "../risk/risk.ts";
import { differencesOf, type Subjects } from "../subject.ts";
import { verdictOfForcing, verdictOfUpdate, type Verdict } from "../verdict.ts";
import { compareWithArguments } from "./deferred-policy.ts";
import type { Group } from "./references.ts";
import { Unknowns, type Pending, type Triggers } from "./unknowns.ts";
import { Upstream } from "./upstream.ts";

/** A change as far as it can be judged without the others. */
interface Draft {
  readonly known: readonly Finding[];
  readonly pending: readonly Pending[];
  readonly triggers?: Triggers | undefined;
}

const NO_TRIGGER = probablyReal("cascade", JUDGE.triggerUnknown);
const UNKNOWN_REASON = probablyReal("action", JUDGE.unknownReason);

const MAX_READS = 32;

/** Judges every change of a plan, each after those that it follows. */
export class Cascade {
  readonly #unknowns: Unknowns;
  readonly #upstream: Upstream;
  readonly #drafts = new Map<ResourceChange, Draft>();
  readonly #outcomes = new Map<ResourceChange, Outcome>();
  readonly #readsBehind = new Map<ResourceChange, readonly ResourceChange[]>();
  readonly #seen = new Set<ResourceChange | Group>();

  constructor(
    private readonly lookup: Lookup,
    private readonly subjects: Subjects,
    private readonly moves: Moves,
    replay: Replay,
  ) {
    this.#unknowns = new Unknowns(lookup, replay);
    this.#upstream = new Upstream(lookup, subjects.catalog, (resource) => this.#outcomes.get(resource));
  }

  outcomeOf(resource: ResourceChange): Outcome {
    this.#settleAll([resource]);
    return this.#outcomes.get(resource) ?? this.#settle(resource);
  }

  findingsOfOutput(name: string, subject: Subject): Finding[] {
    return differencesOf(subject).flatMap((difference) => {
      const site = siteOf(subject, difference);
      return site.kind === "unknown" ? (this.#findingOf(this.#unknowns.ofOutput(name, site)) ?? []) : findingAt(site);
    });
  }

  /** The verdict on an unknown value, or undefined if it does not count. */
  #findingOf(pending: Pending): Finding | undefined {
    const cause = this.#upstream.ofValue(pending);
    return cause ? { ...cause, site: pending.site } : pending.otherwise;
  }

  #findingsOf(pending: Pending): Finding[] {
    const finding = this.#findingOf(pending);
    const isDeferred = finding?.rule === "unknown-deferred-read";
    const edits = isDeferred ? compareWithArguments(pending.site, this.#readsOf([pending])) : undefined;
    if (finding === undefined || edits === undefined) return finding ? [finding] : [];
    return edits.length > 0 ? edits : [{ ...finding, reason: sentences(finding.reason, JUDGE.policySame) }];
  }

  /** The deferred reads that some values come from, directly or through one another. */
  #readsOf(pending: readonly Pending[]): ResourceChange[] {
    const groups = pending.flatMap(({ choices }) => choices.flatMap(({ groups }) => groups));
    const direct = groups.flatMap((group) => (group.length > MAX_READS ? [] : group.map(({ resource }) => resource)));
    const reads = direct.filter(({ action }) => action === "read");
    return unique(reads.flatMap((read) => [read, ...(this.#readsBehind.get(read) ?? [])])).slice(0, MAX_READS);
  }

  /** Depth first with a stack of its own, since a cascade may be longer than the call stack. */
  #settleAll(first: readonly ResourceChange[]): void {
    const stack: (ResourceChange | Group | { finish: ResourceChange })[] = [...first];
    for (let item = stack.pop(); item !== undefined; item = stack.pop()) {
      if ("finish" in item) {
        this.#outcomes.set(item.finish, this.#settle(item.finish));
        continue;
      }
      if (this.#seen.has(item)) continue;
      this.#seen.add(item);
      if (!("address" in item)) {
        for (const { resource } of item) stack.push(resource);
        continue;
      }
      const draft = this.#draft(item);
      this.#drafts.set(item, draft);
      stack.push({ finish: item });
      for (const { choices } of draft.triggers ? [...draft.pending, draft.triggers] : draft.pending)
        for (const { groups } of choices) for (const group of groups) stack.push(group);
    }
  }

  #draft(resource: ResourceChange): Draft {
    const { action, reason } = resource;
    if (action === "create" || action === "delete" || action === "forget" || action === "no-op")
      return { known: [], pending: [] };
    const subject = this.subjects.of(resource);
    const differences = differencesOf(action === "read" ? { ...subject, before: {} } : subject);
    const known: Finding[] = [];
    const pending: Pending[] = [];
    for (const difference of differences) {
      if (difference.kind === "unknown") {
        const unknown = this.#unknowns.ofResource(resource, subject, difference);
        if (unknown) pending.push(unknown);
      } else if (action !== "read") known.push(findingAt(siteOf(subject, difference)));
    }
    return {
      known,
      pending,
      triggers: reason === "replace_by_triggers" ? this.#unknowns.triggersOf(resource) : undefined,
    };
  }

  #settle(resource: ResourceChange): Outcome {
    const draft = this.#drafts.get(resource) ?? this.#draft(resource);
    this.#drafts.delete(resource);
    const findings = [...draft.known, ...draft.pending.flatMap((pending) => this.#findingsOf(pending))];
    if (resource.action === "read") this.#readsBehind.set(resource, this.#readsOf(draft.pending));
    const verdict = verdictOfMove(this.moves, resource) ?? verdictOfAction(resource);
    return { findings, ...(verdict ?? this.#verdict(resource, findings, draft)) };
  }

  #verdict(resource: ResourceChange, findings: readonly Finding[], { triggers }: Draft): Verdict {
    const { plan } = this.lookup;
    if (plan.format === "stream") return NO_VALUES;
    if (resource.action !== "replace") return doubtedByRebuild(verdictOfUpdate(resource, findings), findings);
    const isUnmarked = plan.format === "text" && lacksPaths(resource);
    const forcing = isUnmarked ? verdictOfUnmarked(plan, findings) : verdictOfForcing(resource, findings);
    const isTriggered = resource.reason === "replace_by_triggers";
    if (isForcedByValues(resource)) return forcing ?? UNKNOWN_REASON;
    const stated = isTriggered ? ((triggers && this.#upstream.ofTriggers(triggers)) ?? NO_TRIGGER) : UNKNOWN_REASON;
    return allOf<Verdict>(forcing ? [stated, forcing] : [stated]) ?? stated;
  }
}
