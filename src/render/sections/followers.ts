import { groupBy } from "../../common/collections.ts";
import { codeList } from "../../messages/prose.ts";
import type { ChangeReport } from "../../report/schema.ts";
import { fold, join, line, paragraph, prose, strong, type Plain } from "../blocks.ts";
import { causesOf } from "../tree.ts";
import { actionOf, counted, distinct, MAX_TOLD_APART } from "../words.ts";
import { itemName, type Item } from "./view.ts";

/** Whether there is nothing to say of a change but what it follows. */
function onlyFollows(change: ChangeReport): boolean {
  const { rootCauses, warnings, previousAddress, differences, verdict } = change;
  if (rootCauses.length === 0 || warnings.length > 0 || previousAddress !== undefined) return false;
  return (verdict === "real" ? differences : causesOf(change)).every(({ upstream }) => upstream?.length);
}

function told(items: readonly Item[]): Plain[] {
  const group = items.map(({ change }) => change);
  const [first] = group;
  if (!first) return [];
  const paths = prose(codeList(distinct(group.flatMap(causesOf).map(({ path }) => path))));
  const what = join([actionOf(first), paths], " because of ");
  const sentence = line`${strong(counted(group.length, "change"))} (${what}) only follow ${prose(codeList(first.rootCauses))}.`;
  return [
    paragraph(join([first.confidence === "low" ? strong("Not certain:") : "", sentence])),
    ...fold("Their addresses", [{ kind: "names", items: items.map(itemName) }]),
  ];
}

/** Splits off the crowds that follow one root cause, which are told once instead of in a row each. */
export function withoutCrowds(items: readonly Item[]): { single: Item[]; crowds: Plain[][] } {
  const groups = groupBy(
    items.filter(({ change }) => onlyFollows(change)),
    ({ change: { rootCauses, action, confidence } }) => JSON.stringify([rootCauses, action, confidence]),
  );
  const crowds = [...groups.values()].filter((group) => group.length > MAX_TOLD_APART);
  const crowded = new Set(crowds.flat());
  return { single: items.filter((item) => !crowded.has(item)), crowds: crowds.map(told) };
}
