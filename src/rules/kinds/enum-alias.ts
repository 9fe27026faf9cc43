import { snakeCase } from "../../plan/path.ts";
import { children, isList, textOf, valueAt, type Maybe, type Value } from "../../plan/value.ts";
import { holdsName, isEnumWord } from "../forms.ts";
import { defineRule, onString } from "../rule.ts";
import { bothTexts, type Place, type Site } from "../site.ts";

/** One text for a word, or for a list of words in any order. */
function spelling(value: Maybe): string {
  const words = isList(value) ? value : [value];
  return words
    .map((word) => textOf(word)?.toLowerCase().replaceAll(", ", ","))
    .sort()
    .join("\n");
}

function synonymsOf({ facts }: Place, value: Maybe): readonly Value[] | undefined {
  const groups = facts.all("synonyms").map(children);
  return groups.length === 0 ? undefined : groups.find((group) => group.map(spelling).includes(spelling(value)));
}

/** `["ALL"]` against the list that it stands for. */
function isListAlias(site: Site): boolean {
  if (!site.facts.has("synonyms") || typeof site.path.at(-1) !== "number") return false;
  const group = synonymsOf(site, valueAt(site.subject.before, site.beforePath.slice(0, -1)));
  return group !== undefined && group === synonymsOf(site, valueAt(site.subject.after, site.path.slice(0, -1)));
}

const bare = (word: string): string => word.replace(/[-_ ]/g, "").toLowerCase();

/** `kv-v2` extends `kv`, and `TIER_BASIC` extends `BASIC`. */
function extendsWord(long: string, short: string): boolean {
  const [whole, part] = [snakeCase(long), snakeCase(short)];
  return /[-_.]/.test(long) && (whole.startsWith(`${part}_`) || whole.endsWith(`_${part}`));
}

const CHOICE =
  /(^|_)(type|tier|sku|mode|class|kind|edition|protocol|engine|format|charset|encoding|algorithm|level|sku_name|region|zone|location|plan|provider|state|strategy|policy)$/;

export const enumAlias = defineRule({
  id: "enum-alias",
  canonical: onString((text, place) => textOf(synonymsOf(place, text)?.find((word) => !isList(word)))),
  strength: () => "proven",
  compare(site) {
    if (isListAlias(site)) return "proven";
    const [before = "", after = ""] = bothTexts(site) ?? [];
    if (!isEnumWord(before) || !isEnumWord(after) || !CHOICE.test(site.name) || holdsName(site.name)) return undefined;
    if (before.toLowerCase() === after.toLowerCase()) return undefined;
    if (bare(before) === bare(after)) return { strength: "likely", final: true };
    // Where the catalog knows the attribute, it would know its synonyms too.
    const isNotInCatalog = site.forces && !site.facts.has("forces");
    return isNotInCatalog && (extendsWord(before, after) || extendsWord(after, before))
      ? { strength: "unlikely", final: true }
      : undefined;
  },
});
