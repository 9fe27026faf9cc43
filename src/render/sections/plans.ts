import type { PlanReport, Report } from "../../report/schema.ts";
import { code, join, line, paragraph, prose, strong, table, type Block, type Line, type Plain } from "../blocks.ts";
import { destroysData } from "../cascade.ts";
import { counted, distinct, MOST_TOLD_APART } from "../words.ts";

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

export function runNotes({ notes = [] }: Report): Block[] {
  return notes.length > 0 ? [{ kind: "alert", tone: "note", items: notes.map(prose) }] : [];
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

function gravity(plan: PlanReport): number {
  const tests = [
    plan.errored,
    plan.changes.some((one) => one.blocking),
    plan.changes.some(destroysData),
    !plan.complete,
  ];
  return [...tests, plan.hasChanges || plan.swallowed.length + plan.outputs.length > 0].concat(true).indexOf(true);
}

const QUIET = 5;

/** Gravest first. Many plans without a change share one line. */
export function planTable({ plans }: Report): Plain[] {
  if (plans.length < 2) return [];
  const ranked = plans.map((plan) => ({ plan, rank: gravity(plan) })).sort((a, b) => a.rank - b.rank);
  const quiet = ranked.filter(({ rank }) => rank === QUIET).map(({ plan }) => code(plan.name));
  const folded = quiet.length > MOST_TOLD_APART;
  const listed = ranked.filter(({ rank }) => !folded || rank !== QUIET);
  const rows = listed.map(({ plan }) => [[code(plan.name)], [result(plan)], [contents(plan)]]);
  const rest: Plain[] = [paragraph(`No changes in ${counted(quiet.length, "plan")}:`), { kind: "names", items: quiet }];
  return [...table(["Plan", "Result", "Changes"], rows), ...(folded ? rest : [])];
}
