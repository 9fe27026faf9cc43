import type { ChangeReport, OutputReport, PlanReport } from "./schema.ts";

/** Whether it opens an issue. A spurious change does if it is risky, or if it carries a real edit. */
export function needsAttention({ allowed, risky, verdict, differences, weakens = [] }: ChangeReport): boolean {
  if (allowed) return false;
  return risky || verdict === "real" || weakens.length > 0 || differences.some((one) => one.verdict === "real");
}

/** An output that follows a change stands or falls with that change. */
export function outputsNeedingAttention({ outputs }: PlanReport): OutputReport[] {
  return outputs.filter(({ verdict, rootCauses }) => verdict === "real" && rootCauses.length === 0);
}
