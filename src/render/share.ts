import { groupBy } from "../common/collections.ts";
import { RANKS, type Part } from "./compose.ts";
import { inBrief } from "./sections/losses.ts";
import { withFirstRows } from "./shorten.ts";

export type Measure = (part: Part) => number;

/** What each finding is cut to, when they do not all fit whole. */
const ROWS_OF_A_FINDING = 10;

const cutTo = (part: Part, rows: number): Part => ({ ...part, blocks: withFirstRows(part.blocks, rows) });

/** Stops at the first part that is too much, so an enormous report is not written out to be measured. */
export function allFit(parts: readonly Part[], room: number, measure: Measure): boolean {
  let left = room;
  return parts.every((part) => (left -= measure(part)) >= 0);
}

/** The part with about as many rows as fit. The search starts small, so its cost goes by the room. */
function largestCut(part: Part, room: number, measure: Measure): Part | undefined {
  const fits = (rows: number): boolean => rows <= room && measure(cutTo(part, rows)) <= room;
  if (!fits(1)) return undefined;
  let rows = 1;
  while (fits(rows * 2)) rows *= 2;
  for (const step of [rows >> 1, rows >> 2, rows >> 3]) if (fits(rows + step)) rows += step;
  return cutTo(part, rows);
}

/** If the findings do not all fit, the first are told, and the losses of the others are only named. */
export function withBriefFindings(parts: readonly Part[], room: number, measure: Measure): readonly Part[] {
  const findings = parts.filter(({ changes }) => changes !== undefined);
  const short = (part: Part): number => measure(cutTo(part, ROWS_OF_A_FINDING));
  if (findings.length < 2 || allFit(findings, room / 2, short)) return parts;
  let left = room / 4;
  const untold = findings.slice(
    Math.max(
      1,
      findings.findIndex((part) => (left -= short(part)) < 0),
    ),
  );
  const [isUntold, changes] = [new Set(untold), untold.flatMap((part) => part.changes ?? [])];
  const brief: Part = { rank: "finding", blocks: inBrief(changes) };
  return parts.flatMap((part) => (part === untold[0] ? brief : isUntold.has(part) ? [] : part));
}

/** Gives the room out by rank, and returns what is left of each part that got some. */
export function share(parts: readonly Part[], room: number, measure: Measure): Map<Part, Part> {
  const kept = new Map<Part, Part>();
  let left = room;
  const keep = (part: Part, version: Part | undefined): void => {
    if (!version) return;
    kept.set(part, version);
    left -= measure(version);
  };
  const within = (part: Part, most: number): Part | undefined =>
    measure(part) <= most ? part : largestCut(part, most, measure);

  // Smallest first, each with an equal share of what is left: one large plan does not crowd out the others.
  const evenly = (group: readonly Part[]): void => {
    const sized = group.map((part) => ({ part, size: measure(part) })).sort((a, b) => a.size - b.size);
    for (const [index, { part }] of sized.entries()) keep(part, within(part, left / (sized.length - index)));
  };

  const ranked = groupBy(parts, (part) => part.rank);
  for (const rank of RANKS) {
    const group = ranked.get(rank) ?? [];
    if (rank === "trouble") for (const part of group) keep(part, within(part, left / 4));
    else evenly(group);
  }
  return kept;
}
