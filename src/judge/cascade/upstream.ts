import type { Catalog } from "../../catalog/catalog.ts";
import { cached } from "../../common/collections.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { JUDGE } from "../../messages/judge.ts";
import { moduleAddress, moduleCalls } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, hasUnknown, type Maybe } from "../../plan/value.ts";
import { allOf, doubted, isProvenReal, oneOf, probablyReal, type Cause, type Outcome } from "../finding.ts";
import type { Lookup } from "../lookup.ts";
import { sharesValue } from "./inference.ts";
import type { Choice, Group, Dependency } from "./references.ts";
import type { Pending, Triggers } from "./unknowns.ts";

/** In a larger group, looking for the follower's old value in every source would take quadratic time. */
const MAX_SEARCHED = 8;

/** The `depends_on` that holds back a data source's read: its own, or that of a module around it. */
function deferringDependency(
  lookup: Lookup,
  read: ResourceChange,
): { owner: string; targets: readonly string[] } | undefined {
  const own = lookup.config(read.address)?.dependsOn ?? [];
  if (own.length > 0) return { owner: read.address, targets: own };
  const calls = moduleCalls(lookup.parse(read.address).module);
  for (let depth = calls.length - 1; depth >= 0; depth--) {
    const targets =
      lookup.moduleConfig(moduleAddress(calls.slice(0, depth)))?.calls.get(calls[depth]?.name ?? "")?.dependsOn ?? [];
    if (targets.length > 0) return { owner: moduleAddress(calls.slice(0, depth + 1)), targets };
  }
  return undefined;
}

/** Turns the verdicts on upstream changes into verdicts on the values that come from them. */
export class Upstream {
  readonly #groups = new WeakMap<Group, Cause[]>();
  readonly #triggers = new WeakMap<Group, Cause[]>();

  constructor(
    private readonly lookup: Lookup,
    private readonly catalog: Catalog,
    /** Undefined for a change that is still being judged, which only a cycle of guesses can reach. */
    private readonly outcomeOf: (resource: ResourceChange) => Outcome | undefined,
  ) {}

  ofValue({ choices, site, proof }: Pending): Cause | undefined {
    const cause = allOf(choices.flatMap((choice) => this.#ofChoice(choice, site.before) ?? []));
    if (cause?.verdict === "spurious" && cause.rule === "cascade" && proof?.rest === undefined) {
      const reason = sentences(cause.reason, proof ? JUDGE.expressionSame : JUDGE.expressionHidden);
      return { ...cause, confidence: proof ? cause.confidence : "low", reason };
    }
    if (proof?.rest === undefined) return cause;
    // A doubt about the expression leaves the value in its cascade.
    return allOf(
      cause
        ? [
            isProvenReal(proof.rest)
              ? proof.rest
              : { ...cause, ...proof.rest, follows: cause.follows, roots: cause.roots },
            cause,
          ]
        : [proof.rest],
    );
  }

  /** Any change of what it names fires `replace_triggered_by`, whether or not a value turns unknown. */
  ofTriggers({ choices, named }: Triggers): Cause | undefined {
    const causes = choices.flatMap(({ groups }) => {
      const summaries = groups.flatMap((group) =>
        cached(this.#triggers, group, () => summary(group.flatMap((source) => this.#ofTrigger(source) ?? []))),
      );
      return oneOf(summaries) ?? [];
    });
    const cause = allOf(causes);
    return named || cause?.verdict !== "spurious" ? cause : doubted(cause, JUDGE.triggerGuessed);
  }

  #ofTrigger({ resource, attribute }: Dependency): Cause | undefined {
    const outcome = resource.action === "read" ? undefined : this.outcomeOf(resource);
    if (outcome === undefined) return undefined;
    const isKnown = attribute !== undefined && !hasUnknown(child(resource.after, attribute));
    const own =
      attribute === undefined || resource.action === "create"
        ? undefined
        : this.#ofAttribute(resource, outcome, attribute);
    const basis = own ?? (isKnown && resource.action !== "create" ? undefined : outcome);
    return basis && follow(resource, basis, JUDGE.triggered(resource));
  }

  /** The verdict on the change of one attribute, or of the one that it copies. */
  #ofAttribute(
    { type, before }: ResourceChange,
    { findings }: Outcome,
    attribute: string | undefined,
  ): Cause | undefined {
    const original = attribute && this.catalog.at(type, attribute, before).text("mirrors");
    return allOf(findings.filter(({ site, doubtOnly }) => !doubtOnly && site.path[0] === (original ?? attribute)));
  }

  #ofChoice({ groups, guessed }: Choice, before: Maybe): Cause | undefined {
    const matching = groups
      .filter((group) => group.length <= MAX_SEARCHED)
      .flat()
      .filter((source) => sharesValue(source, before));
    const matched = matching.flatMap((source) => this.#ofSource(source) ?? []);
    const all = (): Cause[] =>
      groups.flatMap((group) =>
        cached(this.#groups, group, () => summary(group.flatMap((source) => this.#ofSource(source) ?? []))),
      );
    const cause = matched.length > 0 && matched.every(isProvenReal) ? allOf(matched) : oneOf([...matched, ...all()]);
    return cause && guessed === true ? doubted(cause, JUDGE.guessedSource) : cause;
  }

  #ofSource({ resource, attribute }: Dependency): Cause | undefined {
    const outcome = this.outcomeOf(resource);
    if (outcome === undefined) return undefined;

    const own = this.#ofAttribute(resource, outcome, attribute);
    if (!hasUnknown(attribute === undefined ? resource.after : child(resource.after, attribute))) {
      // A known value cannot be what makes the follower unknown, but its change is a part of the follower's.
      return own && isProvenReal(own) ? follow(resource, own, JUDGE.fromChanged(resource)) : undefined;
    }
    if (resource.action === "read") return this.#ofRead(resource, outcome);
    const basis = resource.action === "update" && own ? own : outcome;
    const { action } = resource;
    const from =
      action === "create" ? JUDGE.fromCreated : action === "replace" ? JUDGE.fromReplaced : JUDGE.fromUpdated;
    if (!isProvenReal(basis)) {
      const spurious = basis.confidence === "low" ? JUDGE.sourceProbablySpurious : JUDGE.sourceSpurious;
      return follow(
        resource,
        basis,
        sentences(from(resource), basis.verdict === "real" ? JUDGE.sourceUncertain : spurious),
      );
    }
    const cause = follow(resource, basis, from(resource));
    return action === "create" || action === "replace" || basis === own ? cause : doubted(cause, JUDGE.mayStay);
  }

  #ofRead(read: ResourceChange, outcome: Outcome): Cause {
    const rule = "unknown-deferred-read";
    if (outcome.roots.length > 0) {
      const roots = outcome.roots.map(({ address }) => address);
      const reason = sentences(JUDGE.readAfter({ address: read.address, roots }), JUDGE.mayStay);
      return { ...outcome, confidence: "low", rule, reason };
    }
    const held = deferringDependency(this.lookup, read);
    const heldBy = outcome.heldBy ?? held?.owner;
    const why = held ? JUDGE.readHeldBy({ address: read.address, ...held }) : JUDGE.readDuringApply(read);
    return { ...probablyReal(rule, sentences(why, JUDGE.mayStay)), heldBy };
  }
}

function follow(resource: ResourceChange, basis: Cause, reason: Message): Cause {
  const roots = basis.roots.length > 0 ? basis.roots : [resource];
  return { verdict: basis.verdict, confidence: basis.confidence, rule: "cascade", reason, follows: [resource], roots };
}

/** Many causes, as the at most two that decide their verdict among others. */
function summary(causes: readonly Cause[]): Cause[] {
  return [causes.filter(isProvenReal), causes.filter((cause) => !isProvenReal(cause))].flatMap(
    (some) => allOf(some) ?? [],
  );
}
