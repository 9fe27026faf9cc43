import { cached } from "../../common/collections.ts";
import { child, children, entries, hasUnknown, isList, isZero, keyOf, textOf } from "../../plan/value.ts";
import type { Maybe, Value } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";
import { placeNamed, placeWithin, type Place, type Subject } from "../site.ts";
import { enumAlias } from "./enum-alias.ts";

/** Beyond this, one rule's sources times its ports are not spread out. */
const MAX_SPREAD = 10_000;

/** A rule for every protocol covers every port. */
const coversAllPorts = (rule: Value): boolean => /^(-1|all)$/i.test(textOf(child(rule, "protocol")) ?? "");

/** One text for each single permission of a rule. `members` are its lists, each element of which is granted alone. */
function permissionsOf(rule: Value, place: Place, members: readonly string[]): string[] {
  const set = entries(rule)
    .map(([name, value]) => [String(name), value] as const)
    .filter(([name, value]) => !isZero(value) && !(/^(from|to)_port$/.test(name) && coversAllPorts(rule)));
  const serialize = (name: string, value: Value): string =>
    `${name}=${keyOf(typeof value === "string" ? (enumAlias.canonical?.(value, placeWithin(place, [name])) ?? value) : value)}`;
  const rest = set.flatMap(([name, value]) => (members.includes(name) ? [] : serialize(name, value))).sort();
  const granted = set.flatMap(([name, value]) =>
    members.includes(name) ? (isList(value) ? value : [value]).map((one) => serialize(name, one)) : [],
  );
  return granted.length === 0 || granted.length > MAX_SPREAD
    ? [`${rest.join()} ${granted.join()}`]
    : granted.map((one) => `${rest.join()} ${one}`);
}

function grantsTheSame(subject: Subject, attribute: string): boolean {
  const place = placeNamed(subject, attribute);
  const members = children(place.facts.get("grants")).map((name) => textOf(name) ?? "");
  const spread = (rules: Maybe): Set<string> =>
    new Set(children(rules).flatMap((rule) => permissionsOf(rule, place, members)));
  const [before, after] = [child(subject.before, attribute), child(subject.after, attribute)];
  if (members.length === 0 || subject.isPartial || hasUnknown(after)) return false;
  const [old, fresh] = [spread(before), spread(after)];
  return old.size === fresh.size && [...old].every((one) => fresh.has(one));
}

const answers = new WeakMap<Subject, Map<string, boolean>>();

export const samePermissions = defineRule({
  id: "same-permissions",
  forSecrets: true,
  compare({ subject, path: [attribute] }) {
    if (typeof attribute !== "string" || !subject.catalog.knows(subject.type, "grants")) return undefined;
    const known = cached(answers, subject, () => new Map<string, boolean>());
    return cached(known, attribute, () => grantsTheSame(subject, attribute)) ? "proven" : undefined;
  },
});
