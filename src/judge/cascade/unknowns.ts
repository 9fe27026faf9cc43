import { constantOf } from "../../configuration/resolve.ts";
import type { Difference } from "../../diff/diff.ts";
import { sentences } from "../../messages/message.ts";
import { JUDGE } from "../../messages/judge.ts";
import { RULE } from "../../messages/rules.ts";
import type { Expression, Setting } from "../../plan/configuration.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { isEmpty, isList, isNull, type Maybe } from "../../plan/value.ts";
import { siteOf, type Site, type Subject } from "../../rules/site.ts";
import { probablyReal, probablySpurious, surelySpurious, type Finding } from "../finding.ts";
import type { Lookup } from "../lookup.ts";
import { isNamedBy } from "../replace-paths.ts";
import { proofOf, wantedAt, type Proof } from "../replay/proof.ts";
import type { Replay } from "../replay/replay.ts";
import { Inference, sharesValue } from "./inference.ts";
import { joinTraces, partOf, References, type Choice, type Scope } from "./references.ts";

/** An unknown value whose verdict waits for those of its sources. */
export interface Pending {
  readonly site: Site;
  readonly choices: readonly Choice[];
  readonly proof?: Proof | undefined;
  /** What stands if no source explains it. Undefined: the value is computed, and does not count. */
  readonly otherwise: Finding | undefined;
}

export interface Triggers {
  readonly named: boolean;
  readonly choices: readonly Choice[];
}

function untraced(site: Site, doubtOnly = false): Finding {
  return { ...probablyReal("unknown-value", JUDGE.untraced), site, doubtOnly };
}

function unsetComputed(site: Site): Finding {
  const rule = "unknown-unset-computed";
  const cause = isNull(site.before)
    ? surelySpurious(rule, JUDGE.computed)
    : probablySpurious(rule, sentences(JUDGE.computed, RULE.checkRemoved));
  return { ...cause, site };
}

/** Decides which unknown values are computed, and finds the sources of the rest. */
export class Unknowns {
  readonly #references: References;
  readonly #inference: Inference;

  constructor(
    private readonly lookup: Lookup,
    private readonly replay: Replay,
  ) {
    this.#references = new References(lookup);
    this.#inference = new Inference(lookup, this.#references);
  }

  ofOutput(name: string, site: Site): Pending {
    const expression = this.lookup.plan.configuration?.outputs.get(name);
    const proof = proofOf(site, this.replay.ofOutput(name, wantedAt(site)));
    const scope = { module: "", key: "", before: site.before };
    const choices = proof?.choices ?? this.#choices(expression ? [expression] : [], scope);
    return { site, choices, proof, otherwise: untraced(site) };
  }

  ofResource(resource: ResourceChange, subject: Subject, difference: Difference): Pending | undefined {
    const { path, before } = difference;
    const setting = this.lookup.setting(resource, path);
    const isNamed = path[0] !== "id" && isNamedBy(resource, path);
    // A list that the configuration lacks may come from a dynamic block.
    const isUnset = setting.state === "unset" ? !isList(before) : this.#isSetToNull(resource, setting);
    const isConsequence = resource.action === "replace" && !subject.forces(difference);
    if (!isNamed && (isUnset || (isConsequence && setting.state !== "set"))) return undefined;

    const site = siteOf(subject, difference);
    if (isUnset) return { site, choices: [], otherwise: unsetComputed(site) };
    const replayed = setting.state === "unset" ? undefined : this.replay.ofResource(resource, wantedAt(site));
    if (replayed?.value === null && replayed.sources.length === 0) {
      return isNamed ? { site, choices: [], otherwise: unsetComputed(site) } : undefined;
    }
    const proof = proofOf(site, replayed);
    if (proof) return { site, choices: proof.choices, proof, otherwise: untraced(site) };
    const scope = this.#scopeOf(resource, before);
    if (isNamed || setting.state === "set") {
      return { site, choices: this.#choices(setting.expressions, scope, resource), otherwise: untraced(site) };
    }
    if (site.facts.has("mirrors") && resource.action === "replace") return undefined;
    const isComputed = site.facts.has("computed") || isEmpty(before);
    const choices =
      setting.expressions.length > 0
        ? this.#choices(setting.expressions, scope, resource)
        : this.#byOldValue(resource, before);
    return { site, choices, otherwise: isComputed ? undefined : untraced(site, true) };
  }

  #isSetToNull({ address }: ResourceChange, { state, expressions }: Setting): boolean {
    const isNullVariable = (expression: Expression): boolean =>
      constantOf(this.lookup, expression, this.lookup.parse(address).module) === null;
    return state === "set" && expressions.length > 0 && expressions.every(isNullVariable);
  }

  /** What may have fired `replace_triggered_by`. Only the source names it. */
  triggersOf(resource: ResourceChange): Triggers {
    const named = this.lookup.config(resource.address)?.triggers ?? [];
    const scope = this.#scopeOf(resource, undefined);
    if (named.length > 0)
      return { named: true, choices: named.flatMap((one) => this.#references.trace(one, scope).choices) };
    const inferred = this.#inference.byDependencies(resource, undefined);
    return { named: false, choices: inferred ? [inferred] : [] };
  }

  #scopeOf({ address }: ResourceChange, before: Maybe): Scope {
    const { module, key } = this.lookup.parse(address);
    return { module, key, forEach: this.lookup.config(address)?.forEach, before };
  }

  /** The sources of a value that one of the expressions gives. Without expressions, they are inferred from the state. */
  #choices(expressions: readonly Expression[], scope: Scope, resource?: ResourceChange): readonly Choice[] {
    const joined = joinTraces(expressions.map((expression) => this.#references.trace(expression, scope)));
    const { choices, isIncomplete } = expressions.length > 1 ? partOf(joined) : joined;
    if (!isIncomplete && expressions.length > 0) return choices;
    const inferred =
      (resource && this.#inference.byDependencies(resource, scope.before)) ??
      this.#inference.byValue(scope.before, resource);
    return [...choices, inferred];
  }

  /** A value that may be computed follows another resource only if it held that one's old value. */
  #byOldValue(resource: ResourceChange, before: Maybe): Choice[] {
    if (isEmpty(before)) return [];
    const { groups, guessed } = this.#inference.byValue(before, resource);
    const isFromOthers = groups.every((group) => group[0] !== undefined && sharesValue(group[0], before));
    return guessed === true || !isFromOthers ? [] : [{ groups }];
  }
}
