import type { ChangeReport, Report } from "../report/schema.ts";
import { code, heading, line, paragraph, type Block, type Plain } from "./blocks.ts";
import { CAUSES } from "./cascade.ts";
import type { ShowPlace } from "./place.ts";
import { allowedChanges } from "./sections/allowed.ts";
import { againstBaseline } from "./sections/baseline.ts";
import { changeSections, doubtfulNoise, gatedNoise } from "./sections/changes.ts";
import { failedChecks, invokedActions, realOutputs, swallowedChanges } from "./sections/extras.ts";
import { headline } from "./sections/headline.ts";
import { findings } from "./sections/losses.ts";
import { noise, noiseSummary } from "./sections/noise.ts";
import { overview } from "./sections/overview.ts";
import { planAlerts, runNotes } from "./sections/plans.ts";
import { harmlessRenames } from "./sections/renames.ts";
import { safeguards } from "./sections/safeguards.ts";
import { viewsOf, type PlanView } from "./sections/view.ts";

/** Up to this many spurious changes start unfolded, if the report has nothing else to show. */
const FEW_CHANGES = 5;
/** A longer overview would push the losses off the first screen, so it follows them. */
const MAX_ROWS_ON_TOP = 6;

/** Who gets room first, when there is too little. Losses, safeguards and counts are all of the rank `finding`. */
export const RANKS = ["headline", "trouble", "finding", "verdict", "rows", "noise"] as const;

/** A piece of the report that makes sense without the others. */
export interface Part {
  readonly rank: (typeof RANKS)[number];
  readonly blocks: readonly Block[];
  /** The heading and the plan that it stands under, which neighbours share. */
  readonly title?: string;
  readonly plan?: string | undefined;
  /** The changes of a finding in which data is lost. */
  readonly changes?: readonly ChangeReport[];
}

const planLabel = (name: string): Plain => paragraph(line`In ${code(name)}:`);
const isFilled = ({ blocks }: Part): boolean => blocks.length > 0;

function lossParts(views: readonly PlanView[]): Part[] {
  const all = CAUSES.flatMap((cause) =>
    views.flatMap((view) => findings(view, cause).map((finding) => ({ ...finding, plan: view.label }))),
  );
  return all
    .sort((a, b) => Number(b.blocking) - Number(a.blocking))
    .flatMap(({ plan, blocks, details, changes }) => [
      { rank: "finding", plan, blocks, changes },
      { rank: "verdict", plan, blocks: details },
    ]);
}

function noisePart(views: readonly PlanView[], open: boolean): Part {
  const blocks = noise(views);
  return {
    rank: "noise",
    blocks: blocks.length > 0 ? [{ kind: "fold", summary: noiseSummary(views), open, blocks }] : [],
  };
}

/** The whole report, gravest first over all plans: whoever stops reading has seen the worst. */
export function compose(report: Report, place: ShowPlace): Part[] {
  const views = viewsOf(report, place);
  const section = (rank: Part["rank"], title: string, blocksOf: (view: PlanView) => Block[]): Part[] =>
    views.map((view) => ({ rank, title, plan: view.label, blocks: blocksOf(view) }));
  const { blocks, rows } = overview(report);
  const grave: Part[] = [...lossParts(views), { rank: "finding", title: "Safeguards", blocks: safeguards(views) }];
  const rest: Part[] = [
    ...section("verdict", "Failed checks", failedChecks),
    ...section("verdict", "Against the baseline", againstBaseline),
    { rank: "verdict", title: "Spurious changes that block", blocks: gatedNoise(views, "blocking") },
    { rank: "verdict", title: "Approved spurious changes", blocks: gatedNoise(views, "approved") },
    ...changeSections(views).map((part) => ({ ...part, rank: "rows" as const })),
    ...section("rows", "Only the address changes", harmlessRenames),
    { rank: "rows", title: "Probably spurious", blocks: doubtfulNoise(views) },
    ...section("verdict", "Actions to invoke", invokedActions),
    ...section("rows", "Outputs", realOutputs),
    ...section("verdict", "Allowed by the config file", allowedChanges),
    ...section("rows", "Asked for, but left out of the plan", swallowedChanges),
  ];
  const { spurious } = report.summary;
  const isAllNoise = ![...grave, ...rest].some(isFilled) && spurious > 0 && spurious <= FEW_CHANGES;
  const parts: Part[] = [
    { rank: "headline", blocks: headline(report) },
    { rank: "trouble", blocks: [...planAlerts(report), ...runNotes(report)] },
    ...(rows <= MAX_ROWS_ON_TOP
      ? [{ rank: "finding", blocks } as const, ...grave]
      : [...grave, { rank: "finding", title: "Overview", blocks } as const]),
    ...rest,
    noisePart(views, isAllNoise),
  ];
  return parts.filter(isFilled);
}

export function blocksOf(parts: readonly Part[]): Block[] {
  return parts.flatMap(({ title, plan, blocks }, index) => {
    const previous = parts[index - 1];
    const newTitle = title !== undefined && title !== previous?.title;
    const newPlan = plan !== undefined && (newTitle || plan !== previous?.plan);
    return [...(newTitle ? [heading(title)] : []), ...(newPlan ? [planLabel(plan)] : []), ...blocks];
  });
}
