import type { Message } from "../messages/message.ts";
import { RULE } from "../messages/rules.ts";
import type { Rule } from "./rule.ts";
import { inDocument, placeNamed, type Place, type Site } from "./site.ts";

/** Where a rule holds, when the catalog says nothing about the attribute. */

export const providerOf = (type: string): string => type.slice(0, type.indexOf("_"));

/** Whether the value is the user's own data, or lies in some: a variable, a pattern, a policy, a payload. */
export function isLiteral(site: Site): boolean {
  const { subject, attribute, documents } = site;
  if (documents.at(-1)?.format === "iam-policy") return true;
  const ends = [...attribute.matchAll(/[.>]|$/g)].map(({ index }) => index);
  return ends.some((end) => placeNamed(subject, attribute.slice(0, end)).facts.has("literal"));
}

/** For a rule about what a provider stores, which says nothing of the inside of a document. */
export const outsideDocuments = (site: Site): boolean => !inDocument(site);

/** Whether the attribute is the name of the resource itself, which refers to nothing. */
export function isOwnName({ attribute, facts }: Place): boolean {
  return attribute === "metadata.name" || (!/[.>]/.test(attribute) && (attribute === "name" || facts.has("identity")));
}

/** Why the rule does not hold here. Undefined if it does. */
export function outOfScope(rule: Rule, site: Site): Message | undefined {
  const { type } = site.subject;
  if (rule.providers && type !== "" && !rule.providers.includes(providerOf(type))) return RULE.otherProvider;
  return rule.inLiteral?.(site) !== true && isLiteral(site) ? RULE.ownData : undefined;
}
