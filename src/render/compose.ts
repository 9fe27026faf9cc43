import type { PlanReport, Report } from "../report/schema.ts";
import { code, heading, line, paragraph, type Block, type Plain } from "./blocks.ts";
import { CAUSES, cascadesOf } from "./cascade.ts";
import { allowedChanges } from "./sections/allowed.ts";
import { blockingChanges, realChanges, swallowedChanges } from "./sections/changes.ts";
import { headline } from "./sections/headline.ts";
import { losses } from "./sections/losses.ts";
import { noise, noiseSummary } from "./sections/noise.ts";
import { planAlerts, planTable } from "./sections/plans.ts";
import type { PlanView } from "./sections/view.ts";

/** Up to this many spurious changes start unfolded, if the report has nothing else to show. */
const FEW_CHANGES = 5;

function viewOf(plan: PlanReport): PlanView {
  const cascades = cascadesOf(plan);
  const told = new Set(cascades.flatMap(({ nodes }) => nodes.flatMap((node) => node.change ?? [])));
  return { plan, cascades, told };
}

function titled(title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [heading(title), ...blocks] : [];
}

/** The whole report, gravest first over all plans: whoever stops reading has seen the worst. */
export function compose(report: Report): Block[] {
  const views = report.plans.map(viewOf);
  const perPlan = <B extends Block>(section: (view: PlanView) => B[]): (B | Plain)[] =>
    views.flatMap((view) => {
      const blocks = section(view);
      const named = views.length > 1 && blocks.length > 0;
      return named ? [paragraph(line`In ${code(view.plan.name)}:`), ...blocks] : blocks;
    });

  const body = [
    ...CAUSES.flatMap((cause) => perPlan((view) => losses(view, cause))),
    ...titled("Spurious changes that block", perPlan(blockingChanges)),
    ...titled("Plans", planTable(report)),
    ...titled("Real changes", perPlan(realChanges)),
    ...titled("Allowed by the config file", perPlan(allowedChanges)),
    ...titled("Asked for, but left out of the plan", perPlan(swallowedChanges)),
  ];
  const blocks = perPlan(noise);
  const { spurious } = report.summary;
  const open = body.length === 0 && spurious > 0 && spurious <= FEW_CHANGES;
  const fold: Block[] = blocks.length > 0 ? [{ kind: "fold", summary: noiseSummary(views), open, blocks }] : [];
  return [...headline(report), ...planAlerts(report), ...body, ...fold];
}
