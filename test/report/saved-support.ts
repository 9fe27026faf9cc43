import { readFileSync } from "node:fs";
import { analyse } from "../support/plan.ts";
import { gate } from "../../src/gate/gate.ts";
import { readPlan } from "../support/read.ts";
import { renderJson } from "../../src/render/json.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";

export const judged = (text, name = "prod") => analyse(readPlan(text), { name });
export const RISKY = judged(readFileSync("examples/plans/separator.json", "utf8"));
export const SAVED = renderJson(gate([RISKY], ["risky"]));

/** The plans of the saved report, after an edit to its database, its plan or the whole of it. */
export function edited(edit) {
  const report = JSON.parse(SAVED);
  const [plan] = report.plans;
  edit(
    plan.changes.find(({ risky }) => risky),
    plan,
    report,
  );
  return readSavedReport(report);
}
