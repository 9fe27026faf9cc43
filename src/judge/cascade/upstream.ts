import type { Catalog } from "../../catalog/catalog.ts";
import { cached } from "../../common/collections.ts";
import { moduleAddress, moduleCalls } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, hasUnknown, type Maybe } from "../../plan/value.ts";
import { code, codeList } from "../../messages/prose.ts";
import { allOf, doubted, isProvenReal, oneOf, type Cause, type Outcome } from "../finding.ts";
import type { Lookup } from "../lookup.ts";
import { mention, mentionAll, say, sentences, type Words } from "../words.ts";
import { sharesValue } from "./bridge.ts";
import type { Choice, Group, Dependency } from "./references.ts";
import type { Pending, Triggers } from "./unknowns.ts";

/** In a larger group, looking for the follower's old value in every source would take quadratic time. */
const MAX_SEARCHED = 8;
const HIDDEN_EDIT = "The plan does not show the rest of the expression, so check that it was not edited as well.";
const REPLAYED = "With the old value from there, the expression gives exactly what the state has.";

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
      const reason = sentences(cause.reason, proof ? REPLAYED : HIDDEN_EDIT);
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
    return named || cause?.verdict !== "spurious"
      ? cause
      : doubted(cause, "The plan does not name the trigger, so check that it is this one.");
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
    const reason = say`${code("replace_triggered_by")} fires on the ${basis?.verdict ?? ""} change of ${mention(resource)}.`;
    return basis && follow(resource, basis, reason);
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
    return cause && guessed === true
      ? doubted(cause, "Only a likeness of their old values links the two, so check the expression.")
      : cause;
  }

  #ofSource({ resource, attribute }: Dependency): Cause | undefined {
    const outcome = this.outcomeOf(resource);
    if (outcome === undefined) return undefined;
    const name = mention(resource);
    const own = this.#ofAttribute(resource, outcome, attribute);
    if (!hasUnknown(attribute === undefined ? resource.after : child(resource.after, attribute))) {
      // A known value cannot be what makes the follower unknown, but its change is a part of the follower's.
      return own && isProvenReal(own)
        ? follow(resource, own, say`It comes from a value of ${name} that really changes.`)
        : undefined;
    }
    if (resource.action === "read") return this.#ofRead(resource, outcome);
    const basis = resource.action === "update" && own ? own : outcome;
    const verb = resource.action === "create" ? "created" : resource.action === "replace" ? "replaced" : "updated";
    if (basis.verdict === "spurious") {
      const probably = basis.confidence === "low" ? "probably " : "";
      return follow(resource, basis, say`It comes from ${name}, which is ${probably}${verb} without a real cause.`);
    }
    if (!isProvenReal(basis))
      return follow(resource, basis, say`It comes from ${name}, which is ${verb} for a cause that is in doubt.`);
    if (verb !== "updated" || basis === own)
      return follow(resource, basis, say`It comes from ${name}, which is really ${verb}.`);
    return doubted(
      follow(resource, basis, say`It is unknown only because ${name} is updated.`),
      "Check whether the value will really change.",
    );
  }

  #ofRead(read: ResourceChange, outcome: Outcome): Cause {
    const name = mention(read);
    const rule = "unknown-deferred-read";
    if (outcome.roots.length > 0) {
      const roots = mentionAll(outcome.roots.map(({ address }) => address));
      const reason = say`It comes from ${name}, which cannot be read before ${roots} is applied. Check whether it will give another value.`;
      return { ...outcome, confidence: "low", rule, reason };
    }
    const held = deferringDependency(this.lookup, read);
    const heldBy = outcome.heldBy ?? held?.owner;
    const why =
      held && say` because ${mention({ address: held.owner })} has ${code("depends_on")} ${codeList(held.targets)}`;
    const reason = say`It comes from ${name}, whose read is put off until the apply${why ?? ""}. Terraform acts on it as if it had changed, whether or not it does.`;
    return { verdict: "real", confidence: "low", rule, reason, follows: [], roots: [], heldBy };
  }
}

function follow(resource: ResourceChange, basis: Cause, reason: Words): Cause {
  const roots = basis.roots.length > 0 ? basis.roots : [resource];
  return { verdict: basis.verdict, confidence: basis.confidence, rule: "cascade", reason, follows: [resource], roots };
}

/** Many causes, as the at most two that decide their verdict among others. */
function summary(causes: readonly Cause[]): Cause[] {
  return [causes.filter(isProvenReal), causes.filter((cause) => !isProvenReal(cause))].flatMap(
    (some) => allOf(some) ?? [],
  );
}
