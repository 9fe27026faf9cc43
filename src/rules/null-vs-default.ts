import { equal, isEmpty, isNull, isScalar, textOf, type Maybe } from "../plan/value.ts";
import { defineRule, type Opinion } from "./rule.ts";
import { becomesUnset, inDocument, isElement, loneValue, placeNamed, wasUnset, type Place, type Site } from "./site.ts";

/** Whether a value is the catalog's default, or undefined if the catalog has none. */
export function isDefault(place: Place, value: Maybe): boolean | undefined {
  const defaults = place.facts.all("default");
  if (defaults.length === 0) return undefined;
  const text = textOf(value)?.toLowerCase();
  return defaults.some((one) => equal(one, value) || (text !== undefined && textOf(one)?.toLowerCase() === text));
}

function zeroAgainstNull(site: Site): Opinion {
  const legacy = placeNamed(site.subject, "").facts.has("legacy-sdk");
  if (legacy && isNull(site.after))
    return { standing: "proven", reason: "This provider stores zero or `false` for an attribute that is not set." };
  return { standing: "likely" };
}

export const nullVsDefault = defineRule({
  id: "null-vs-default",
  summary: "One side leaves the attribute unset, and the other spells out its default.",
  mattersWhen: "The value is not the default of this attribute, or the default has changed.",
  forSecrets: true,
  compare(site) {
    const value = loneValue(site);
    if (inDocument(site) || isElement(site) || !isScalar(value) || isEmpty(value)) return undefined;
    if (!wasUnset(site) && !becomesUnset(site)) return undefined;
    const known = isDefault(site, value);
    // A stored 0 may be a value that someone chose.
    const wasZero = site.before === 0 && !isNull(site.after);
    if (known !== undefined) return known ? (wasZero ? "likely" : "proven") : undefined;
    return value === 0 || value === false ? zeroAgainstNull(site) : undefined;
  },
});
