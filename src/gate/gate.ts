import { approvalCodes, withoutHistory } from "../report/findings.ts";
import { allChanges } from "../report/queries.ts";
import type { ActionReport, ChangeReport, FailOn, PlanReport, Report } from "../report/schema.ts";
import { withAllowances, type Allowances } from "./allow.ts";
import { blocks } from "./levels.ts";
import { notesOnBase } from "./no-base.ts";
import { withRequirements } from "./required.ts";
import { withStateMoves } from "./state-moves.ts";

export type Approval = NonNullable<ChangeReport["approved"]>;

/** Decides which changes block, and joins the plans into one Report. */
export function gate(
  analysed: readonly PlanReport[],
  failOn: readonly FailOn[],
  allowances: Allowances = { entries: [], today: "" },
  approvals: ReadonlyMap<string, Approval> = new Map(),
): Report {
  const decided = <T extends ChangeReport | ActionReport>(one: T, approvalCode?: string): T => {
    const coded = approvalCode === undefined ? one : { ...one, approvalCode };
    const approved =
      one.blocking && [one.fingerprint, approvalCode].map((code) => code && approvals.get(code)).find(Boolean);
    return approved ? { ...coded, blocking: false, approved } : coded;
  };
  const required = failOn.every((level) => level === "never") ? [] : (allowances.required ?? []);
  const plans = withRequirements(withStateMoves(analysed), required, allowances.today).map((plan) => {
    const weighed = (one: ChangeReport): ChangeReport => ({
      ...one,
      blocking: one.required !== undefined || (!one.allowed && blocks(failOn, one)),
    });
    const changes = withAllowances(plan, allowances).map(weighed);
    // The codes are made before any approval is applied, so that approving one change alters none of them.
    // Nor does a history: a change that blocks only because it came back is approved by its own fingerprint.
    const plain = changes.map((one) => (one.recurs ? weighed(withoutHistory(one)) : one));
    const byChange = approvalCodes({ ...plan, changes: plain });
    const codes = plain.map((one) => byChange.get(one));
    const actions =
      failOn.includes("new") && plan.actions?.map((one) => decided({ ...one, blocking: one.baseline !== "same" }));
    return { ...plan, changes: changes.map((one, index) => decided(one, codes[index])), ...(actions && { actions }) };
  });
  const notes = notesOnBase(plans, failOn);
  const changes = allChanges({ plans });
  const count = (test: (change: ChangeReport) => boolean): number => changes.filter(test).length;
  return {
    version: 1,
    blocked:
      plans.some((plan) => plan.errored || plan.actions?.some((one) => one.blocking)) ||
      changes.some((change) => change.blocking),
    failOn: [...failOn],
    summary: {
      real: count((change) => change.verdict === "real"),
      spurious: count((change) => change.verdict === "spurious"),
      risky: count((change) => change.risky),
    },
    plans,
    ...(notes.length > 0 && { notes }),
  };
}

export function exitCode(report: Report): 0 | 1 | 2 {
  if (report.plans.some((plan) => plan.errored)) return 2;
  return report.blocked ? 1 : 0;
}
