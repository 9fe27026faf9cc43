import { diffArrays } from "diff";
import { groupBy } from "../common/collections.ts";

/**
 * Each line with its sign. A diff takes time with the square of its changes, so the texts are first cut at the lines
 * that each has exactly once.
 */
export function signedLines(before: string, after: string): string[] {
  const [old = [], fresh = []] = [before, after].map((text) => text.split(/(?<=\n)/));
  const [inOld, inFresh] = [old, fresh].map((lines) => groupBy(lines.keys(), (at) => lines[at]));
  const signed: string[] = [];
  let [oldAt, freshAt] = [0, 0];
  const upTo = (oldEnd: number, freshEnd: number): void => {
    for (const { added, removed, value } of diffArrays(old.slice(oldAt, oldEnd), fresh.slice(freshAt, freshEnd)))
      for (const line of value) signed.push((added ? "+" : removed ? "-" : " ") + line);
    [oldAt, freshAt] = [oldEnd, freshEnd];
  };
  for (const [at, line] of old.entries()) {
    const [twin = -1, rival] = inFresh?.get(line) ?? [];
    if (inOld?.get(line)?.length === 1 && rival === undefined && twin >= freshAt) upTo(at, twin);
  }
  upTo(old.length, fresh.length);
  return signed;
}

/** The hunks of a unified diff. */
export function hunksOf(signed: readonly string[], context: number): string {
  const hunks: { old: number; fresh: number; lines: string[] }[] = [];
  let [old, fresh, last] = [1, 1, -2];
  for (const [at, line] of signed.entries()) {
    if (signed.slice(Math.max(0, at - context), at + context + 1).some((one) => !one.startsWith(" "))) {
      if (at !== last + 1) hunks.push({ old, fresh, lines: [] });
      hunks.at(-1)?.lines.push(line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`);
      last = at;
    }
    if (!line.startsWith("+")) old++;
    if (!line.startsWith("-")) fresh++;
  }
  return hunks
    .map(({ lines, ...start }) => {
      const without = (sign: string): number => lines.filter((line) => !line.startsWith(sign)).length;
      return `@@ -${start.old},${without("+")} +${start.fresh},${without("-")} @@\n${lines.join("")}`;
    })
    .join("");
}
