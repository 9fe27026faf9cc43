import { diffArrays } from "diff";
import { number } from "../messages/prose.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { hiddenLine, shownLines } from "./hidden-lines.ts";
import { HIDDEN } from "./redactor.ts";

const CONTEXT = 2;
const MAX_LINES = 200;
const MAX_LINE_LENGTH = 1000;
const LEAD = 40;
/** Finding more edits than this takes too long, so the texts then count as wholly different. */
const MAX_EDITS = 1000;

export function firstLines(lines: readonly string[]): string[] {
  const shown = lines
    .slice(0, MAX_LINES)
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line));
  return lines.length > MAX_LINES ? [...shown, `  … and ${number(lines.length - MAX_LINES)} more lines`] : shown;
}

export const signed = (sign: string, lines: readonly string[]): string[] => lines.map((line) => `${sign} ${line}`);

/** Starts each long line shortly before the place where it parts from the line opposite. */
function fromEdit(lines: readonly string[], opposite: readonly string[]): string[] {
  return lines.map((line, index) => {
    const other = opposite[index] ?? "";
    let shared = 0;
    while (shared < line.length && line[shared] === other[shared]) shared++;
    return shared < MAX_LINE_LENGTH - 2 * LEAD ? line : `…${line.slice(shared - LEAD).toWellFormed()}`;
  });
}

/** Runs of equal and of changed lines in turn, each with the number of lines that it has on either side. */
function runsOf(before: string[], after: string[]): { old: number; fresh: number; isEdit: boolean }[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (parts === undefined) return [{ old: before.length, fresh: after.length, isEdit: true }];
  const runs: ReturnType<typeof runsOf> = [];
  for (const { added, removed, count } of parts) {
    const [last, isEdit] = [runs.at(-1), added || removed];
    const run = last?.isEdit === isEdit ? last : { old: 0, fresh: 0, isEdit };
    if (run !== last) runs.push(run);
    if (!added) run.old += count;
    if (!removed) run.fresh += count;
  }
  return runs;
}

/**
 * The lines that differ, with a little context. Each starts with its sign and a space, so a dash of the text's own is
 * not taken for one. Undefined if a side has to be hidden whole.
 */
export function lineDiff(secrets: Secrets, before: string, after: string): string[] | undefined {
  const [left, right] = [shownLines(secrets, before), shownLines(secrets, after)];
  if (left === undefined || right === undefined) return undefined;
  const linesOf = (text: string): string[] => (text === "" ? [] : text.split("\n"));
  const runs = runsOf(linesOf(before), linesOf(after));
  let [from, to] = [0, 0];
  const lines = runs.flatMap(({ old, fresh, isEdit }, index) => {
    const [gone, come] = [left.slice(from, (from += old)), right.slice(to, (to += fresh))];
    if (isEdit) {
      // What takes the place of a secret is one too.
      const [wasSecret, isSecret] = [gone, come].map((side) => side.some((line) => line.includes(HIDDEN)));
      const beside = (side: string[], hide?: boolean): string[] =>
        side.map((line) => (hide && !line.includes(HIDDEN) ? hiddenLine(line) : line));
      const [minus, plus] = [beside(gone, isSecret), beside(come, wasSecret)];
      return [...signed("-", fromEdit(minus, plus)), ...signed("+", fromEdit(plus, minus))];
    }
    const same = come.map((line, at) => (line === gone[at] ? line : hiddenLine(line)));
    const [head, tail] = [index === 0 ? 0 : CONTEXT, index === runs.length - 1 ? 0 : CONTEXT];
    if (same.length <= head + tail + 1) return signed(" ", same);
    return signed(" ", [...same.slice(0, head), "…", ...same.slice(same.length - tail)]);
  });
  return firstLines(lines.at(-1) === "  " ? lines.slice(0, -1) : lines);
}
