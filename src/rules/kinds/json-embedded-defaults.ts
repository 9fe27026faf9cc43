import { RULE } from "../../messages/rules.ts";
import { child, equal, isEmpty, isNull, isScalar, isZero, textOf } from "../../plan/value.ts";
import { soundsDefault } from "../forms.ts";
import { isDefault } from "./null-vs-default.ts";
import { defineRule } from "../rule.ts";
import { inDocument, isElement } from "../site.ts";

export const jsonEmbeddedDefaults = defineRule({
  id: "json-embedded-defaults",
  inLiteral: ({ facts }) => facts.has("default"),
  forSecrets: true,
  compare(site) {
    const isGone = isNull(site.after);
    const value = isGone ? site.before : site.after;
    if (!inDocument(site) || isElement(site) || isNull(site.before) === isGone || isEmpty(value)) return undefined;
    const sibling = site.facts.text("mirrors");
    if (sibling !== undefined && equal(child(isGone ? site.parent.before : site.parent.after, sibling), value))
      return "likely";
    const known = isDefault(site, value);
    if (known !== undefined) return known ? "proven" : undefined;
    if (site.documents.at(-1)?.format !== "json-formatting" || !isScalar(value) || !(isGone || site.forces))
      return undefined;
    if (isZero(value) || soundsDefault(textOf(value) ?? "")) return { strength: "likely", final: true };
    return isGone && site.forces ? { strength: "unlikely", reason: RULE.onlyRemoves, final: true } : undefined;
  },
});
