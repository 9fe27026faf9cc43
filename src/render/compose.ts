import type { PlanReport, Report } from "../report/schema.ts";
import { code, heading, line, paragraph, type Block, type Plain } from "./blocks.ts";
import { CAUSES, cascadesOf } from "./cascade.ts";
import type { ShowPlace } from "./place.ts";
import { allowedChanges } from "./sections/allowed.ts";
import { approvedChanges, blockingChanges, realChanges, swallowedChanges } from "./sections/changes.ts";
import { headline } from "./sections/headline.ts";
import { findings } from "./sections/losses.ts";
import { noise, noiseSummary } from "./sections/noise.ts";
import { planAlerts, planTable, runNotes } from "./sections/plans.ts";
import type { PlanView } from "./sections/view.ts";
import { MOST_TOLD_APART } from "./words.ts";

/** Up to this many spurious changes start unfolded, if the report has nothing else to show. */
const FEW_CHANGES = 5;

/** Who gets room first, when there is too little. */
export const RANKS = ["headline", "trouble", "finding", "verdict", "rows", "noise"] as const;

/** A piece of the report that makes sense without the others. */
export interface Part {
  readonly rank: (typeof RANKS)[number];
  readonly blocks: readonly Block[];
  /** The heading and the plan that it stands under, which neighbours share. */
  readonly title?: string;
  readonly plan?: string;
}

function viewOf(plan: PlanReport, amongMany: boolean, place: ShowPlace): PlanView {
  const cascades = cascadesOf(plan);
  const told = new Set(cascades.flatMap(({ nodes }) => nodes.flatMap((node) => node.change ?? [])));
  return { plan, cascades, told, amongMany, place };
}

const planLabel = (name: string): Plain => paragraph(line`In ${code(name)}:`);
const isFilled = ({ blocks }: Part): boolean => blocks.length > 0;

/** The whole report, gravest first over all plans: whoever stops reading has seen the worst. */
export function compose(report: Report, place: ShowPlace): Part[] {
  const amongMany = report.plans.filter((plan) => plan.changes.length > 0).length > MOST_TOLD_APART;
  const views = report.plans.map((plan) => viewOf(plan, amongMany, place));
  const nameOf = (view: PlanView): string | undefined => (views.length > 1 ? view.plan.name : undefined);
  const section = (rank: Part["rank"], title: string, blocksOf: (view: PlanView) => Block[]): Part[] =>
    views.map((view) => ({ rank, title, plan: nameOf(view), blocks: blocksOf(view) }));
  const losses = CAUSES.flatMap((cause) =>
    views.flatMap((view) => findings(view, cause).map((finding) => ({ ...finding, plan: nameOf(view) }))),
  );
  const lossParts = (blocking: boolean): Part[] =>
    losses
      .filter((finding) => finding.blocking === blocking)
      .flatMap(({ plan, blocks, names }) => [
        { rank: "finding", plan, blocks },
        { rank: "verdict", plan, blocks: names },
      ]);

  const body = [
    ...lossParts(true),
    ...lossParts(false),
    ...section("verdict", "Spurious changes that block", blockingChanges),
    ...section("verdict", "Approved spurious changes", approvedChanges),
    { rank: "verdict", title: "Plans", blocks: planTable(report) } as const,
    ...section("rows", "Real changes", realChanges),
    ...section("verdict", "Allowed by the config file", allowedChanges),
    ...section("rows", "Asked for, but left out of the plan", swallowedChanges),
  ].filter(isFilled);
  const blocks = views.flatMap((view) => {
    const own = noise(view);
    return views.length > 1 && own.length > 0 ? [planLabel(view.plan.name), ...own] : own;
  });
  const { spurious } = report.summary;
  const open = body.length === 0 && spurious > 0 && spurious <= FEW_CHANGES;
  const fold: Block[] = blocks.length > 0 ? [{ kind: "fold", summary: noiseSummary(views), open, blocks }] : [];
  const parts: Part[] = [
    { rank: "headline", blocks: headline(report) },
    { rank: "trouble", blocks: [...planAlerts(report), ...runNotes(report)] },
    ...body,
    { rank: "noise", blocks: fold },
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
