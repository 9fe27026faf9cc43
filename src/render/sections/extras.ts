import { groupBy } from "../../common/collections.ts";
import type { OutputReport } from "../../report/schema.ts";
import { code, firstUnfolded, join, line, table, type Block, type Plain } from "../blocks.ts";
import { counted } from "../words.ts";
import { valuesFold } from "./listings.ts";
import { entryOf, reasonLine, statementsOf } from "./statements.ts";
import type { PlanView } from "./view.ts";

/** What a plan holds besides changes of resources. */

const MAX_UNFOLDED = 10;

/** Outputs with no value to show share an entry if they share a reason: an old Terraform lists dozens of them. */
export function outputEntries(outputs: readonly OutputReport[]): Plain[] {
  const groups = groupBy(outputs, (one) =>
    one.differences.length > 0 ? one : `${one.action} ${one.confidence} ${one.reason}`,
  );
  const entries = [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ action, differences, verdict, reason, confidence }) => {
      const names = join(
        group.map(({ name }) => code(`output.${name}`)),
        ", ",
      );
      const statements = statementsOf(differences, verdict, (one) => one.confidence === "low" || verdict !== "real");
      return entryOf(
        line`${action} ${names}`,
        statements.length > 0 ? statements : [{ line: reasonLine({ reason, confidence }) }],
      );
    }),
  );
  return firstUnfolded(entries, MAX_UNFOLDED, (count) => counted(count, "more output"));
}

export function realOutputs({ plan }: PlanView): Plain[] {
  return outputEntries(plan.outputs.filter(({ verdict }) => verdict === "real"));
}

export function failedChecks({ plan: { checks = [] } }: PlanView): Block[] {
  const items = checks.map(({ address, messages }) => join([code(address), join(messages.map(code))], ": "));
  return items.length > 0 ? [{ kind: "alert", tone: "warning", items }] : [];
}

export function invokedActions({ plan: { actions = [] } }: PlanView): Plain[] {
  const entries = actions.map(({ address, trigger, values }) => [
    valuesFold(join([code(address), trigger === undefined ? "" : line`when ${code(trigger)} changes`]), values),
  ]);
  return firstUnfolded(entries, MAX_UNFOLDED, (count) => counted(count, "more action"));
}

export function swallowedChanges({ plan, place }: PlanView): Plain[] {
  const rows = plan.swallowed.map((swallowed) => [
    [code(swallowed.address), ...(swallowed.location ? [place(swallowed.location)] : [])],
    [line`${code(swallowed.path)} stays ${code(swallowed.kept)}`, reasonLine(swallowed)],
  ]);
  return table(["Resource", "What does not change"], rows);
}
