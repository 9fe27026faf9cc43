import { RULE } from "../../messages/rules.ts";
import { isStandIn } from "../../plan/unshown.ts";
import { child, isEmpty, stringAt, type Maybe } from "../../plan/value.ts";
import { defineRule, type Opinion, type Refutation } from "../rule.ts";
import { placeNamed, type Site } from "../site.ts";

const numberAt = (value: Maybe, name: string): number | undefined => {
  const found = child(value, name);
  return typeof found === "number" ? found : undefined;
};

/** A name made of words: only a separator that the state lacks is in question. */
function judgeWords(site: Site, result: string): Opinion | Refutation | undefined {
  if (site.attribute !== "separator" || !isEmpty(site.before) || typeof site.after !== "string") return undefined;
  // The name cannot be taken apart without its length and its prefix, which text hides.
  if (site.subject.isPartial && result.includes(site.after)) return { strength: "likely", final: true };
  const prefix = stringAt(site.subject.before, "prefix") ?? "";
  const name = result.startsWith(prefix) ? result.slice(prefix.length) : result;
  const words = site.after === "" ? [name] : name.split(site.after);
  const count = (numberAt(site.subject.before, "length") ?? 2) + Number(prefix !== "");
  if (words.some((word) => /[^A-Za-z\d]/.test(word)) || (site.after !== "" && words.length !== count))
    return { strength: "refuted", reason: RULE.otherSeparator };
  // The provider's words have only small letters. A digit or a capital is weak evidence of a separator.
  if (words.some((word) => /[^a-z]/.test(word)))
    return { strength: "likely", reason: RULE.unclearSeparator, final: true };
  return { strength: "proven", reason: site.after === "" ? RULE.noSeparator : RULE.sameSeparator };
}

const CLASSES = new Map([
  ["upper", /[A-Z]/g],
  ["lower", /[a-z]/g],
  ["numeric", /\d/g],
  ["number", /\d/g],
  ["special", /[^A-Za-z\d]/g],
]);

/** A random string: an import stores the default settings, or none, whatever the string was made with. */
function judgeCharacters(site: Site, result: string): Opinion | Refutation | undefined {
  const { attribute, before, after } = site;
  if (attribute === "length" && before === null) return { strength: after === result.length ? "proven" : "refuted" };
  const pattern = CLASSES.get(attribute.replace(/^min_/, ""));
  if (pattern === undefined) return undefined;
  const count = result.match(pattern)?.length ?? 0;
  if (typeof after === "number" && count < after) return undefined;
  if (after === false && count > 0) return { strength: "refuted", reason: RULE.resultDiffers };
  if (before === null) return { strength: "proven" };
  return before === true || before === 0 ? { strength: "likely" } : undefined;
}

export const storedResult = defineRule({
  id: "stored-result",
  inLiteral: () => true,
  forSecrets: true,
  refutes: true,
  compare(site) {
    for (const name of ["id", "result"]) {
      const kind = placeNamed(site.subject, name).facts.text("generates");
      const result = stringAt(site.subject.before, name);
      if (kind === undefined || result === undefined) continue;
      const judgeResult = kind === "words" ? judgeWords : judgeCharacters;
      if (!isStandIn(result)) return judgeResult(site, result);
      return judgeResult(site, "") && { strength: "unlikely", reason: RULE.hiddenResult, final: true };
    }
    return undefined;
  },
});
