import type { Lookup } from "../judge/lookup.ts";
import type { Owner, ResourceChange } from "../plan/plan.ts";
import { isZero, type Path, type Value } from "../plan/value.ts";
import type { Redactor } from "./redactor.ts";
import type { ChangeReport, ValueReport } from "./schema.ts";
import { listValues, type Listing } from "./values.ts";

/** What a service works out for any object, and no configuration sets. */
const COMPUTED = /^(arn|self_link|etag|unique_id|owner_id|\w*fingerprint|creat(ed?|ion)_(at|time|date|timestamp))$/;

export function valuesOfOwner(redact: Redactor, owner: Owner, listing: Listing = {}): ValueReport[] {
  const secrecy = { masks: [owner.beforeSensitive, owner.afterSensitive], named: false };
  return listValues(redact, owner.after ?? owner.before, secrecy, { ...listing, owner, hidesFreeText: true });
}

/** What a create sets, or what a delete was. Any value of a text plan may be a secret, so that has none. */
export function valuesOf(
  redact: Redactor,
  lookup: Lookup,
  resource: ResourceChange,
): Pick<ChangeReport, "values" | "unlisted"> {
  const { action, type, before } = resource;
  if (redact.hidesValues || (action !== "create" && action !== "delete")) return {};
  const unlisted: string[] = [];
  const isLeftOut = (path: Path, value: Value): boolean => {
    const facts = path.length === 1 ? redact.display.catalog.at(type, String(path[0]), before) : undefined;
    if (facts?.first(["mirrors", "volatile"])) return true;
    if (action === "create") return isZero(value) && lookup.setting(resource, path).state === "unset";
    return path.length === 1 && COMPUTED.test(String(path[0]));
  };
  const unknown = (path: Path): string | undefined => {
    const references = lookup.setting(resource, path).expressions.flatMap((one) => one.references);
    const [only, rival] = references.filter((one) => !/^(var|local|each|count)\./.test(one));
    if (only !== undefined && rival === undefined) return `(from ${redact.address(only)})`;
    if (references.length > 0) unlisted.push(redact.path(path));
    return undefined;
  };
  const values = valuesOfOwner(redact, resource, { isLeftOut, unknown });
  return { values, ...(unlisted.length > 0 && { unlisted }) };
}
