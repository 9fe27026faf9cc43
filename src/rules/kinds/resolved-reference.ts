import { isUuid, lastSegment, parseArn } from "../forms.ts";
import { catalogSays, defineRule } from "../rule.ts";
import { isOwnName } from "../scope.ts";
import { bothTexts } from "../site.ts";

type Form = "moving" | "address" | "id" | "path" | "name" | "text";

function formOf(text: string): Form {
  if (/^(\{\{)?resolve:|^ssm:|^@Microsoft\.|^\$\{/.test(text)) return "moving";
  if (/(^|[/:])family\/|(^|[/:@_-])(latest|current|stable|default|auto)$/i.test(text)) return "moving";
  if (/^\d{1,3}(\.\d{1,3}){3}(\/\d+)?$/.test(text)) return "address";
  if (isUuid(text) || parseArn(text) || /^(\d{5}\d*|[a-z]{1,10}-[\da-f]{8,17}|[\da-f]{24,32}|ocid1\..*)$/.test(text))
    return "id";
  if (/\s/.test(text)) return "text";
  return text.includes("/") ? "path" : "name";
}

/** A key with its version against the key alone. */
const addsVersion = (long: string, short: string): boolean =>
  long.startsWith(short) && /^\/([\da-f]{32}|(cryptoKeyVersions|versions)\/\d+)$/.test(long.slice(short.length));

/** A range that the service chose, against the size that was asked for: `10.4.0.0/14` and `/14`. */
const isSizeOf = (range: string, size: string): boolean =>
  /^\/\d+$/.test(size) && formOf(range) === "address" && range.endsWith(size);

/** An image and a family that start with one word and then name different releases: `debian-11-…`, `debian-12`. */
function isOtherRelease(before: string, after: string): boolean {
  const [old, fresh] = [before, after].map((text) => /^([a-z-]+?)-(\d{1,4})(?:-|$)/.exec(lastSegment(text)));
  return old?.[1] !== undefined && old[1] === fresh?.[1] && old[2] !== fresh[2];
}

export const resolvedReference = defineRule({
  id: "resolved-reference",
  compare(site) {
    const [before, after] = bothTexts(site) ?? [];
    if (!before || !after || isOtherRelease(before, after)) return undefined;
    if (addsVersion(before, after) || isSizeOf(before, after)) return { strength: "likely", final: true };
    const [from, to] = [formOf(before), formOf(after)];
    if (from === to) return undefined;
    const isResolved =
      !isOwnName(site) && (to === "moving" || from === "id" || to === "id" || (from === "address" && to === "name"));
    const isKnown = catalogSays(site.facts, "resolved-reference") === "applies";
    return isKnown || (site.forces && isResolved) ? { strength: "unlikely", final: true } : undefined;
  },
});
