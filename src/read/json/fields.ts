import * as z from "zod/mini";
import { isList, isObject, type Path, type Value, type ValueObject } from "../../plan/value.ts";
import { needsPlan } from "../not-a-plan.ts";
import { INPUT } from "../../messages/input.ts";

/** zod's own lists and records would copy a large plan, and keep an error for each of a million bad entries. */
const isListOf = (value: unknown, is: (one: Value) => boolean): boolean => isList(value) && value.every(is);
const isStep = (step: Value): boolean => typeof step === "string" || typeof step === "number";
const members = z.nullish(z.custom<ValueObject>(isObject));
const list = z.nullish(z.custom<readonly Value[]>(isList));
const actions = z.custom<readonly string[]>((value) => isListOf(value, (one) => typeof one === "string"));
const paths = z.custom<readonly Path[]>((value) => isListOf(value, (path) => isListOf(path, isStep)));

export const versionFields = z.object({
  plan_format_version: z.optional(z.string()),
  format_version: z.optional(z.string()),
});

export const planFields = z.object({
  configuration: members,
  deferred_changes: list,
  errored: z.optional(z.boolean()),
  terraform_version: z.optional(z.string()),
  complete: z.optional(z.boolean()),
  action_invocations: list,
  resource_changes: list,
  resource_drift: list,
  output_changes: members,
  variables: members,
  prior_state: members,
});

export const resourceFields = z.object({
  address: z.string(),
  previous_address: z.nullish(z.string()),
  type: z.string(),
  change: z.object({ actions, replace_paths: z.nullish(paths) }),
  deposed: z.nullish(z.string()),
  mode: z.optional(z.string()),
  action_reason: z.nullish(z.string()),
});

export const outputFields = z.object({ actions });

/** `where` is the object's path in the plan. Throws an InputError that names the first field of the wrong type. */
export function checked<T>(schema: z.ZodMiniType<T>, raw: unknown, ...where: string[]): T {
  const { success, data, error } = schema.safeParse(raw);
  if (success) return data;
  const field = [...where, ...(error.issues[0]?.path ?? [])].join(".");
  throw needsPlan(INPUT.badField({ field }));
}
