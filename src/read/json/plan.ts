import { InputError } from "../../errors.ts";
import { readBody, readModule } from "../../plan/configuration.ts";
import { readOutputChange, readResourceChanges } from "./change.ts";
import { readChecks, readInvocation } from "./extras.ts";
import { checked, planFields, versionFields } from "./fields.ts";
import { readState } from "./state.ts";
import type { PlanJson } from "./skip.ts";
import { notAPlan } from "../not-a-plan.ts";
import type { Plan } from "../../plan/plan.ts";
import { child, children, entries, isObject, stringAt, valueAt, type ValueObject } from "../../plan/value.ts";
import { checkWhole } from "./whole.ts";
import { INPUT } from "../../messages/input.ts";

/** State has `format_version` too, and a plan with nothing to do has no `resource_changes`. */
const PLAN_KEYS = ["planned_values", "resource_changes", "output_changes", "applyable"];

/** HCP Terraform's redacted plan may have nothing but its two versions. */
function isPlan(root: ValueObject): boolean {
  const has = (key: string): boolean => Object.hasOwn(root, key);
  return PLAN_KEYS.some(has) || (has("plan_format_version") && has("provider_format_version"));
}

/** OpenTofu has its own registry, and lacks the `applyable` that Terraform writes from 1.8 on. */
function madeByTofu(root: ValueObject): boolean {
  const providers = children(valueAt(root, ["configuration", "provider_config"]));
  if (providers.some((provider) => stringAt(provider, "full_name")?.includes("opentofu"))) return true;
  const minor = Number(/^1\.(\d+)\./.exec(stringAt(root, "terraform_version") ?? "")?.[1]);
  return minor >= 8 && root.timestamp !== undefined && root.applyable === undefined;
}

/** Reads the output of `terraform show -json` or `tofu show -json`. */
export function readJsonPlan(json: PlanJson): Plan {
  const { root, toValue } = json;
  if (!isObject(root) || !isPlan(root)) throw notAPlan(root);
  const versions = checked(versionFields, root);
  if (!/^[01]\./.test(versions.format_version ?? versions.plan_format_version ?? "1.")) {
    throw new InputError(INPUT.newerFormat);
  }
  const { configuration, errored = false, ...fields } = checked(planFields, root);
  const rootModule = child(configuration, "root_module");
  const deferred = fields.deferred_changes?.length ?? 0;
  const plan: Plan = {
    format: "json",
    version: fields.terraform_version ?? "",
    timestamp: stringAt(root, "timestamp"),
    isTofu: madeByTofu(root),
    errored,
    complete: (fields.complete ?? !errored) && deferred === 0,
    deferred,
    invocations: fields.action_invocations?.length ?? 0,
    actions: (fields.action_invocations ?? []).map((entry) => readInvocation(toValue(entry))),
    checks: readChecks(toValue(root.checks)),
    resources: readResourceChanges(fields.resource_changes ?? [], "resource_changes", json),
    drift: readResourceChanges(fields.resource_drift ?? [], "resource_drift", json),
    outputs: entries(fields.output_changes).map(([name, entry]) => readOutputChange(String(name), entry, toValue)),
    variables: new Map(
      entries(fields.variables).map(([name, entry]) => [String(name), toValue(child(entry, "value"))]),
    ),
    configuration: rootModule === undefined ? undefined : readModule(toValue(rootModule)),
    providers: entries(child(configuration, "provider_config")).map(([key, one]) => ({
      key: String(key),
      body: readBody(toValue(child(one, "expressions"))),
      name: stringAt(one, "name") ?? "",
      source: stringAt(one, "full_name"),
      constraint: stringAt(one, "version_constraint"),
      isRoot: child(one, "module_address") === undefined,
    })),
    ...readState(fields.prior_state, json),
  };
  checkWhole(root, plan, json);
  return plan;
}
