import { RULE } from "../../messages/rules.ts";
import { child, eachLeaf, entries, isZero, textOf, UNKNOWN, valueAt, type Maybe } from "../../plan/value.ts";
import { isArmId, lastSegment } from "../forms.ts";
import { isStoredInRightArgument, movesIntoBlock } from "../migration.ts";
import { defineRule, type Opinion, type Refutation } from "../rule.ts";
import { becomesUnset, bothTexts, inDocument, placeNamed, wasUnset, type Site } from "../site.ts";

function textsIn(value: Maybe): string[] {
  const texts: string[] = [];
  eachLeaf(value, (leaf) => {
    if (!isZero(leaf)) texts.push(textOf(leaf) ?? "");
  });
  return texts;
}

const formsOf = (text: string): string[] =>
  isArmId(text) ? [text.toLowerCase(), lastSegment(text)] : [text, lastSegment(text)];

/** Whether every old value is among the new ones, in full or as the last segment of an identifier. */
function carriesOver(old: readonly string[], fresh: readonly string[]): boolean {
  const whole = new Set(fresh);
  const any = new Set(fresh.flatMap(formsOf));
  return old.length > 0 && old.every((text) => any.has(text) || formsOf(text).some((spelling) => whole.has(spelling)));
}

function judgePair(old: Maybe, fresh: Maybe, isKnown: boolean): Opinion | Refutation | undefined {
  const [from, to] = [textsIn(old), textsIn(fresh)];
  if (carriesOver(from, to)) {
    if (isKnown) return { strength: from.length === to.length ? "proven" : "likely", final: true };
    return from.some((text) => text.length >= 3 && text !== "true") ? { strength: "likely" } : undefined;
  }
  if (from.length === 0 || to.length === 0) return undefined;
  // One id may take the place of several names: a group, a namespace.
  const segments = to.filter(isArmId).flatMap((id) => id.toLowerCase().split("/"));
  if (from.every((text) => segments.includes(text.toLowerCase()))) return { strength: "likely", final: true };
  if (!isKnown) return undefined;
  if (typeof old === "string" && typeof fresh === "string" && isArmId(fresh) && !old.includes("/"))
    return { strength: "refuted", reason: RULE.otherResource };
  // A flag cannot be compared with the choice that replaced it.
  const isFlag = [...from, ...to].includes("true");
  return { strength: isFlag ? "likely" : "unlikely", final: true };
}

/** Whether a generated name gives way to the prefix that it was made from, which another argument held. */
function takesOverPrefix(site: Site): boolean {
  const [before, after] = bothTexts(site) ?? [];
  if (!site.forces || inDocument(site) || !before || !after || !before.startsWith(after)) return false;
  return entries(site.parent.before).some(([name, old]) => {
    const fresh = child(site.parent.after, name);
    return old === after && (isZero(fresh) || fresh === UNKNOWN) && /name|prefix/.test(String(name));
  });
}

export const attributeMigration = defineRule({
  id: "attribute-migration",
  inLiteral: () => true,
  forSecrets: true,
  refutes: true,
  compare(site: Site) {
    if (isStoredInRightArgument(site)) return { strength: "proven", reason: RULE.sameIds };
    if (movesIntoBlock(site)) return "proven";
    if (takesOverPrefix(site)) return { strength: "unlikely", reason: RULE.wasPrefix, final: true };
    const isNew = wasUnset(site);
    if (inDocument(site) || !(isNew || becomesUnset(site))) return undefined;
    const { subject, path, beforePath } = site;
    if (isZero(isNew ? site.after : site.before)) return undefined;
    if (!site.forces && !subject.catalog.knows(subject.type, "successor")) return undefined;
    // An element stands for its whole list.
    const depth = path.findLastIndex((step) => typeof step === "string");
    const own = String(path[depth]);
    const [before, after] = [
      valueAt(subject.before, beforePath.slice(0, depth)),
      valueAt(subject.after, path.slice(0, depth)),
    ];
    const prefix = site.attribute.slice(0, -own.length);
    const succeeds = (a: string, b: string): boolean =>
      placeNamed(subject, prefix + a)
        .facts.all("successor")
        .includes(b);
    if (depth < 0 || (site.kind !== "value" && typeof path.at(-1) === "string")) return undefined;
    const opinions = entries(isNew ? before : after).flatMap(([step, value]) => {
      const name = String(step);
      const other = child(isNew ? after : before, name);
      if (name === own || isZero(value)) return [];
      const isKnown = succeeds(name, own) || succeeds(own, name);
      if (!isKnown && !(isZero(other) && site.forces)) return [];
      if (isKnown && !isZero(other) && other !== UNKNOWN && !carriesOver(textsIn(other), textsIn(value))) return [];
      return (
        (isNew ? judgePair(value, child(after, own), isKnown) : judgePair(child(before, own), value, isKnown)) ?? []
      );
    });
    return opinions.find(({ strength }) => strength === "proven") ?? opinions[0];
  },
});
