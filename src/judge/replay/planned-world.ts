import { Evaluation, type World } from "../../configuration/evaluate.ts";
import { readFrom } from "../../configuration/reads.ts";
import { fromPlain } from "../../hcl/values/plain.ts";
import { object, opaque, string, tuple, unknown, type HclValue } from "../../hcl/values/value.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import {
  child,
  entries,
  equal,
  hasUnknown,
  isList,
  UNKNOWN,
  type Maybe,
  type Path,
  type Value,
} from "../../plan/value.ts";
import type { Lookup } from "../lookup.ts";
import type { Moves } from "../moves/moves.ts";

type Renames = Pick<Moves, "byTarget">;

/** What the state has for a resource. A renamed one has it under its old address. */
export const storedOf = (resource: ResourceChange, moves: Renames): Maybe =>
  resource.action === "create" ? moves.byTarget.get(resource)?.from.before : resource.before;

/** A resource as it is planned, in which each unknown value has the one that it had before. */
function plannedValue(resource: ResourceChange, stored: Maybe): HclValue {
  const { address, after } = resource;
  const view = (value: Value, old: Maybe, path: Path): HclValue => {
    const read = { kind: "change", resource, attribute: String(path[0]), isUnknown: value === UNKNOWN } as const;
    const unstored = (): HclValue => unknown({ cause: "resource", name: address }, JSON.stringify([address, path]));
    if (value === UNKNOWN) return readFrom(old === undefined ? unstored() : fromPlain(old), read);
    if (path.length > 0 && !hasUnknown(value))
      return equal(value, old) ? fromPlain(value) : readFrom(fromPlain(value), read);
    const members = entries(value).map(
      ([key, one]) => [String(key), view(one, child(old, key), [...path, key])] as const,
    );
    return isList(value) ? tuple(members.map(([, one]) => one)) : object(members);
  };
  return view(after, stored, []);
}

const UNKNOWN_WORKSPACE = unknown({ cause: "workspace" }, "terraform.workspace");

/** The plan's own variables, resources and data sources. */
export function plannedWorld(lookup: Lookup, moves: Renames): World {
  const { plan, source } = lookup;
  return {
    workspace: source.workspace === undefined ? UNKNOWN_WORKSPACE : string(source.workspace),
    variable(name) {
      const value = plan.variables.get(name);
      // A root variable that the plan does not list may have been set to anything.
      return value === undefined ? unknown({ cause: "variable", name }, `var.${name}`) : fromPlain(value);
    },
    resource(address) {
      const resource = lookup.resource(address);
      if (resource?.action === "no-op") return fromPlain(resource.after);
      if (resource && resource.after !== null) return plannedValue(resource, storedOf(resource, moves));
      const values = resource ? undefined : lookup.state(address)?.values;
      return values === undefined ? opaque({ cause: "resource", name: address }) : fromPlain(values);
    },
    keys(address) {
      // A plan that was targeted, or failed, lacks instances that exist. So does any plan, of a module with no resource.
      const isCall = lookup.parse(address).resource.startsWith("module.");
      return plan.complete && !isCall ? lookup.instanceKeys(address) : undefined;
    },
  };
}

/** Undefined if the plan's source was not loaded. */
export function plannedEvaluation(lookup: Lookup, moves: Renames): Evaluation | undefined {
  return lookup.source.tree && new Evaluation(lookup.source.tree, plannedWorld(lookup, moves));
}
