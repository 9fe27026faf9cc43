import type { Catalog } from "../../catalog/catalog.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { holdsUnshown } from "../../plan/unshown.ts";
import { child, isScalar, isZero, stringAt, valueAt, type Maybe, type Path } from "../../plan/value.ts";
import { parseArn } from "../../rules/forms.ts";
import { placesAbove, type Place } from "../../rules/site.ts";
import { constantOf } from "../../configuration/resolve.ts";
import type { Lookup } from "../lookup.ts";
import { accountsOf, storedAccount } from "./account.ts";

/** What makes an object the one that it is, whatever its address. */

const NAMES: readonly Path[] = [
  ["name"],
  ["bucket"],
  ["identifier"],
  ["cluster_identifier"],
  ["function_name"],
  ["metadata", 0, "name"],
];

/** Attributes that say where an object is. Under another parent, the same name is another object. */
const SCOPE =
  /(^|_)(id|ids|name|arn|project|location|region|zone|namespace|instance|database|cluster|bucket|key|schema|parent|type|path|identifier)$/;

/** One name for all the types that manage one kind of object. */
export function familyOf(catalog: Catalog, type: string): string {
  return (catalog.at(type, "", undefined).text("renamed-to") ?? type).replace(/_v\d+((alpha|beta)\d*)?$/, "");
}

export function isSet(resource: ResourceChange, path: Path): boolean {
  const value = valueAt(resource.after, path);
  return isScalar(value) && !isZero(value) && !holdsUnshown(value, "value");
}

export function namePathsOf(catalog: Catalog, type: string): Path[] {
  const declared = catalog.attributesWith(type, "identity").filter((name) => !name.includes("."));
  return [...declared.map((name) => [name]), ...NAMES];
}

/** Whether the catalog, or else its name, says that a change of it needs a new object. */
export function isFixed(place: Place): boolean {
  if (place.facts.has("in-place")) return false;
  return SCOPE.test(place.name) || [place, ...placesAbove(place)].some(({ facts }) => facts.has("forces"));
}

/** The same, but where the catalog has planned each argument of the type, its silence means an update in place. */
export function needsNewObject(place: Place): boolean {
  const { subject, facts, attribute } = place;
  const isInCatalog = subject.catalog.attributesWith(subject.type, "forces").length > 2;
  const isName = facts.has("identity") || NAMES.some((path) => path.join(".") === attribute.replace(".", ".0."));
  return isInCatalog && !isName && !attribute.includes(".") ? facts.has("forces") : isFixed(place);
}

/** Where an object lives, by the name of the provider's argument that decides it for a new one. */
export function homeOf(before: Maybe): Record<string, string | undefined> {
  const arn = parseArn(stringAt(before, "arn"));
  return {
    region: stringAt(before, "region") ?? arn?.region,
    project: stringAt(before, "project"),
    subscription_id: /^\/subscriptions\/([^/]+)/.exec(stringAt(before, "id") ?? "")?.[1],
  };
}

/** Whether an attribute names what the object lies in. Its kind and its keys may change as it moves. */
export function isParent(catalog: Catalog, type: string, name: string): boolean {
  const facts = catalog.at(type, name, undefined);
  const isInCatalog = catalog.attributesWith(type, "forces").length > 2;
  const isFixedHere = isInCatalog ? facts.has("forces") : !facts.has("in-place");
  return isFixedHere && SCOPE.test(name) && !/^(id|arn)$|(^|_)(type|key|kms|snapshot)(_|$)/.test(name);
}

/** An argument of the provider that will create the object, where the plan shows its value. */
export function plannedProviderSetting(lookup: Lookup, resource: ResourceChange, name: string): Maybe {
  const { plan } = lookup;
  const provider = plan.providers?.find(({ key }) => key === lookup.plannedConfig(resource.address)?.provider);
  const setting = provider?.isRoot ? provider.body.get(name) : undefined;
  return setting === undefined || Array.isArray(setting) ? undefined : constantOf(lookup, setting, "");
}

/** Whether the provider of the new object is set up for another account, region, project or subscription than the old one's. */
export function isElsewhere(lookup: Lookup, from: ResourceChange, to: ResourceChange): boolean {
  const account = storedAccount(from.before);
  if (account !== undefined && (accountsOf(lookup).of(to) ?? account) !== account) return true;
  return Object.entries(homeOf(from.before)).some(([name, old]) => {
    const fresh = isSet(to, [name]) ? child(to.after, name) : plannedProviderSetting(lookup, to, name);
    return Boolean(old) && typeof fresh === "string" && fresh !== "" && fresh.toLowerCase() !== old?.toLowerCase();
  });
}

/**
 * Text does not show how the provider is set up, so only the new object's own arguments can say where it will be.
 * No plan names the provider of what it deletes, so among several accounts only an ARN says where that was.
 */
export function isHomeShown(lookup: Lookup, from: ResourceChange, to: ResourceChange): boolean {
  const accounts = accountsOf(lookup);
  if (to.type.startsWith("aws_") && accounts.maySpanSeveral())
    return storedAccount(from.before) !== undefined && accounts.of(to) !== undefined;
  return (
    lookup.plan.format === "json" ||
    Object.entries(homeOf(from.before)).every(([name, old]) => !old || isSet(to, [name]))
  );
}
