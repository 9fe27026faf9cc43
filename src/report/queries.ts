import type { ChangeReport, PlanReport, Report } from "./schema.ts";

/** The warning on a replacement that destroys nothing. A saved report is read by it, too. */
export const OLD_OBJECT_STAYS = "The old object leaves the state, and is not destroyed.";

export function allChanges(report: Pick<Report, "plans">): ChangeReport[] {
  return report.plans.flatMap((plan) => plan.changes);
}

/** The entry of a plan that could not be read. `error` is prose. */
export function unreadablePlan(name: string, error: string): PlanReport {
  const nothing = { notes: [], changes: [], outputs: [], drift: [], swallowed: [] };
  return { name, errored: true, error, complete: false, hasChanges: false, ...nothing };
}
