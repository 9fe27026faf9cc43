import { child, eachLeaf, isEmpty, isObject, isZero, UNKNOWN, type Value } from "../../plan/value.ts";
import { soundsDefault } from "../forms.ts";
import { isDefault } from "./null-vs-default.ts";
import { defineRule } from "../rule.ts";
import { inDocument, placeWithin, type Place } from "../site.ts";
import { offSwitchOf } from "../switches.ts";

type Equivalence = "default" | "probably" | "set";

function equivalenceOf(place: Place, leaf: Value): Equivalence {
  if (isEmpty(leaf)) return "default";
  if (leaf === UNKNOWN) return "probably";
  const known = isDefault(place, leaf);
  if (known !== undefined) return known ? "default" : leaf === 0 ? "probably" : "set";
  if (isZero(leaf)) return "default";
  return place.facts.has("server-added") || (typeof leaf === "string" && soundsDefault(leaf)) ? "probably" : "set";
}

/** Blocks that allow, deny or select by being there. */
const IS_A_CHOICE = /^(ingress|egress|rules?|from|to|allow|deny|block|count|none|conditions?|statements?|\w*selector)$/;

export const defaultBlockVsAbsent = defineRule({
  id: "default-block-vs-absent",
  forSecrets: true,
  compare(site) {
    const block = site.before ?? site.after;
    if ((site.kind !== "added" && site.kind !== "removed") || !isObject(block)) return undefined;
    const found = new Set<Equivalence>();
    eachLeaf(block, (leaf, path) => found.add(equivalenceOf(placeWithin(site, path, inDocument(site)), leaf)));
    const off = inDocument(site) ? undefined : offSwitchOf(block);
    const isOff = off !== undefined && isDefault(placeWithin(site, [off]), child(block, off)) !== false;
    if (found.has("set") && !isOff) return undefined;
    if (IS_A_CHOICE.test(site.name)) return isOff ? { strength: "unlikely", final: true } : "matters";
    // Someone wrote a block that appears in an update. One that vanishes, or forces a replacement, is the service's.
    const strength = isOff || site.kind === "removed" || site.forces ? "likely" : "unlikely";
    return { strength, final: found.has("probably") || found.has("set") };
  },
});
