import type { Message } from "../messages/message.ts";
import type { ChangeReport, DifferenceReport, PlanReport, Report } from "../report/schema.ts";
import { paragraph, prose } from "./blocks.ts";
import { fit, type FitOptions } from "./fit.ts";
import { writeMarkdown } from "./markdown.ts";

type Origin = NonNullable<ChangeReport["origin"]>;

/** The other sentences about an origin speak of a pull request or of its base, and an issue has neither. */
const TRUE_OF_A_BRANCH = new Set(
  ["drifted", "deletedOutside", "notEdited", "fromDataSource", "setOutside"].map((name) => `origin.${name}`),
);

/** On the default branch these are all merged. So the run after a push and the next scheduled one say the same. */
const isMerged = (kind: Origin["kind"] | undefined): boolean =>
  kind === "edit" || kind === "pending" || kind === "module-upgrade" || kind === "provider-upgrade";

function originInIssue({ kind, summary, ids }: Origin): Origin {
  if (isMerged(kind)) return { kind: "edit", summary: "" };
  return { kind, summary: ids?.every((id) => TRUE_OF_A_BRANCH.has(id)) ? summary : "" };
}

const differenceInIssue = (one: DifferenceReport): DifferenceReport =>
  isMerged(one.origin) ? { ...one, origin: undefined } : one;

/** An issue blocks nothing, so nothing in it is approved. */
function planInIssue(plan: PlanReport): PlanReport {
  const ungated = { blocking: false, approved: undefined };
  const changes = plan.changes.map((one) => ({
    ...one,
    ...ungated,
    required: undefined,
    origin: one.origin && originInIssue(one.origin),
    differences: one.differences.map(differenceInIssue),
  }));
  return { ...plan, changes, actions: plan.actions?.map((one) => ({ ...one, ...ungated })) };
}

/** The description of an issue, without the hidden marker. The run's notes are about the gate, so they are left out. */
export function renderIssue(report: Report, options: FitOptions): string {
  const shown = { ...report, blocked: false, notes: undefined, plans: report.plans.map(planInIssue) };
  return fit(shown, writeMarkdown, { ...options, hasFolds: true, inPullRequest: false, inIssue: true });
}

export const renderIssueComment = (message: Message): string => writeMarkdown(paragraph(prose(message))).trimEnd();
