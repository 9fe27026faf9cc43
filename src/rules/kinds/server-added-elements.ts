import { matchesStars } from "../../catalog/pattern.ts";
import { RULE } from "../../messages/rules.ts";
import {
  child,
  children,
  entries,
  equal,
  isEmpty,
  isObject,
  isScalar,
  type Maybe,
  type Value,
} from "../../plan/value.ts";
import { takesDefault } from "./null-vs-default.ts";
import { defineRule } from "../rule.ts";
import { becomesUnset, inDocument, isElement, placesAbove, type Site } from "../site.ts";

/** Keys under a platform's own prefix. Users set many of them too, so only drift shows that the platform did. */
const RESERVED = /^goog-|(^|\.)(kubernetes\.io|k8s\.io|googleapis\.com|knative\.dev)\//;

function fits(pattern: Value, value: Maybe): boolean {
  if (isObject(pattern)) return entries(pattern).every(([key, inner]) => fits(inner, child(value, key)));
  return typeof pattern === "string" && typeof value === "string"
    ? matchesStars(pattern, value)
    : equal(pattern, value);
}

/** Whether a forcing collection of plain values only loses some, which is also how an addition by the service looks. */
function onlyShrinks(site: Site): boolean {
  const [before, after] = [children(site.parent.before), children(site.parent.after)];
  return (
    site.forces && site.kind === "removed" && !inDocument(site) && isScalar(site.before) && after.length < before.length
  );
}

export const serverAddedElements = defineRule({
  id: "server-added-elements",
  inLiteral: () => true,
  forSecrets: true,
  compare(site) {
    if (isEmpty(site.before)) return undefined;
    if (site.kind !== "removed" && !becomesUnset(site)) {
      return site.forces && site.facts.has("server-added") && takesDefault(site)
        ? { strength: "likely", final: true }
        : undefined;
    }
    const patterns = site.facts.all("server-added");
    if (patterns.some((pattern) => pattern !== true && fits(pattern, site.before))) return "proven";
    const inFilledObject =
      !isElement(site) &&
      placesAbove(site)
        .slice(0, 1)
        .some((place) => place.facts.all("server-added").includes(true));
    if (patterns.includes(true)) return "likely";
    if (site.kind === "removed" && (inFilledObject || RESERVED.test(String(site.path.at(-1)))))
      if (site.subject.drifted(site.path)) return "likely";
      else if (inFilledObject) return "unlikely";
    return onlyShrinks(site) ? { strength: "unlikely", reason: RULE.onlyRemoves, final: true } : undefined;
  },
});
