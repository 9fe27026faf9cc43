import { groupBy } from "../common/collections.ts";
import { FINDING, SHORTENED } from "../messages/comment.ts";
import { losesData, needsApproval } from "../report/findings.ts";
import type { Report } from "../report/schema.ts";
import { codesOf } from "./advice.ts";
import { alert, code, join, list, paragraph, plain, prose, strong, type Block } from "./blocks.ts";
import { compose, RANKS, type Part } from "./compose.ts";
import { shortened } from "./shorten.ts";
import { nameOf, type Medium } from "./view.ts";

export interface Limit {
  readonly max: number;
  readonly unit: "characters" | "bytes";
}

export interface FitOptions {
  readonly limit?: Limit;
  /** A reader can approve with a comment. */
  readonly inPullRequest?: boolean | undefined;
  /** How to get the whole report: from the action's output, or by default from the CLI. */
  readonly wholeReport?: "report-file" | "--format json";
  /** The page of the workflow run, where the job summary is. */
  readonly reportUrl?: string;
  /** The page of the repository's files at the commit that was planned. */
  readonly sourceUrl?: string | undefined;
}

type Measure = (blocks: readonly Block[]) => number;

/** What each finding is cut to, to see whether all of them can be explained. */
const ROWS_OF_A_FINDING = 10;

function notice({ wholeReport, reportUrl }: FitOptions, blocked: boolean): Block[] {
  const page = [{ style: "text", text: plain(SHORTENED.runPage), href: reportUrl } as const];
  const line = join([
    strong(SHORTENED.notice),
    prose(wholeReport === "report-file" ? SHORTENED.inOutput : SHORTENED.inJson),
    blocked ? prose(SHORTENED.beforeApproving) : [],
    ...(reportUrl === undefined ? [] : [prose(SHORTENED.inSummary), page]),
  ]);
  return alert("note", [line]);
}

/** The blocks with about as many rows as fit. The search starts small, so its cost goes by the room. */
function largestCut(blocks: readonly Block[], room: number, measure: Measure): readonly Block[] {
  if (measure(blocks) <= room) return blocks;
  const fits = (rows: number): boolean => rows <= room && measure(shortened(blocks, rows)) <= room;
  if (!fits(1)) return [];
  let rows = 1;
  while (fits(rows * 2)) rows *= 2;
  for (const step of [rows >> 1, rows >> 2, rows >> 3, rows >> 4]) if (fits(rows + step)) rows += step;
  return shortened(blocks, rows);
}

/** If the findings do not all fit, the first are explained, and the others only name their changes and their code. */
function withBriefFindings(parts: readonly Part[], room: number, measure: Measure): readonly Part[] {
  const findings = parts.filter(({ rank }) => rank === "finding");
  const fitting = (within: number): number =>
    findings.findIndex(({ blocks }) => (within -= measure(shortened(blocks, ROWS_OF_A_FINDING))) < 0);
  if (findings.length < 2 || fitting(room / 2) < 0) return parts;
  const rest = findings.slice(Math.max(1, fitting(room / 4)));
  const lines = rest.map(({ changes = [] }) => {
    const named = changes.filter((one) => losesData(one) || needsApproval(one) || Boolean(one.weakens?.length));
    const names = (named.length > 0 ? named : changes).map((one) => code(nameOf(one)));
    return join([join(codesOf(changes).map(code)), join(names, ", ")], ": ");
  });
  const brief: Part = { rank: "finding", blocks: [...paragraph(prose(FINDING.inBrief)), ...list(lines)] };
  const isBrief = new Set(rest);
  return parts.flatMap((part) => (part === rest[0] ? brief : isBrief.has(part) ? [] : part));
}

/** Writes the report within the limit. If it is too large, the room is given out by rank. */
export function fit(report: Report, write: (blocks: readonly Block[]) => string, options: FitOptions & Medium): string {
  const { limit } = options;
  const whole = compose(report, options);
  const sizeOf = (text: string): number => (limit?.unit === "bytes" ? Buffer.byteLength(text) : text.length);
  const text = write(whole.flatMap(({ blocks }) => blocks));
  if (!limit || sizeOf(text) <= limit.max) return text;

  // One more, for the blank line between parts.
  const measure: Measure = (blocks) => (blocks.length > 0 ? sizeOf(write(blocks)) + 1 : 0);
  const note = notice(options, report.blocked);
  let left = limit.max - measure(note);
  const parts = withBriefFindings(whole, left, measure);
  const ranked = groupBy(parts, ({ rank }) => rank);
  const kept = new Map<Part, readonly Block[]>();
  for (const rank of RANKS) {
    // Smallest first, each with an equal share of what is left, so that one large part does not crowd out the others.
    const sized = (ranked.get(rank) ?? [])
      .map((part) => ({ part, size: measure(part.blocks) }))
      .sort((a, b) => a.size - b.size);
    for (const [at, { part }] of sized.entries()) {
      const blocks = largestCut(part.blocks, left / (rank === "trouble" ? 6 : sized.length - at), measure);
      kept.set(part, blocks);
      left -= measure(blocks);
    }
  }
  return write(parts.flatMap((part, at) => [...(kept.get(part) ?? []), ...(at === 0 ? note : [])]));
}
