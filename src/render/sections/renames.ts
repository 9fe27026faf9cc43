import { codeList } from "../../messages/prose.ts";
import type { ChangeReport } from "../../report/schema.ts";
import { code, firstUnfolded, fold, join, line, paragraph, prose, strong, type Plain } from "../blocks.ts";
import { counted, nameOf } from "../words.ts";
import { bestRemedies, warnings } from "./advice.ts";
import { approvedBy, oneApproval } from "./approvals.ts";
import { listingsOf } from "./listings.ts";
import { renamesAmong, type PlanView, type Rename } from "./view.ts";

const MAX_UNFOLDED = 12;

/** Each old address with its new one, and what else changes on the way. */
export function renameList(renames: readonly Rename[], most = MAX_UNFOLDED): Plain[] {
  const items = renames.map(([from, to]) => {
    const edits = to.renameEdits?.length ? line`(${prose(codeList(to.renameEdits, 10))} would change too)` : "";
    return join([line`${code(nameOf(from))} → ${code(nameOf(to))}`, edits]);
  });
  const list = (some: typeof items): Plain[] => (some.length > 0 ? [{ kind: "list", items: some }] : []);
  const rest = counted(items.length - most, most > 0 ? "more rename" : "other rename");
  return [...list(items.slice(0, most)), ...fold(rest, list(items.slice(most)))];
}

export function renameDoubt(renames: readonly Rename[]): Plain[] {
  const unsure = renames.filter(([from]) => from.confidence === "low").length;
  const which = unsure < renames.length ? `${unsure} of them` : renames.length > 1 ? "them" : "it";
  const text = line`${strong("Not certain:")} The plan cannot show for ${which} that the old and the new are alike in everything. Check that each is meant to be the same object.`;
  return unsure > 0 ? [paragraph(text)] : [];
}

/** The values of the creates and deletes that a finding tells of. An object that is only renamed has them once. */
export function valuesOfTold(view: PlanView, changes: readonly ChangeReport[]): Plain[] {
  const repeated = new Set(renamesAmong(changes).flatMap(([from, to]) => (to.renameEdits ? [] : from)));
  const shown = changes.filter((change) => change.values && !repeated.has(change));
  const items = shown.map((change) => ({ view: { ...view, label: undefined }, change }));
  const entries = listingsOf(items);
  return firstUnfolded(entries, entries.length > 2 ? 0 : 2, () => `The values of ${counted(items.length, "resource")}`);
}

export const hasRenameLoss = ({ cascades }: PlanView): boolean => cascades.some(({ isRename }) => isRename);

/** Renames that lose nothing stateful. Beside one that does, they are part of its finding. */
export function harmlessRenames(view: PlanView): Plain[] {
  const { renames, place } = view;
  if (renames.length === 0 || hasRenameLoss(view)) return [];
  const changes = renames.flat();
  return [
    paragraph(`${counted(renames.length, "resource")} would be destroyed, and created again at a new address:`),
    ...renameList(renames),
    ...renameDoubt(renames),
    ...warnings(changes).map(paragraph),
    ...approvedBy(changes),
    ...bestRemedies(changes, place),
    ...oneApproval(changes),
    ...valuesOfTold(view, changes),
  ];
}
