import { groupBy } from "../../common/collections.ts";
import { fold, join, line, prose, strong, type Block } from "../blocks.ts";
import { at } from "../place.ts";
import { counted } from "../words.ts";
import { approvedBy, oneApproval } from "./approvals.ts";
import { whoWeakened } from "./origins.ts";
import { itemName, itemsOf, type PlanView } from "./view.ts";

const MAX_NAMED = 3;

/** Each safeguard that is turned off, once however many resources lose it. */
export function safeguards(views: readonly PlanView[]): Block[] {
  const items = itemsOf(views, ({ weakens = [] }) => weakens.length > 0);
  const rows = items.flatMap((item) =>
    (item.change.weakens ?? []).map(({ summary, origin }) => ({
      item,
      summary: `${summary} ${whoWeakened(item, origin)}`.trim(),
    })),
  );
  const groups = [...groupBy(rows, ({ summary }) => summary)].sort(([, a], [, b]) => a.length - b.length);
  const lines = groups.map(([summary, same]) => {
    const names = same.map(({ item }) => line`${itemName(item)}${at(item.view.place, item.change.location)}`);
    return line`${same.length > MAX_NAMED ? strong(counted(same.length, "resource")) : join(names, ", ")}: ${prose(summary)}`;
  });
  const crowded = groups.flatMap(([, same]) => (same.length > MAX_NAMED ? same.map(({ item }) => itemName(item)) : []));
  // A loss, or a spurious change, has its line to approve where it is told.
  const own = items.flatMap(({ change, view }) => (change.verdict === "real" && !view.told.has(change) ? change : []));
  if (lines.length === 0) return [];
  return [
    { kind: "alert", tone: items.some(({ change }) => change.blocking) ? "danger" : "warning", items: lines },
    ...fold("Their addresses", crowded.length > 0 ? [{ kind: "names", items: crowded }] : []),
    ...approvedBy(own),
    ...oneApproval(own),
  ];
}
