import { readState } from "./state.ts";
import type { PlanJson } from "./skip.ts";
import { needsPlan } from "../not-a-plan.ts";
import { parseAddress } from "../../plan/address.ts";
import { moduleAt } from "../../plan/configuration.ts";
import { unlistedIn, type Plan, type StateResource } from "../../plan/plan.ts";
import { child, children, entries, equal, isList, valueAt, type ValueObject } from "../../plan/value.ts";
import { INPUT } from "../../messages/input.ts";

/** JSON that parses may still have lost a change. The other parts of a plan often show that. */

const isManaged = ({ address, type }: StateResource): boolean => !address.includes(`data.${type}.`);

function hasMisnamedList(root: ValueObject, { unparsed }: PlanJson): boolean {
  return entries(root).some(([key, value]) => {
    if (key === "resource_changes" || key === "resource_drift" || !isList(value)) return false;
    const first = unparsed(value[0])?.whole() ?? value[0];
    return child(first, "address") !== undefined && valueAt(first, ["change", "actions"]) !== undefined;
  });
}

/** A refresh-only plan has no planned resources. It may change only the state's metadata, which shows nowhere. */
function mayOnlyRefresh(root: ValueObject, { state, configuration }: Plan, json: PlanJson): boolean {
  const isDeclared = ({ address }: StateResource): boolean => {
    const { module, resource } = parseAddress(address);
    return moduleAt(configuration, module)?.resources.has(resource) === true;
  };
  const stored = state.filter(isManaged);
  if (root.planned_values === undefined || stored.length === 0 || !stored.every(isDeclared)) return false;
  return !readState({ values: root.planned_values }, json).state.some(isManaged);
}

/** Only a refresh-only plan can be applied with nothing listed. */
function appliesNothing(root: ValueObject, plan: Plan, json: PlanJson): boolean {
  const { drift, outputs, invocations } = plan;
  if (root.applyable !== true || root.resource_changes !== undefined) return false;
  if (drift.length + invocations > 0) return false;
  return outputs.every(({ action }) => action === "no-op") && !mayOnlyRefresh(root, plan, json);
}

/** With nothing listed, a plan to destroy looks like a refresh-only one, but it also removes the declared outputs. */
function meansToDestroy(root: ValueObject, { outputs, drift }: Plan): boolean {
  const declared = valueAt(root, ["configuration", "root_module", "outputs"]);
  const removed = outputs.filter(({ name, action }) => action === "delete" && child(declared, name) !== undefined);
  return drift.length === 0 && removed.length > 0 && removed.length === children(declared).length;
}

/** How many listed resources should be among the planned values, and are not under that address. */
function spelledDifferently({ resources }: Plan, afterwards: readonly StateResource[]): number {
  const addresses = new Set(afterwards.map(({ address }) => address));
  const staying = resources.filter(({ managed, action }) => managed && action !== "delete" && action !== "forget");
  return staying.filter(({ address }) => !addresses.has(address)).length;
}

function listsTooFew(root: ValueObject, plan: Plan, json: PlanJson): boolean {
  const unlisted = (state: readonly StateResource[]): StateResource[] => unlistedIn(plan, state).filter(isManaged);
  const { state: afterwards } = readState({ values: root.planned_values ?? null }, json);
  const planned = unlisted(afterwards);
  if (planned.length > 0 && spelledDifferently(plan, afterwards) >= planned.length) return false;
  const prior = new Map(unlisted(plan.state).map((one) => [one.address, one]));
  const listsNoOps = plan.resources.some(({ action }) => action === "no-op");
  // Some pipelines drop the no-ops to save space, so only what changes has to be listed.
  const isUnchanged = (one: StateResource): boolean => {
    const before = prior.get(one.address);
    prior.delete(one.address);
    if (before) return equal(before.values, one.values);
    if (plan.priorOutputs !== undefined || root.resource_changes === undefined || listsNoOps) return false;
    // Either `prior_state` was dropped too, or this is a first plan, whose resources have no id yet.
    return plan.configuration === undefined || child(one.values, "id") !== undefined;
  };
  if (!planned.every(isUnchanged)) return true;
  // What is left would be gone afterwards, unless the plan is targeted or only refreshes.
  if (prior.size === 0 || root.complete !== true || root.planned_values === undefined) return false;
  return plan.resources.length > 0 ? spelledDifferently(plan, afterwards) === 0 : meansToDestroy(root, plan);
}

/** Throws an InputError if the plan shows a change that `resource_changes` does not list. */
export function checkWhole(root: ValueObject, plan: Plan, json: PlanJson): void {
  if (plan.errored || plan.deferred > 0) return;
  if (!hasMisnamedList(root, json) && !appliesNothing(root, plan, json) && !listsTooFew(root, plan, json)) return;
  throw needsPlan(INPUT.filtered);
}
