import { code, fold, line, paragraph, strong, type Line, type Plain } from "../blocks.ts";
import { counted, nameOf } from "../words.ts";
import { approvedBy, oneApproval } from "./approvals.ts";
import type { PlanView } from "./view.ts";

const MAX_UNFOLDED = 20;

function named(title: string, items: readonly Line[]): Plain[] {
  const names: Plain[] = items.length > 0 ? [{ kind: "names", items }] : [];
  if (items.length > MAX_UNFOLDED) return fold(`${title}: ${counted(items.length, "change")}`, names);
  return items.length > 0 ? [paragraph(strong(`${title}:`)), ...names] : [];
}

/** What is new, changed and gone since the baseline. The sections below say what each change does. */
export function againstBaseline({ plan: { changes, gone, actions = [] }, told }: PlanView): Plain[] {
  if (gone === undefined) return [];
  const those = (standing: string): Line[] =>
    [...changes, ...actions].flatMap((one) => (one.baseline === standing ? [code(nameOf(one))] : []));
  const same = changes.filter(({ baseline }) => baseline === "same").length;
  // The others have their line to approve where they are told.
  const own = changes.filter((one) => one.verdict === "real" && !told.has(one) && !one.weakens?.length);
  return [
    ...(changes.length > 0
      ? [
          paragraph(
            `${same} of ${counted(changes.length, "change")} ${same === 1 ? "is" : "are"} the same as in the baseline.`,
          ),
        ]
      : []),
    ...named("New", those("new")),
    ...named("Changed", those("changed")),
    ...named(
      "Gone",
      gone.map(({ address, action }) => line`${code(address)} (${action})`),
    ),
    ...approvedBy([...own, ...actions]),
    ...oneApproval([...own, ...actions]),
  ];
}
