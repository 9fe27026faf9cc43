import * as z from "zod/mini";
import type { Untrusted } from "../../common/untrusted.ts";
import { InputError } from "../../errors.ts";
import { format, idsOf } from "../../messages/message.ts";
import { SAVED } from "../../messages/report.ts";
import { MAX_PLANS } from "../../read/saved-report.ts";
import { unreadablePlan } from "../queries.ts";
import { reportSchema, type PlanReport } from "../schema.ts";
import { differences, readSavedChange } from "./change.ts";
import { anyList, checked, confidence, eachOf, refusal } from "./fields.ts";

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
  if (version !== 1) throw refusal(SAVED.version({ version }));
  const list = checked(anyList, plans, "plans");
  if (list.length > MAX_PLANS) throw new InputError(SAVED.tooManyPlans({ max: MAX_PLANS }));
  return list.map((raw, index) => {
    const where = `plans[${index}]`;
    const name = named.safeParse(raw).data?.name;
    if (name === undefined) throw refusal(SAVED.noName({ field: where }));
    try {
      return readSavedPlan(raw, where);
    } catch (error) {
      if (error instanceof InputError) return unreadablePlan(name, error.message);
      throw error;
    }
  });
}

/** A snippet asks to be pasted, and under our name nobody would doubt it. */
function withoutSnippets(saved: PlanReport): PlanReport {
  const changes = saved.changes.map((change) => ({
    ...change,
    ...(change.identity && { identity: { ...change.identity, blocks: undefined } }),
    remedies: change.remedies.map(({ snippet, ...remedy }) =>
      snippet === undefined
        ? remedy
        : {
            ...remedy,
            summary: `${remedy.summary} ${format(SAVED.noSnippet)}`,
            ids: remedy.ids?.concat(idsOf(SAVED.noSnippet)),
          },
    ),
  }));
  return { ...saved, file: undefined, changes };
}

interface Reloading {
  readonly planName?: string | undefined;
  readonly expectedPlans?: readonly string[] | undefined;
  readonly untrusted?: Untrusted | undefined;
}

/** A saved report's plans, as this run may use them. Throws an InputError if it may not. */
export function reloadReport(root: unknown, { planName, expectedPlans, untrusted }: Reloading): PlanReport[] {
  const plans = readSavedReport(root);
  if (plans.length === 0 && expectedPlans?.length !== 0) throw new InputError(SAVED.noPlan);
  // Each fingerprint covers the name, and cannot be made again without the plan.
  if (plans.some(({ name }) => name !== (planName ?? name))) throw new InputError(SAVED.keepsNames);
  return untrusted === "workflow_run" || untrusted === "fork" ? plans.map(withoutSnippets) : plans;
}
