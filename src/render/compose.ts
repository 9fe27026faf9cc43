import { groupBy } from "../common/collections.ts";
import { NOTE, STATUS, TITLE } from "../messages/comment.ts";
import { ISSUE } from "../messages/issue.ts";
import type { Message } from "../messages/message.ts";
import { codeList } from "../messages/prose.ts";
import { comingBackEmpty, findingsOf, losesData } from "../report/findings.ts";
import type { ChangeReport, OutputReport, PlanReport, Report } from "../report/schema.ts";
import { lossSentence } from "./annotations.ts";
import { approvals, fixes } from "./advice.ts";
import { alert, code, fold, join, list, paragraph, plain, prose, text, type Block, type Row } from "./blocks.ts";
import { diffOf, entriesOf, type Entry } from "./entries.ts";
import { finding } from "./finding.ts";
import { headline, overview, planAlerts } from "./headline.ts";
import { differenceRows, notes, remark, SIGNS, valueRows, verdictNote } from "./rows.ts";
import { firstTime, placeOf, type Item, type Medium, type View } from "./view.ts";

/** Who gets room first, when there is too little. */
export const RANKS = ["headline", "trouble", "finding", "changes", "folded"] as const;

/** A piece of the report that makes sense without the others. */
export interface Part {
  readonly rank: (typeof RANKS)[number];
  readonly blocks: readonly Block[];
  /** Those of a finding. */
  readonly changes?: readonly ChangeReport[];
}

/** Up to this many spurious changes are not folded, if the report has nothing else to show. */
const FEW_CHANGES = 5;

function findingParts(plans: readonly PlanReport[], view: View): Part[] {
  const all = plans.flatMap((plan) => {
    const empty = new Set(comingBackEmpty(plan));
    return findingsOf(plan).map((changes) => {
      const has = (test: (one: ChangeReport) => unknown): boolean => changes.some(test);
      const kinds = [has((one) => one.risky && one.verdict === "spurious"), has((one) => one.risky), has(losesData)];
      const gravity = [...kinds, has((one) => one.weakens?.length), has((one) => empty.has(one)), true].indexOf(true);
      return { plan, empty, changes, gravity: gravity + (has((one) => one.blocking) ? 0 : 10) };
    });
  });
  return all
    .sort((a, b) => a.gravity - b.gravity)
    .map(({ plan, empty, changes }) => {
      const label = paragraph(plans.length > 1 ? prose(STATUS.inPlan({ plan: plan.name })) : []);
      return { rank: "finding", changes, blocks: [...label, ...finding(changes, plan, empty, view)] };
    });
}

/** There is nothing to decide about it but its causes. */
function onlyFollows(change: ChangeReport, causes: ReadonlySet<string>): boolean {
  const { allowed, access, verdict, confidence, warnings, differences } = change;
  const real = differences.filter((one) => one.verdict === "real");
  const isPlain = !allowed && !access && verdict === "real" && confidence === "high" && warnings.length === 0;
  return (
    isPlain &&
    real.length > 0 &&
    real.every((one) => one.unknown && one.upstream?.length && one.upstream.every((up) => causes.has(up)))
  );
}

/** A spurious change that is in doubt, or that carries a real edit, is not folded. */
type Section = "allowed" | "doubtful" | "spurious" | "changes" | "edit" | "unknown" | "carried" | "drift";

function sectionOf({ allowed, verdict, confidence, differences, origin }: ChangeReport, { inIssue }: View): Section {
  if (allowed) return "allowed";
  if (verdict === "spurious" && differences.every((one) => one.verdict === "spurious"))
    return confidence === "low" ? "doubtful" : "spurious";
  if (inIssue) return origin?.kind === "edit" || origin?.kind === "drift" ? origin.kind : "changes";
  return origin === undefined
    ? "changes"
    : origin.kind === "edit" || origin.kind === "unknown"
      ? origin.kind
      : "carried";
}

function changeBlocks(items: readonly Item[], view: View, room?: number): Block[] {
  const origins = items.map(({ change: { origin } }) =>
    origin?.kind === "edit" || origin?.kind === "pending" ? "" : origin?.summary,
  );
  // An update that only seems spurious may well be meant, so it gets no advice to undo it.
  const advised = items.map(({ plan, change: one }) => {
    const isSure = one.verdict === "real" || one.action !== "update" || one.confidence === "high";
    return { plan, change: isSure ? one : { ...one, remedies: one.remedies.filter(({ releaseUrl }) => releaseUrl) } };
  });
  return [
    ...diffOf(entriesOf(items), view, room),
    ...list(firstTime(view, origins).slice(0, FEW_CHANGES).map(prose)),
    ...[...groupBy(advised, ({ plan }) => plan)].flatMap(([plan, own]) =>
      fixes(
        own.map(({ change }) => change),
        plan,
        view,
      ),
    ),
  ];
}

/** An allowance lifts the block. What is lost is still said. */
function allowedBlocks(items: readonly Item[], view: View): Block[] {
  const remarks = ({ allowed, weakens = [] }: ChangeReport): Row[] => [
    ...weakens.map(({ summary }) => remark(summary)),
    { sign: "#", depth: 1, text: allowed?.reason ?? "" },
    ...(allowed?.expires ? [remark(STATUS.allowedUntil({ day: allowed.expires }))] : []),
  ];
  const lost = items.flatMap(({ change }) => (losesData(change) ? [prose(lossSentence(change))] : []));
  return [...alert("warning", lost), ...diffOf(entriesOf(items, { remarks }), view)];
}

const head = (sign: Row["sign"], name: string, ...all: Parameters<typeof notes>): Row => ({
  sign,
  depth: 0,
  text: name,
  note: notes(...all),
});

function outputEntry(output: OutputReport, where: Message | false, view: View): Entry {
  const { name, action, differences, verdict, confidence, reason } = output;
  const rows = differenceRows(differences, output).flat();
  const why = firstTime(
    view,
    (verdict === "spurious" || confidence === "low") && output.rootCauses.length === 0 ? [reason] : [],
  ).map(remark);
  const [only, second] = rows;
  // An output that is one plain value needs one line.
  if (only && !second && differences[0]?.path === "")
    return { head: head(SIGNS[action], `output.${name} = ${only.text}`, where, only.note), rows: why };
  return {
    head: head(SIGNS[action], `output.${name}`, where, rows.length === 0 && verdictNote(output)),
    rows: [...rows, ...why],
  };
}

/** What the refresh found, less what a change above undoes. */
function driftEntries({ drift, changes }: PlanReport, where: Message | false): Entry[] {
  const byAddress = new Map(changes.map((one) => [one.address, one]));
  return drift.flatMap((one) => {
    const change = byAddress.get(one.address);
    const undone = new Set(change?.differences.map(({ path, before, after }) => JSON.stringify([path, after, before])));
    const left = one.differences.filter(
      ({ path, before, after }) => !undone.has(JSON.stringify([path, before, after])),
    );
    if (one.action === "delete" ? change?.origin?.kind === "drift" : left.length === 0 && one.differences.length > 0)
      return [];
    const first = head(SIGNS[one.action], one.address, where, one.action === "delete" && NOTE.deletedOutside);
    return [{ head: first, rows: differenceRows(left, { verdict: "real" }).flat() }];
  });
}

function baselineBlocks({ changes, gone }: PlanReport, label: Block[]): Block[] {
  if (gone === undefined) return [];
  const count = changes.filter(({ baseline }) => baseline === "same").length;
  const names = gone.map(({ address, action }) => join([code(address), text(`(${action})`)]));
  return [
    ...label,
    ...paragraph(prose(STATUS.baseline({ count })), gone.length > 0 ? prose(STATUS.gone) : []),
    ...list(names),
  ];
}

/** Terraform's own warnings, each once over all plans. */
function warningLines(plans: readonly PlanReport[]): { count: number; blocks: Block[] } {
  const all = plans.flatMap(({ warnings = [] }) => warnings);
  const lines = [...groupBy(all, ({ summary, detail }) => JSON.stringify([summary, detail])).values()].map((group) => {
    const { summary = "", detail = "" } = group[0] ?? {};
    const addresses = prose(codeList([...new Set(group.flatMap((one) => one.addresses))], FEW_CHANGES));
    return join([text(summary), addresses, detail === "" ? [] : text(detail.replace(/\s+/g, " "))], ": ");
  });
  return { count: all.reduce((sum, { count }) => sum + count, 0), blocks: list(lines) };
}

/** The whole report, gravest first over all plans: whoever stops reading has seen the worst. */
export function compose(report: Report, medium: Medium): Part[] {
  const { plans } = report;
  const view: View = { ...medium, shown: new Set() };
  const findings = findingParts(plans, view);
  const found = new Set(findings.flatMap(({ changes = [] }) => changes));
  const labelOf = ({ name }: PlanReport): string | undefined => (plans.length > 1 ? name : undefined);
  const items = plans.flatMap((plan) =>
    plan.changes.flatMap((change) => (found.has(change) ? [] : { change, plan, label: labelOf(plan) })),
  );
  const causes = new Set(findings.flatMap(({ changes = [] }) => changes.map(({ address }) => address)));
  const sections = groupBy(items, ({ change }) =>
    onlyFollows(change, causes) ? "followers" : sectionOf(change, view),
  );
  const followers = sections.get("followers") ?? [];
  const each = <T>(of: (plan: PlanReport, where: Message | false) => T[]): T[] =>
    plans.flatMap((plan) => of(plan, plans.length > 1 && NOTE.inPlan({ plan: plan.name })));
  const outputs = (verdict: string): Entry[] =>
    each((plan, where) =>
      plan.outputs.flatMap((one) => (one.verdict === verdict ? outputEntry(one, where, view) : [])),
    );
  const section = (title: Message, blocks: Block[]): Part => ({
    rank: "changes",
    blocks: blocks.length > 0 ? [{ kind: "heading", line: prose(title) }, ...blocks] : [],
  });
  const folded = (title: Message, blocks: Block[], isOpen = !view.hasFolds): Part => ({
    rank: "folded",
    blocks: isOpen ? section(title, blocks).blocks : fold(title, blocks),
  });

  const checks = each(({ checks = [] }, where) =>
    checks.map(({ address, messages }) =>
      join([join([code(address), where ? prose(where) : []]), join(messages.map(code))], ": "),
    ),
  );
  const actions = each(({ actions = [] }, where) =>
    actions.map(({ address, trigger, values, baseline }): Entry => {
      const when = trigger !== undefined && NOTE.trigger({ address: trigger });
      return {
        head: head("~", address, where, when, baseline && baseline !== "same" && NOTE[baseline]),
        rows: valueRows(" ", values),
      };
    }),
  );
  const leftOut = each(({ swallowed }, where) =>
    swallowed.map(({ address, path, kept, reason, location, confidence }): Entry => {
      const stays: Row = {
        sign: " ",
        depth: 1,
        text: plain(NOTE.stays({ path, value: kept })),
        note: notes(confidence === "low" && NOTE.unsure),
      };
      return { head: head(" ", address, placeOf(location), where), rows: [stays, remark(reason)] };
    }),
  );
  const labelled = (plan: PlanReport): Block[] =>
    paragraph(plans.length > 1 ? prose(STATUS.inPlan({ plan: plan.name })) : []);
  const hasOrigins = sections.has("drift") || sections.has("edit");
  const inIssue = { edit: ISSUE.merged, changes: hasOrigins ? ISSUE.other : TITLE.changes };
  const titles = { ...TITLE, drift: ISSUE.drift, ...(view.inIssue && inIssue) };
  const unfolded = [
    section(TITLE.checks, alert("warning", checks)),
    ...(["drift", "edit", "changes", "unknown", "carried", "doubtful"] as const).map((name) =>
      section(titles[name], changeBlocks(sections.get(name) ?? [], view)),
    ),
    section(TITLE.actions, [
      ...diffOf(actions, view, Infinity),
      ...approvals(
        each(({ actions = [] }) => actions),
        view,
      ),
    ]),
    section(TITLE.outputs, diffOf(outputs("real"), view, 2 * FEW_CHANGES)),
    section(TITLE.allowed, allowedBlocks(sections.get("allowed") ?? [], view)),
    section(TITLE.leftOut, diffOf(leftOut, view)),
    section(
      TITLE.baseline,
      each((plan) => baselineBlocks(plan, labelled(plan))),
    ),
  ];
  const [spurious, spuriousOutputs] = [sections.get("spurious") ?? [], outputs("spurious")];
  const isAllSpurious = findings.length === 0 && unfolded.every(({ blocks }) => blocks.length === 0);
  const [drift, warnings] = [each(driftEntries), warningLines(plans)];
  const table = overview(report, view.hasFolds);
  const parts: Part[] = [
    { rank: "headline", blocks: headline(report, view.inIssue) },
    { rank: "trouble", blocks: planAlerts(report) },
    ...findings,
    { ...(findings.length > 0 ? section(TITLE.plans, table) : { blocks: table }), rank: "trouble" },
    ...unfolded,
    folded(TITLE.followers({ count: followers.length }), diffOf(entriesOf(followers), view, Infinity)),
    folded(
      TITLE.spurious({ count: spurious.length }),
      changeBlocks(spurious, view, Infinity),
      !view.hasFolds || (isAllSpurious && spurious.length <= FEW_CHANGES),
    ),
    folded(TITLE.spuriousOutputs({ count: spuriousOutputs.length }), diffOf(spuriousOutputs, view, Infinity)),
    folded(TITLE.drift({ count: drift.length }), diffOf(drift, view, Infinity)),
    folded(TITLE.warnings({ count: warnings.count }), warnings.blocks),
  ];
  return parts.filter(({ blocks }) => blocks.length > 0);
}
