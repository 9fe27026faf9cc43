import { isEmpty, textOf, type Maybe, type Value } from "../../plan/value.ts";

const DAY = 86_400;
const CLOCK = { h: 3600, m: 60, s: 1 };
/** A month and a year are only ever compared, so their usual lengths will do. */
const CALENDAR = { y: 365 * DAY, m: 30 * DAY, w: 7 * DAY, d: DAY };

function seconds(text: string, units: Readonly<Record<string, number>>): number {
  const parts = text === "" ? [] : text.split(/(?<=[a-z])(?=\d)/);
  return parts.reduce((sum, part) => sum + Number(part.slice(0, -1)) * (units[part.slice(-1)] ?? NaN), 0);
}

/** A bare number is in its attribute's own unit, so it compares only with another. */
function lengthOf(value: Maybe): { length: number; bare: boolean } {
  const text = (textOf(value) ?? "").toLowerCase();
  if (!Number.isNaN(Number(text))) return { length: Number(text), bare: true };
  if (!text.startsWith("p")) return { length: seconds(text, { ...CALENDAR, ...CLOCK }), bare: false };
  const [date = "", time = ""] = text.slice(1).split("t");
  return { length: seconds(date, CALENDAR) + seconds(time, CLOCK), bare: false };
}

/** Whether data is deleted after this time. `meaning` is a `retention` fact's value, if there is one. */
export function isLimit(value: Maybe, meaning: Maybe): boolean {
  const { length } = lengthOf(value);
  return meaning !== undefined && !isEmpty(value) && (length > 0 || (length === 0 && meaning === "at-once"));
}

/** Whether data is kept for less time than before. `meaning` is a `retention` fact's value: what zero stands for. */
export function isShorter(before: Maybe, after: Maybe, meaning: Value): boolean {
  const [old, next] = [lengthOf(before), lengthOf(after)];
  if (meaning === "at-once") return isLimit(after, meaning) && (!isLimit(before, meaning) || next.length < old.length);
  // Null may stand for any default, but a block or key that is gone has turned the feature off.
  if (isEmpty(after)) return meaning === "none" && after === undefined && old.length > 0;
  if (next.length === 0) return meaning === "none" && Math.abs(old.length) > 0;
  if (!(next.length > 0)) return false;
  if (old.length <= 0) return old.length < 0 ? meaning !== "none" : meaning === "forever";
  return old.bare === next.bare && next.length < old.length;
}
