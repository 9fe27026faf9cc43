import { sentences, type Message } from "../../messages/message.ts";
import { RULE } from "../../messages/rules.ts";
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

const guess = (reason?: Message): Opinion => ({ strength: "likely", final: true, reason });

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
    return site.before === null && isPlain
      ? { strength: "proven", reason: RULE.providerDefault }
      : guess(sentences(RULE.providerDefault, RULE.checkRemoved));
  }
  if (value === false || value === 0) return site.forces || setting !== "set" ? guess(RULE.notInState) : undefined;
  if (typeof value === "string" && /(^|_)(default|unspecified)$/i.test(value)) return guess(RULE.notInState);
  if (!site.forces || site.subject.isSecret(site)) return undefined;
  if (typeof value === "string" && soundsDefault(value)) return guess(RULE.notInState);
  const isChoice =
    typeof value === "string"
      ? isEnumWord(value) && !holdsName(site.name) && !/(^|_)(id|identifier)$/.test(site.name)
      : site.before === null;
  return isChoice && setting !== "set" ? guess(RULE.notInState) : undefined;
}

/** Settings that protect or narrow something. A service does not choose them. */
const RESTRICTS =
  /kms|encrypt|(^|[._])(conditions?|source|principal|role|filter|boundary|allowed|restrictions?|token)([._]|$)/;

/** The state has a value that the catalog does not know, and the plan has none. */
function leftOut(site: Site, value: Scalar): Opinion | undefined {
  if (value === false || value === 0) {
    return isLegacy(site)
      ? { strength: "proven", reason: RULE.storesZero }
      : { strength: "likely", reason: RULE.zeroOrUnset };
  }
  if (!site.forces || site.subject.isSecret(site) || RESTRICTS.test(site.attribute)) return undefined;
  // No service makes up a link to one of the user's objects.
  if (typeof value === "string" && (parseArn(value) !== undefined || isArmId(value))) return undefined;
  if (site.subject.drifted(site.path)) return { strength: "unlikely", reason: RULE.drifted, final: true };
  return guess(RULE.notConfigured);
}

/** A value that gives way to the default, where the default may itself have changed. */
function fallsBack(site: Site): Opinion | undefined {
  // Inside a block, the legacy SDK plans "" for a string that is not set.
  const mayBeUnset = site.after === "" && site.path.length > 2 && site.subject.setting(site.path) !== "set";
  if (mayBeUnset && isDefault(site, site.before) === true) return guess();
  // Some providers plan the word "default" for an argument that is not set.
  if (site.after === "default" && soundsDefault(textOf(site.before) ?? "")) return guess(RULE.wordDefault);
  const isUnconfigured = site.forces && site.before === false && site.subject.setting(site.path) !== "set";
  return isUnconfigured && isDefault(site, site.after) === true
    ? { strength: "unlikely", reason: RULE.defaultWasFalse, final: true }
    : undefined;
}

export const nullVsDefault = defineRule({
  id: "null-vs-default",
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
    if (isZeroTime(value)) return guess(RULE.zeroOrUnset);
    if (isNull(site.after)) return known === false && value !== 0 && value !== false ? undefined : leftOut(site, value);
    return isFilled && (known === undefined || site.subject.setting(site.path) === "unset")
      ? filledIn(site, value)
      : undefined;
  },
});
