import { code as codeSpan, number } from "../messages/prose.ts";
import type { ChangeReport, DifferenceReport } from "../report/schema.ts";
import { code, line, prose, strong, type Line } from "./blocks.ts";

/** More changes than this with one story are told together. */
export const MAX_TOLD_APART = 5;

/** "1 database", "2 database indexes" */
export function counted(count: number, noun: string): string {
  if (count === 1) return `1 ${noun}`;
  const stem = noun.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=s|x|ch|sh)$/, "e");
  return `${number(count)} ${stem}s`;
}

export function nameOf(change: Pick<ChangeReport, "address" | "deposed">): string {
  return change.deposed === undefined ? change.address : `${change.address} (deposed ${change.deposed})`;
}

const GRAVE_ACTIONS = new Set(["replace", "delete", "unknown"]);
export const isGrave = ({ action }: ChangeReport): boolean => GRAVE_ACTIONS.has(action);

export function actionLine(change: ChangeReport): Line {
  return isGrave(change) ? strong(actionOf(change)) : line`${actionOf(change)}`;
}

export function actionOf(change: ChangeReport): string {
  return change.action === "unknown" ? "unknown action" : change.action;
}

/** Marks what a report that is too large can do without. */
export const asValue = (spans: Line): Line => spans.map((span) => ({ ...span, value: true }));

/** Where a difference is, as a person would say it. */
export function placeLine({ path, label = path, context }: DifferenceReport): Line {
  return label === "" ? [] : line`${code(label)}${context === undefined ? "" : line` (${prose(context)})`}`;
}

/** "`path`: `before` → `after`" */
export function differenceLine(difference: DifferenceReport): Line {
  const { before, after } = difference;
  const place = placeLine(difference);
  if (before === undefined && after === undefined) return place;
  return line`${place}${asValue(line`${place.length > 0 ? ": " : ""}${code(before ?? "?")} → ${code(after ?? "?")}`)}`;
}

/** A reason without its leading "`path`: ", for where the one difference that it is about is shown beside it. */
export function bareReason({ reason, differences }: Pick<ChangeReport, "reason" | "differences">): Line {
  const [first] = differences;
  const alone = differences.length === 1 || differences.filter((each) => each.forcesReplacement).length === 1;
  const prefix = first && alone ? `${codeSpan(first.path)}: ` : "";
  return prose(reason.startsWith(prefix) ? reason.slice(prefix.length) : reason);
}

/** The texts that say something, each once. */
export function distinct(texts: readonly (string | undefined)[]): string[] {
  return [...new Set(texts)].filter((text): text is string => text !== undefined && text !== "");
}
