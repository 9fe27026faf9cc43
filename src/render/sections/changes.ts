import type { ChangeReport, DifferenceReport, OutputReport } from "../../report/schema.ts";
import { code, join, line, prose, strong, table, type Cell, type Line, type Plain } from "../blocks.ts";
import { causesOf } from "../tree.ts";
import { actionOf, differenceLine, distinct, nameOf } from "../words.ts";
import { remedies, warnings } from "./advice.ts";
import type { PlanView } from "./view.ts";

const isReal = (item: { readonly verdict: string }): boolean => item.verdict === "real";

function actionCell(change: ChangeReport): Cell {
  const grave = ["replace", "delete", "unknown"].includes(change.action);
  return [grave ? strong(actionOf(change)) : line`${actionOf(change)}`];
}

/** The reason, marked if it is only the likelier reading. */
export function reasonLines({ reason, confidence }: Pick<ChangeReport, "reason" | "confidence">): Line[] {
  const text = join([confidence === "low" ? strong("Not certain.") : "", prose(reason)]);
  return text.length > 0 ? [text] : [];
}

function movedFrom({ previousAddress }: ChangeReport): Line[] {
  return previousAddress === undefined ? [] : [line`Moved from ${code(previousAddress)}.`];
}

function taggedDifference(difference: DifferenceReport): Line {
  const tags = distinct([
    difference.forcesReplacement ? "forces replacement" : "",
    isReal(difference) ? "" : "spurious",
  ]);
  return join([differenceLine(difference), tags.length > 0 ? `(${tags.join(", ")})` : ""]);
}

function realRow(change: ChangeReport): Cell[] {
  const shown = change.differences.filter((difference) => isReal(difference) || difference.forcesReplacement);
  const explained = change.confidence === "low" || shown.length === 0;
  const details = [
    ...movedFrom(change),
    ...shown.map(taggedDifference),
    ...(explained ? reasonLines(change) : []),
    ...warnings([change]),
  ];
  return [[code(nameOf(change))], actionCell(change), details];
}

/** Real edits on a change that is told elsewhere. They must not vanish into a fold with it. */
function ridingRows(change: ChangeReport, told: boolean): Cell[][] {
  const drawn = new Set(told ? causesOf(change) : []);
  const edits = change.differences.filter((difference) => isReal(difference) && !drawn.has(difference));
  if (edits.length === 0) return [];
  return [[[code(nameOf(change))], [line`edit, along with the ${actionOf(change)}`], edits.map(differenceLine)]];
}

export function outputRow(output: OutputReport): Cell[] {
  const explained = output.confidence === "low" || !isReal(output) || output.differences.length === 0;
  const details = [...output.differences.map(differenceLine), ...(explained ? reasonLines(output) : [])];
  return [[code(`output.${output.name}`)], [line`${output.action}`], details];
}

export function realChanges({ plan, told }: PlanView): Plain[] {
  const listed = (change: ChangeReport): boolean => isReal(change) && !told.has(change);
  const doubtful = (change: ChangeReport): boolean => listed(change) && change.confidence === "low";
  const rows = [
    ...plan.changes.filter(doubtful).map(realRow),
    ...plan.changes
      .filter((change) => !doubtful(change))
      .flatMap((change) => (listed(change) ? [realRow(change)] : ridingRows(change, told.has(change)))),
    ...plan.outputs.filter(isReal).map(outputRow),
  ];
  return [...table(["Resource", "Action", "What changes"], rows), ...remedies(plan.changes.filter(listed))];
}

export function spuriousChanges({ plan, told }: PlanView, blocking: boolean): ChangeReport[] {
  return plan.changes.filter((change) => !isReal(change) && !told.has(change) && change.blocking === blocking);
}

export function spuriousTable(changes: readonly ChangeReport[]): Plain[] {
  const rows = changes.map((change) => {
    const causes = causesOf(change).filter((difference) => !isReal(difference));
    const details = [
      ...movedFrom(change),
      ...causes.map(differenceLine),
      ...reasonLines(change),
      ...warnings([change]),
    ];
    return [[code(nameOf(change))], actionCell(change), details];
  });
  return [...table(["Resource", "Action", "Why it is spurious"], rows), ...remedies(changes)];
}

export function blockingChanges(view: PlanView): Plain[] {
  return spuriousTable(spuriousChanges(view, true));
}

export function swallowedChanges({ plan }: PlanView): Plain[] {
  const rows = plan.swallowed.map((swallowed) => [
    [code(swallowed.address)],
    [line`${code(swallowed.path)} stays ${code(swallowed.kept)}`, ...reasonLines(swallowed)],
  ]);
  return table(["Resource", "What does not change"], rows);
}
