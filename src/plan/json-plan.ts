import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import { readModule } from "./configuration.ts";
import { readOutputChange, readResourceChanges, validate } from "./json-change.ts";
import { readState } from "./json-state.ts";
import type { ParsedJson } from "./json.ts";
import { notAPlan } from "./not-a-plan.ts";
import type { Plan } from "./plan.ts";
import { child, children, entries, isObject, stringAt, valueAt, type ValueObject } from "./value.ts";
import { checkWhole } from "./whole.ts";

const list = z.nullish(z.custom<unknown[]>(Array.isArray));
const object = z.nullish(z.custom<ValueObject>(isObject));

const planSchema = z.object({
  format_version: z.optional(z.string()),
  plan_format_version: z.optional(z.string()),
  terraform_version: z.optional(z.string()),
  errored: z.optional(z.boolean()),
  complete: z.optional(z.boolean()),
  resource_changes: list,
  resource_drift: list,
  deferred_changes: list,
  action_invocations: list,
  output_changes: object,
  variables: object,
  prior_state: object,
  configuration: object,
});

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
export function readJsonPlan({ root, toValue }: ParsedJson): Plan {
  if (!isObject(root) || !isPlan(root)) throw notAPlan(root);
  const raw = validate(planSchema, root, "");
  if (!/^[01]\./.test(raw.format_version ?? raw.plan_format_version ?? "1.")) {
    throw new InputError("Its `format_version` is newer than the 0.x and 1.x that plansift reads. Upgrade plansift.");
  }
  const rootModule = child(raw.configuration, "root_module");
  const deferred = raw.deferred_changes?.length ?? 0;
  const plan: Plan = {
    format: "json",
    version: raw.terraform_version ?? "",
    isTofu: madeByTofu(root),
    errored: raw.errored ?? false,
    complete: (raw.complete ?? raw.errored !== true) && deferred === 0,
    deferred,
    invocations: raw.action_invocations?.length ?? 0,
    resources: readResourceChanges(raw.resource_changes ?? [], "resource_changes", toValue),
    drift: readResourceChanges(raw.resource_drift ?? [], "resource_drift", toValue),
    outputs: entries(raw.output_changes).map(([name, entry]) => readOutputChange(String(name), entry, toValue)),
    variables: new Map(entries(raw.variables).map(([name, entry]) => [String(name), toValue(child(entry, "value"))])),
    configuration: rootModule === undefined ? undefined : readModule(toValue(rootModule)),
    providers: children(child(raw.configuration, "provider_config")).map((one) => ({
      name: stringAt(one, "name") ?? "",
      source: stringAt(one, "full_name"),
      constraint: stringAt(one, "version_constraint"),
      isRoot: child(one, "module_address") === undefined,
    })),
    ...readState(raw.prior_state, toValue),
  };
  checkWhole(root, plan, toValue);
  return plan;
}
