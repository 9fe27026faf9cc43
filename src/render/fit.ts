import { cached, unique } from "../common/collections.ts";
import { allChanges } from "../report/queries.ts";
import type { Report } from "../report/schema.ts";
import { code, join, line, link, strong, type Block, type Line } from "./blocks.ts";
import { blocksOf, compose, type Part } from "./compose.ts";
import { placesUnder } from "./place.ts";
import { fingerprintsToApprove } from "./sections/approvals.ts";
import { allFit, share, withBriefFindings, type Measure } from "./share.ts";
import { clip, withField, withoutListings, withoutLongTexts, withoutValues } from "./shorten.ts";
import { counted } from "./words.ts";

export interface Limit {
  readonly most: number;
  readonly unit: "characters" | "bytes";
}

export interface FitOptions {
  readonly limit?: Limit;
  /** How to get the whole report: from the action's output, or by default from the CLI. */
  readonly wholeReport?: "report-file" | "--format json";
  /** The page of the workflow run, where the job summary is. */
  readonly reportUrl?: string;
  /** The page of the repository's files at the commit that was planned. */
  readonly sourceUrl?: string | undefined;
}

type Write = (blocks: readonly Block[]) => string;

/** Kept free for the notice, besides its link. */
const NOTICE_ROOM = 800;

function whereTheRestIs({ wholeReport = "--format json", reportUrl }: FitOptions): Line {
  const summary = reportUrl === undefined ? "" : line`The job summary on ${link(reportUrl)} has room for more.`;
  const whole =
    wholeReport === "report-file"
      ? line`The whole report is in the step's ${code(wholeReport)} output.`
      : line`For the whole report, run plansift with ${code(wholeReport)}.`;
  return join([summary, whole]);
}

function withNotice(parts: readonly Part[], leftOut: readonly string[], advice: Line): Block[] {
  const notice = line`${strong("Shortened to fit.")} Left out: ${leftOut.join("; ")}. ${advice}`;
  const blocks: Block[] = [{ kind: "alert", tone: "note", items: [notice] }];
  return blocksOf(parts.toSpliced(1, 0, { rank: "headline", blocks }));
}

const edited = (part: Part, edit: (blocks: readonly Block[]) => readonly Block[]): Part =>
  withField(part, "blocks", edit(part.blocks));

/** The steps before rows are cut, each with a name for what it takes from a part. */
const STEPS: readonly { apply: (part: Part) => Part[]; takes: (part: Part) => string }[] = [
  {
    apply: (part) => [withField(edited(part, withoutLongTexts), "plan", part.plan && clip(part.plan))],
    takes: () => "parts of very long texts",
  },
  { apply: (part) => [edited(part, withoutListings)], takes: () => "the values of what is created or deleted" },
  {
    apply: (part) => (part.rank === "noise" ? [] : [part]),
    takes: ({ blocks: [fold] }) => `the noise (${fold?.kind === "fold" ? (fold.summary[0]?.text ?? "") : ""})`,
  },
  { apply: (part) => [edited(part, withoutValues)], takes: () => "the values that differ" },
];

function cutsOf(parts: readonly Part[], kept: ReadonlyMap<Part, Part>): string[] {
  const lost = parts.filter((part) => !kept.has(part));
  const titles = unique(lost.flatMap(({ title }) => (title === undefined ? [] : [`“${title}”`])));
  return [
    ...(parts.some((part) => kept.get(part) !== part && (kept.has(part) || part.title === undefined))
      ? ["the end of long tables and lists"]
      : []),
    ...(titles.length > 0 ? [`all under ${titles.join(", ")}`] : []),
  ];
}

function approvalAdvice(report: Report, text: string): Line {
  const shown = new Set(text.match(/\b[\da-f]{16}\b/g));
  const missing = fingerprintsToApprove(allChanges(report)).filter((one) => !shown.has(one)).length;
  if (missing === 0) return [];
  return line`The lines to paste leave out ${counted(missing, "blocking change")}: take each ${code("fingerprint")} from there, or approve these and re-run this job to see the next.`;
}

/** Writes the report, shrunk in steps until it is within the limit. */
export function fit(report: Report, write: Write, options: FitOptions): string {
  const { limit } = options;
  let parts: readonly Part[] = compose(report, placesUnder(options.sourceUrl));
  if (!limit) return write(blocksOf(parts));
  const sizeOf = (text: string): number => (limit.unit === "bytes" ? Buffer.byteLength(text) : text.length);
  const sizes = new WeakMap<Part, number>();
  // One more, for the blank line between parts.
  const measure: Measure = (part) => cached(sizes, part, () => sizeOf(write(blocksOf([part]))) + 1);
  if (allFit(parts, limit.most, measure)) return write(blocksOf(parts));

  const where = whereTheRestIs(options);
  const room = limit.most - NOTICE_ROOM - sizeOf(write([{ kind: "paragraph", line: where }]));
  const leftOut = new Set<string>();
  for (const { apply, takes } of STEPS) {
    parts = parts.flatMap((part) => {
      const smaller = apply(part);
      if (smaller[0] !== part) leftOut.add(takes(part));
      return smaller;
    });
    if (leftOut.size > 0 && allFit(parts, room, measure)) return write(withNotice(parts, [...leftOut], where));
  }
  const told = withBriefFindings(parts, room, measure);
  if (told !== parts) leftOut.add("the causes and fixes of some losses");
  parts = told;
  const kept = share(parts, room, measure);
  const shown = parts.flatMap((part) => kept.get(part) ?? []);
  const advice = join([where, approvalAdvice(report, write(blocksOf(shown)))]);
  return write(withNotice(shown, [...leftOut, ...cutsOf(parts, kept)], advice));
}
