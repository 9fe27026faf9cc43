import { format, idsOf, type Message } from "../messages/message.ts";
import type { ChangeReport, OutputReport, PlanReport, Report, ValueReport } from "./schema.ts";

export function withWarning(change: ChangeReport, warning: Message): ChangeReport {
  const { warnings } = change;
  const warningIds = change.warningIds ?? warnings.map(() => "");
  return { ...change, warnings: [...warnings, format(warning)], warningIds: [...warningIds, idsOf(warning).join()] };
}

export function allChanges(report: Pick<Report, "plans">): ChangeReport[] {
  return report.plans.flatMap((plan) => plan.changes);
}

/** A missing origin is no proof that anyone asked. Nor is the edit that moves a block to another root. */
export function isUnasked({ loss, origin, movesTo, weakens = [] }: ChangeReport): boolean {
  const isUnaskedLoss = loss !== undefined && (origin?.kind !== "edit" || movesTo !== undefined);
  return isUnaskedLoss || weakens.some((weakening) => weakening.origin !== "edit");
}

/** The entry of a plan that could not be read. `error` is prose. */
export function unreadablePlan(name: string, error: string): PlanReport {
  const nothing = { notes: [], changes: [], outputs: [], drift: [], swallowed: [] };
  return { name, errored: true, error, complete: false, hasChanges: false, ...nothing };
}

/** Values as the lines of a listing. */
export function valueLines(values: readonly ValueReport[]): string[] {
  return values.flatMap(({ path, value, lines }) => {
    if (lines === undefined) return path === "" ? value : `${path} = ${value}`;
    return path === "" ? lines : [`${path} =`, ...lines.map((line) => `    ${line}`)];
  });
}

/** The first line of the top-level block that a line of HCL lies in, or that a comment there is about. */
export function blockAround(lines: readonly string[], index: number): string {
  const opens = (line: string): boolean => /^[a-z].*\{/.test(line);
  return (
    (/^(#|\/\/)/.test(lines[index] ?? "")
      ? lines.slice(index).find(opens)
      : lines.slice(0, index + 1).findLast(opens)) ?? ""
  );
}

/** Stands for the approver of what `--approve` let pass. It is no login. */
export const BY_JOB = "--approve";

/** Whether it opens an issue. A spurious change does if it is risky, or if it carries a real edit. */
export function needsAttention({ allowed, risky, verdict, differences, weakens = [] }: ChangeReport): boolean {
  if (allowed) return false;
  return risky || verdict === "real" || weakens.length > 0 || differences.some((one) => one.verdict === "real");
}

/** An output that follows a change stands or falls with that change. */
export function outputsNeedingAttention({ outputs }: PlanReport): OutputReport[] {
  return outputs.filter(({ verdict, rootCauses }) => verdict === "real" && rootCauses.length === 0);
}
