import { unique } from "../common/collections.ts";
import { format } from "../messages/message.ts";
import { GATE } from "../messages/gate.ts";
import type { FailOn, PlanReport } from "../report/schema.ts";
import { withBaselines } from "./baseline.ts";

/**
 * Compares the plans with their baselines. A baseline that is missing is a note, unless `fail-on` rests on it: then the
 * plan is errored, so that the gate fails closed.
 */
export function withEvidence(
  plans: readonly PlanReport[],
  baselines: readonly PlanReport[] | undefined,
  failOn: readonly FailOn[],
): { plans: PlanReport[]; notes: string[]; errors: string[] } {
  const notes: string[] = [];
  const errors: string[] = [];
  const compared = baselines
    ? withBaselines(plans, baselines)
    : plans.map((plan) => ({ plan, fault: format(GATE.noBaseline) }));
  const checked = compared.map(({ plan, fault }) => {
    if (plan.errored || fault === undefined) return plan;
    if (!failOn.includes("new")) {
      if (baselines) notes.push(fault);
      return plan;
    }
    const error = `${fault} ${format(GATE.needsBaseline)}`;
    errors.push(error);
    return { ...plan, errored: true, error };
  });
  return { plans: checked, notes: unique(notes), errors: unique(errors) };
}
