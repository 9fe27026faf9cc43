import {
  equal,
  isEmpty,
  isNull,
  isObject,
  isScalar,
  isZero,
  textOf,
  type Maybe,
  type Scalar,
} from "../../plan/value.ts";
import { DRIFTED } from "../evidence.ts";
import { holdsName, isArmId, isEnumWord, parseArn, soundsDefault } from "../forms.ts";
import { defineRule, type Opinion } from "../rule.ts";
import { becomesUnset, inDocument, isElement, isLegacy, loneValue, wasUnset, type Place, type Site } from "../site.ts";

/** Whether the plan has what an argument becomes once it is dropped: its default, or zero where it has none. */
export function takesDefault(site: Site): boolean {
  if (site.kind !== "value" || site.subject.setting(site.path) === "set") return false;
  // A computed argument that is dropped keeps its value, so someone wrote the new one.
  return !site.facts.has("computed") && (isDefault(site, site.after) ?? isZero(site.after));
}

/** Whether a value is the catalog's default, or undefined if the catalog has none. */
export function isDefault(place: Place, value: Maybe): boolean | undefined {
  const defaults = place.facts.all("default");
  if (defaults.length === 0) return undefined;
  const text = textOf(value)?.toLowerCase();
  return defaults.some((one) => equal(one, value) || (text !== undefined && textOf(one)?.toLowerCase() === text));
}

const guess = (reason?: string): Opinion => ({ standing: "likely", final: true, ...(reason && { reason }) });

// The rule's summary speaks of a default, so it is only for a value that is known to be one.
const FILLED_IN =
  "The state has no value for it, as after an import or a provider upgrade. Check that the live object already has the new value.";
const ZERO =
  "One side is unset, and the other has a zero value, which providers often store for none. Check that they mean the same here.";

/** Go's zero time, and the epoch. */
const isZeroTime = (value: Scalar): boolean =>
  typeof value === "string" && /^(0001|1970)-01-01[T ]00:00:00/.test(value);

/** The state has nothing, and the plan has a value that the catalog does not know. */
function filledIn(site: Site, value: Scalar): Opinion | undefined {
  const setting = site.subject.setting(site.path);
  // A provider's own default is a plain setting. Anything else that it fills in comes from elsewhere.
  const isPlain =
    typeof value !== "string" || (isEnumWord(value) && !holdsName(site.name) && !/(^|_)(id|profile)$/.test(site.name));
  if (setting === "unset" && !site.facts.has("mirrors") && (isPlain || site.forces || site.facts.has("computed"))) {
    const reason = "The configuration does not set it, so the new value is the provider's own default.";
    return site.before === null && isPlain
      ? { standing: "proven", reason }
      : guess(`${reason} Check that it was not removed on purpose.`);
  }
  if (value === false || value === 0) return site.forces || setting !== "set" ? guess(FILLED_IN) : undefined;
  if (typeof value === "string" && /(^|_)(default|unspecified)$/i.test(value)) return guess(FILLED_IN);
  if (!site.forces || site.subject.isSecret(site)) return undefined;
  if (typeof value === "string" && soundsDefault(value)) return guess(FILLED_IN);
  const isChoice =
    typeof value === "string"
      ? isEnumWord(value) && !holdsName(site.name) && !/(^|_)(id|identifier)$/.test(site.name)
      : site.before === null;
  return isChoice && setting !== "set" ? guess(FILLED_IN) : undefined;
}

/** Settings that protect or narrow something. A service does not choose them. */
const RESTRICTS =
  /kms|encrypt|(^|[._])(conditions?|source|principal|role|filter|boundary|allowed|restrictions?|token)([._]|$)/;

/** The state has a value that the catalog does not know, and the plan has none. */
function leftOut(site: Site, value: Scalar): Opinion | undefined {
  if (value === false || value === 0) {
    const reason = "This provider stores zero or `false` for an attribute that is not set.";
    return isLegacy(site) ? { standing: "proven", reason } : { standing: "likely", reason: ZERO };
  }
  if (!site.forces || site.subject.isSecret(site) || RESTRICTS.test(site.attribute)) return undefined;
  // No service makes up a link to one of the user's objects.
  if (typeof value === "string" && (parseArn(value) !== undefined || isArmId(value))) return undefined;
  if (site.subject.drifted(site.path)) return { standing: "unlikely", reason: DRIFTED, final: true };
  return guess(
    "The configuration does not set it, and the service or the provider probably chose the old value. Check that it was not removed on purpose.",
  );
}

/** A value that gives way to the default, where the default may itself have changed. */
function fallsBack(site: Site): Opinion | undefined {
  // Inside a block, the legacy SDK plans "" for a string that is not set.
  const mayBeUnset = site.after === "" && site.path.length > 2 && site.subject.setting(site.path) !== "set";
  if (mayBeUnset && isDefault(site, site.before) === true) return guess();
  // Some providers plan the word "default" for an argument that is not set.
  if (site.after === "default" && soundsDefault(textOf(site.before) ?? ""))
    return guess(
      "The plan has the word `default`, which some providers plan for an argument that is not set. Check that it stands for the stored value.",
    );
  const isUnasked = site.forces && site.before === false && site.subject.setting(site.path) !== "set";
  const reason =
    "The new value is the default, and the state has `false`, as after an import or a change of the default. Check what the live object has.";
  return isUnasked && isDefault(site, site.after) === true ? { standing: "unlikely", reason, final: true } : undefined;
}

export const nullVsDefault = defineRule({
  id: "null-vs-default",
  summary: "One side leaves the attribute unset, and the other spells out its default.",
  mattersWhen: "The value is not the default of this attribute, or the default has changed.",
  inLiteral: () => true,
  forSecrets: true,
  compare(site) {
    const value = loneValue(site);
    if (inDocument(site) || site.kind === "order" || isEmpty(value)) return undefined;
    const isFilled = wasUnset(site);
    if (isElement(site)) {
      if (isObject(value) && isDefault(site, value) === true) return "proven";
      const list = isFilled ? site.parent.after : site.parent.before;
      return (isFilled || becomesUnset(site)) && isDefault(site, list) === true ? "proven" : undefined;
    }
    if (!isScalar(value)) return undefined;
    if (site.kind === "value" && !isFilled && !becomesUnset(site)) return fallsBack(site);
    const known = isDefault(site, value);
    // A stored 0 may be a value that someone chose.
    if (known === true) return site.before === 0 && !isNull(site.after) ? guess() : "proven";
    if (site.kind !== "value") return undefined;
    if (isZeroTime(value)) return guess(ZERO);
    if (isNull(site.after)) return known === false && value !== 0 && value !== false ? undefined : leftOut(site, value);
    return isFilled && (known === undefined || site.subject.setting(site.path) === "unset")
      ? filledIn(site, value)
      : undefined;
  },
});
