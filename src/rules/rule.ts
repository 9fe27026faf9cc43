import type { Facts } from "../catalog/catalog.ts";
import type { Message } from "../messages/message.ts";
import { MATTERS_WHEN, SUMMARY } from "../messages/rules.ts";
import type { Scalar, Value } from "../plan/value.ts";
import type { Place, Site } from "./site.ts";

/**
 * How strong an equivalence is at one attribute.
 * `proven`: spurious, with high confidence. `likely`: spurious, low. `unlikely`: real, low. `matters`: nothing.
 */
export type Strength = "proven" | "likely" | "unlikely" | "matters";

export interface Opinion {
  readonly strength: Strength;
  /** In place of the rule's own sentences. */
  readonly reason?: Message | undefined;
  /** The doubt is about these values, so the catalog's word that the rule applies does not lift it. */
  readonly final?: boolean;
}

/** It proves the difference real, and no catalog fact overrules it. */
export interface Refutation extends Omit<Opinion, "strength"> {
  readonly strength: "refuted";
}

/** One kind of equivalence. It has at least one of `canonical`, `compare` and `open`. */
export interface Rule<Other = Refutation> {
  readonly id: string;
  readonly summary: Message;
  readonly mattersWhen: Message;
  /** Maps a value to its one spelling. Such rules compose, and elements pair by them. */
  readonly canonical?: (value: Scalar, place: Place) => Scalar;
  /** For an equivalence that takes both sides to see. */
  readonly compare?: (site: Site) => Opinion | Strength | Other | undefined;
  /** `compare` may refute, so it is asked even when an earlier rule has proven the sides alike. */
  readonly refutes?: boolean;
  /** Reads a string as a document, whose content is then compared. */
  readonly open?: (text: string, place: Place) => Value | undefined;
  /** What `canonical` or `open` is worth where the catalog is silent. The default is `likely`. */
  readonly strength?: (site: Site) => Strength;
  /** Whether it holds for secrets, in which any byte may count. */
  readonly forSecrets?: boolean;
  /** Whether it holds in the user's own data, where nothing but layout is spurious. */
  readonly inLiteral?: (site: Site) => boolean;
  /** The providers that it was written for, by the prefix of their types. The default is any. */
  readonly providers?: readonly string[];
}

type Definition<Other> = Omit<Rule<Other>, "summary" | "mattersWhen"> & { readonly id: keyof typeof SUMMARY };

export function defineRule(rule: Definition<never> | (Definition<Refutation> & { readonly refutes: true })): Rule {
  const { id, canonical, compare, refutes, open, strength, forSecrets, inLiteral, providers } = rule;
  const [summary, mattersWhen] = [SUMMARY[id], MATTERS_WHEN[id]];
  // With the same fields in the same order, a loop over the rules is faster.
  return { id, summary, mattersWhen, canonical, compare, refutes, open, strength, forSecrets, inLiteral, providers };
}

export function onString(
  canonical: (text: string, place: Place) => string | undefined,
): (value: Scalar, place: Place) => Scalar {
  return (value, place) => (typeof value === "string" ? (canonical(value, place) ?? value) : value);
}

/** What the catalog says of a rule at an attribute. */
export function catalogSays(facts: Facts, ruleId: string): "applies" | "matters" | undefined {
  return facts.first(["applies", "matters"], ruleId)?.kind as "applies" | "matters" | undefined;
}
