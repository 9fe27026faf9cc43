import type { DriftReport, OutputReport } from "../../report/schema.ts";
import { code, line, paragraph, prose, table, type Cell, type Plain } from "../blocks.ts";
import { counted, differenceLine, distinct } from "../words.ts";
import { outputRows, spuriousChanges, spuriousTable } from "./changes.ts";
import type { PlanView } from "./view.ts";

function driftRow({ address, action, verdict, confidence, differences }: DriftReport): Cell[] {
  const reasons = distinct(differences.map((difference) => difference.reason)).map(prose);
  const details = action === "delete" ? [line`It no longer exists.`] : [...differences.map(differenceLine), ...reasons];
  return [[code(address)], [line`${confidence === "low" ? "probably " : ""}${verdict}`], details];
}

function spuriousOutputs({ plan }: PlanView): OutputReport[] {
  return plan.outputs.filter((output) => output.verdict === "spurious");
}

export function noise(view: PlanView): Plain[] {
  const drift = table(["Resource", "Drift", "What the refresh found"], view.plan.drift.map(driftRow));
  return [
    ...spuriousTable(spuriousChanges(view, "noise"), view.place),
    ...table(["Output", "Action", "Why it is spurious"], outputRows(spuriousOutputs(view))),
    ...(drift.length > 0 ? [paragraph("Drift, or what differs from the last saved state:"), ...drift] : []),
  ];
}

/** The fold's own line names the replacements inside it, since a spurious change is applied like any other. */
export function noiseSummary(views: readonly PlanView[]): string {
  const changes = views.flatMap((view) => spuriousChanges(view, "noise"));
  const replaced = changes.filter((change) => change.action === "replace" || change.action === "delete").length;
  const tallies = [
    [replaced, "spurious replacement"],
    [changes.length - replaced, replaced > 0 ? "other spurious change" : "spurious change"],
    [views.flatMap(spuriousOutputs).length, "spurious output"],
    [views.flatMap((view) => view.plan.drift).length, "drifted resource"],
  ] as const;
  return distinct(tallies.map(([count, noun]) => (count > 0 ? counted(count, noun) : ""))).join(" · ");
}
