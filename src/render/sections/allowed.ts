import type { ChangeReport } from "../../report/schema.ts";
import { code, line, table, type Block, type Cell } from "../blocks.ts";
import { destroysData } from "../cascade.ts";
import { nameOf } from "../words.ts";
import { warnings } from "./advice.ts";
import { actionCell, movedFrom, taggedDifference } from "./changes.ts";
import { lossLine } from "./losses.ts";
import type { PlanView } from "./view.ts";

function row(change: ChangeReport): Cell[] {
  const { action, allowed, differences } = change;
  const shown = differences.filter((one) => action === "update" || one.forcesReplacement || one.verdict === "real");
  return [
    [code(nameOf(change))],
    actionCell(change),
    [...movedFrom(change), ...shown.map(taggedDifference), ...warnings([change])],
    [line`${allowed?.reason ?? ""}`, ...(allowed?.expires ? [line`Until ${code(allowed.expires)}.`] : [])],
  ];
}

/** An allowance lifts the block. What is lost is still said. */
export function allowedChanges({ plan }: PlanView): Block[] {
  const changes = plan.changes.filter((change) => change.allowed);
  const items = changes.filter(destroysData).map((change) => lossLine(change));
  const alert: Block[] = items.length > 0 ? [{ kind: "alert", tone: "warning", items }] : [];
  return [...alert, ...table(["Resource", "Action", "What changes", "Why it is allowed"], changes.map(row))];
}
