import type { Catalog } from "../../catalog/catalog.ts";
import { matches, matchesStars } from "../../catalog/pattern.ts";
import { WEAKENS } from "../../messages/risk.ts";
import { inModule } from "../../plan/address.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, children, isEmpty, isList, textOf, textsOf, UNKNOWN, type Maybe } from "../../plan/value.ts";
import { documentOf, isOpen } from "../cascade/deferred-policy.ts";
import type { Lookup } from "../lookup.ts";
import type { Weakening } from "./weakenings.ts";

/** The value of a `public` fact. */
interface Public {
  readonly opens: keyof typeof SUMMARIES;
  /** A pattern for the values at which it is public. */
  readonly at: string;
  /** Attributes, any of which is a condition on the access. */
  readonly unless?: readonly string[];
  /** It is the service's default, so only an object that had another value counts. */
  readonly isDefault?: boolean;
}

const SUMMARIES = { database: WEAKENS.publicDatabase, block: WEAKENS.publicBlock, grant: WEAKENS.publicGrant };

const listOf = (value: Maybe): readonly Maybe[] => (isList(value) ? value : [value]);

function publicSettings(catalog: Catalog, resource: ResourceChange): Weakening[] {
  const { type, before, after } = resource;
  return catalog.attributesWith(type, "public").flatMap((attribute) => {
    const path = attribute.split(".");
    const publicAt = (side: Maybe): Public | undefined => {
      const fact = catalog.at(type, attribute, side).get("public") as unknown as Public | undefined;
      if (!fact || fact.unless?.some((name) => !isEmpty(child(side, name)))) return undefined;
      const values = path.reduce((all: Maybe[], name) => all.flatMap((one) => listOf(child(one, name))), [side]);
      // A lone star is a value here, and no pattern.
      return values.some((one) => (fact.at === "*" ? one === "*" : matches(fact.at, textOf(one) ?? "")))
        ? fact
        : undefined;
    };
    const fact = publicAt(after);
    if (!fact || (fact.isDefault && isEmpty(child(before, attribute)))) return [];
    // Another role for the same members is a new grant.
    const changed = publicAt(before) ? ["role"].filter((name) => child(before, name) !== child(after, name)) : path;
    return changed.length > 0 ? [{ path: changed, summary: SUMMARIES[fact.opens]({ path }) }] : [];
  });
}

/** What an AWS or a Google policy grants to everyone with no condition, as actions and their resources. */
function publicGrants(policy: Maybe): { actions: string[]; resources: string[] }[] {
  const orAll = (value: Maybe): string[] => (isEmpty(value) ? ["*"] : textsOf(value));
  return [...listOf(child(policy, "Statement")), ...children(child(policy, "bindings"))].flatMap((one) => {
    const at = (name: string): Maybe => child(one, name);
    const isPublic =
      (at("Effect") === "Allow" && [at("Principal"), child(at("Principal"), "AWS")].flatMap(textsOf).includes("*")) ||
      textsOf(at("members")).some((member) => matches("{allUsers,allAuthenticatedUsers}", member));
    if (!isPublic || !isEmpty(at("Condition") ?? at("condition"))) return [];
    const actions = orAll(at("Action") ?? at("role")).map((action) => action.toLowerCase());
    return { actions, resources: orAll(at("Resource")) };
  });
}

/** A policy document that is read during apply is unknown, but its arguments are in the plan. */
function plannedPolicy(lookup: Lookup, resource: ResourceChange, attribute: string): Maybe {
  const value = child(resource.after, attribute);
  if (value !== UNKNOWN) return parseJsonDocument(textOf(value) ?? "");
  const { module, key } = lookup.parse(resource.address);
  const reads = lookup
    .setting(resource, [attribute])
    .expressions.flatMap(({ references }) =>
      references.map((one) => inModule(module, one.replace(/\.(json|minified_json|policy_data)$/, ""))),
    )
    .flatMap((address) => lookup.resource(address) ?? lookup.resource(address + key) ?? [])
    .filter(({ action }) => action === "read");
  return documentOf(reads, undefined);
}

function publicPolicies(catalog: Catalog, lookup: Lookup, resource: ResourceChange): Weakening[] {
  return catalog.attributesWith(resource.type, "access-policy").flatMap((attribute) => {
    const stored = child(resource.before, attribute);
    if (
      stored === child(resource.after, attribute) ||
      catalog.at(resource.type, attribute, resource.after).get("access-policy") !== true
    )
      return [];
    const old = publicGrants(parseJsonDocument(textOf(stored) ?? ""));
    const covers = (patterns: string[], text: string): boolean =>
      isOpen(text) || patterns.some((one) => matchesStars(one, text));
    const isNew = publicGrants(plannedPolicy(lookup, resource, attribute)).some(({ actions, resources }) =>
      actions.some((action) => {
        const granted = old.filter((one) => covers(one.actions, action)).flatMap((one) => one.resources);
        return granted.length === 0 || !resources.every((one) => covers(granted, one));
      }),
    );
    return isNew ? [{ path: [attribute], summary: WEAKENS.publicGrant({ path: [attribute] }) }] : [];
  });
}

/** What a change makes public, by a setting or by a policy. */
export function madePublic(catalog: Catalog, lookup: Lookup, resource: ResourceChange): Weakening[] {
  return [...publicSettings(catalog, resource), ...publicPolicies(catalog, lookup, resource)];
}
