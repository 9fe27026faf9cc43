import type { PlanReport, Report } from "../../report/schema.ts";
import { code, join, line, prose, strong, table, type Block, type Line, type Plain } from "../blocks.ts";
import { destroysData } from "../cascade.ts";
import { counted, distinct } from "../words.ts";

function trouble(plan: PlanReport): Line {
  const name = code(plan.name);
  if (plan.error !== undefined) return line`${name} was ${strong("not checked")}. ${prose(plan.error)}`;
  if (plan.errored) {
    return line`${name} ${strong("failed part-way")}, so changes may be missing. Fix the error in the plan step's log and plan again.`;
  }
  return plan.complete ? line`${name}:` : line`${name} is ${strong("incomplete")}: what it leaves out was not checked.`;
}

/** What is wrong with whole plans. It comes first, since it limits everything said after it. */
export function planAlerts({ plans }: Report): Block[] {
  const alert = (tone: "danger" | "warning" | "note", test: (plan: PlanReport) => boolean): Block[] => {
    const items = plans.filter(test).map((plan) => join([trouble(plan), ...plan.notes.map(prose)]));
    return items.length > 0 ? [{ kind: "alert", tone, items }] : [];
  };
  return [
    ...alert("danger", (plan) => plan.errored),
    ...alert("warning", (plan) => !plan.errored && !plan.complete),
    ...alert("note", (plan) => !plan.errored && plan.complete && plan.notes.length > 0),
  ];
}

function result(plan: PlanReport): Line {
  if (plan.errored) return strong(plan.error === undefined ? "failed" : "not checked");
  if (plan.changes.some((change) => change.blocking)) return strong("blocked");
  if (plan.changes.some(destroysData)) return strong("destroys data");
  return line`${plan.complete ? "passes" : "incomplete"}`;
}

function contents(plan: PlanReport): Line {
  const real = plan.changes.filter((change) => change.verdict === "real").length;
  const tallies = [
    [real, "real change"],
    [plan.changes.length - real, "spurious change"],
    [plan.outputs.length, "output"],
    [plan.swallowed.length, "left-out edit"],
  ] as const;
  const parts = distinct(tallies.map(([count, noun]) => (count > 0 ? counted(count, noun) : "")));
  return line`${parts.join(", ") || (plan.errored ? "unknown" : "none")}`;
}

export function planTable({ plans }: Report): Plain[] {
  const rows = plans.map((plan) => [[code(plan.name)], [result(plan)], [contents(plan)]]);
  return plans.length > 1 ? table(["Plan", "Result", "Changes"], rows) : [];
}
