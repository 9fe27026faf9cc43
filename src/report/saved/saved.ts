import * as z from "zod/mini";
import { InputError } from "../../errors.ts";
import { code } from "../../messages/prose.ts";
import { MAKE_A_REPORT, MAX_PLANS } from "../../read/saved-report.ts";
import { unreadablePlan } from "../queries.ts";
import { reportSchema, type PlanReport } from "../schema.ts";
import { differences, readSavedChange } from "./change.ts";
import { anyList, checked, confidence, eachOf } from "./fields.ts";

const MAX_NAME_LENGTH = 1000;

const current = reportSchema.shape.plans.def.element;
const named = z.object({ name: z.string().check(z.regex(/\S/), z.maxLength(MAX_NAME_LENGTH)) });
const lists = { changes: anyList, outputs: anyList, drift: anyList, swallowed: anyList };
const plan = z.extend(z.omit(current, { gone: true, fixCommand: true, suggestions: true }), {
  ...lists,
  checks: z.optional(anyList),
  actions: z.optional(anyList),
  warnings: z.optional(anyList),
});

/** No gate reads these three, so an action that a later release adds is shown as an update. */
const { outputs, drift, swallowed, checks, actions, warnings } = current.shape;
const output = z.extend(outputs.def.element, {
  action: z.catch(outputs.def.element.shape.action, "update"),
  confidence,
  differences,
});
const drifted = z.extend(drift.def.element, { action: z.catch(drift.def.element.shape.action, "update"), confidence });
const invocation = z.omit(actions.def.innerType.def.element, { baseline: true, blocking: true, approved: true });
const leftOut = z.extend(swallowed.def.element, { confidence });

function readSavedPlan(raw: unknown, where: string): PlanReport {
  const { checks: failed, actions: invoked, warnings: warned, ...saved } = checked(plan, raw, where);
  const changes = saved.changes.map((change, index) => readSavedChange(change, `${where}.changes[${index}]`));
  return {
    ...saved,
    errored: saved.errored || saved.error !== undefined,
    hasChanges: saved.hasChanges || changes.length + saved.outputs.length > 0,
    changes,
    outputs: eachOf(output, saved.outputs, `${where}.outputs`),
    drift: eachOf(drifted, saved.drift, `${where}.drift`),
    swallowed: eachOf(leftOut, saved.swallowed, `${where}.swallowed`),
    ...(failed && { checks: eachOf(checks.def.innerType.def.element, failed, `${where}.checks`) }),
    ...(warned && { warnings: eachOf(warnings.def.innerType.def.element, warned, `${where}.warnings`) }),
    ...(invoked && { actions: eachOf(invocation, invoked, `${where}.actions`) }),
  };
}

/**
 * The plans of a saved report, which anyone may have written. Nothing that its gate decided is kept.
 * A plan that is not valid comes back as unreadable, so that it hides none of the others.
 */
export function readSavedReport(root: unknown): PlanReport[] {
  const { version, plans } = checked(z.object({ version: z.int(), plans: z.unknown() }), root, "");
  if (version !== 1) {
    throw new InputError(
      `It is a saved report of version ${version}, and this plansift reads version 1. ${MAKE_A_REPORT}`,
    );
  }
  const list = checked(anyList, plans, "plans");
  if (list.length > MAX_PLANS) {
    throw new InputError(`It is a saved report of more than ${MAX_PLANS} plans. Save one report for each plan.`);
  }
  return list.map((raw, index) => {
    const where = `plans[${index}]`;
    const name = named.safeParse(raw).data?.name;
    if (name === undefined) {
      throw new InputError(`It is a saved report, but ${code(where)} has no usable name. ${MAKE_A_REPORT}`);
    }
    try {
      return readSavedPlan(raw, where);
    } catch (error) {
      if (error instanceof InputError) return unreadablePlan(name, error.message);
      throw error;
    }
  });
}

const NO_SNIPPET = "The snippet is left out, since this report may come from a fork. See the job that made the plan.";

/** A snippet asks to be pasted, and under our name nobody would doubt it. */
function withoutSnippets(saved: PlanReport): PlanReport {
  const changes = saved.changes.map((change) => ({
    ...change,
    ...(change.identity && { identity: { ...change.identity, blocks: undefined } }),
    remedies: change.remedies.map(({ snippet, ...remedy }) =>
      snippet === undefined ? remedy : { ...remedy, summary: `${remedy.summary} ${NO_SNIPPET}` },
    ),
  }));
  return { ...saved, file: undefined, changes };
}

const NO_PLAN = "It is a saved report that holds no plan. If there is nothing to plan, set `expected-plans` to `none`.";
const KEEPS_NAME =
  "It is a saved report, whose plans keep their names. Set `plan-name` in the job that saves it, and not here.";

interface Reloading {
  readonly planName?: string | undefined;
  readonly expectedPlans?: readonly string[] | undefined;
  readonly eventName?: string | undefined;
}

/** A saved report's plans, as this run may use them. Throws an InputError if it may not. */
export function reloadReport(root: unknown, { planName, expectedPlans, eventName }: Reloading): PlanReport[] {
  const plans = readSavedReport(root);
  if (plans.length === 0 && expectedPlans?.length !== 0) throw new InputError(NO_PLAN);
  // Each fingerprint covers the name, and cannot be made again without the plan.
  if (plans.some(({ name }) => name !== (planName ?? name))) throw new InputError(KEEPS_NAME);
  return eventName === "workflow_run" ? plans.map(withoutSnippets) : plans;
}
