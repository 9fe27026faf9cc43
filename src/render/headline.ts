import { groupBy } from "../common/collections.ts";
import { HEADLINE, STATUS, TOTAL } from "../messages/comment.ts";
import { ISSUE } from "../messages/issue.ts";
import { format, type Message } from "../messages/message.ts";
import { comingBackEmpty, losesData } from "../report/findings.ts";
import { allChanges, isUnasked, needsAttention, outputsNeedingAttention } from "../report/queries.ts";
import type { ChangeReport, PlanReport, Report } from "../report/schema.ts";
import { alert, code, fold, join, list, paragraph, prose, strong, text, type Block, type Line } from "./blocks.ts";
import { lossOf } from "./finding.ts";
import { nameOf } from "./view.ts";

type Changes = readonly ChangeReport[];
type Said = Message | false;

const MAX_KINDS = 3;
const ACTIONS = ["import", "create", "update", "replace", "delete", "move", "forget", "unknown"] as const;

const counting = (message: (data: { count: number }) => Message, { length }: readonly unknown[]): Said =>
  length > 0 && message({ count: length });
const kept = (all: readonly Said[]): Message[] => all.filter((one) => one !== false);
const plural = (noun: string): string => `${noun.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=s|x|ch|sh)$/, "e")}s`;

/** "5 tables, 4 buckets and 1 queue" */
function thingsLost(lost: Changes): string {
  const kinds = [...groupBy(lost, (one) => lossOf(one).noun)].sort(([, a], [, b]) => b.length - a.length);
  const others = kinds.length > MAX_KINDS + 1 ? kinds.splice(MAX_KINDS).flatMap(([, all]) => all) : [];
  const named = kinds.map(([noun, { length }]) =>
    STATUS.things({ count: length, noun: length > 1 ? plural(noun) : noun }),
  );
  const texts = kept([...named, counting(STATUS.otherThings, others)]).map((one) => format(one));
  const last = texts.pop() ?? "";
  return texts.length > 0 ? format(STATUS.both({ first: texts.join(", "), last })) : last;
}

function losses(lost: Changes): Said {
  const [first] = lost;
  if (first === undefined) return false;
  const all = (action: string): boolean => lost.every((one) => one.action === action);
  if (lost.length > 1)
    return HEADLINE[all("update") ? "dropped" : all("replace") ? "replaced" : "destroyed"]({
      things: thingsLost(lost),
    });
  const one = { noun: lossOf(first).noun, address: nameOf(first) };
  return HEADLINE[all("update") ? "oneDropped" : all("replace") ? "oneReplaced" : "oneDestroyed"](one);
}

function failures(plans: readonly PlanReport[]): Said {
  const errored = plans.filter((plan) => plan.errored);
  const isUnread = errored.every(({ error }) => error !== undefined);
  if (errored.length === 0) return false;
  if (plans.length === 1) return isUnread ? HEADLINE.unread : HEADLINE.failed;
  return HEADLINE[isUnread ? "someUnread" : "someFailed"]({ count: errored.length, total: plans.length });
}

const naming = (message: (data: { count: number; address: string }) => Message, [first, ...rest]: Changes): Said =>
  first !== undefined && message({ count: rest.length + 1, address: nameOf(first) });

/** What needs a look although nothing is lost. Only the first is said. */
function doubts(changes: Changes): Said {
  const spurious = changes.filter(({ verdict }) => verdict === "spurious");
  const replaced = spurious.filter(({ action }) => action === "replace" || action === "delete");
  const isUnknownAccess = ({ access, verdict, differences }: ChangeReport): boolean =>
    access === true && verdict === "real" && differences.some((one) => one.unknown && one.confidence === "low");
  return (
    counting(HEADLINE.spuriousReplacement, replaced) ||
    counting(
      HEADLINE.unknownAction,
      changes.filter(({ action }) => action === "unknown"),
    ) ||
    naming(HEADLINE.unknownAccess, changes.filter(isUnknownAccess)) ||
    ((spurious.length === changes.length || spurious.some(({ blocking }) => blocking)) &&
      counting(HEADLINE.spurious, spurious))
  );
}

function allClear(plans: readonly PlanReport[], changes: Changes): Message {
  const outputs = plans.flatMap((plan) => plan.outputs);
  if (plans.length === 0) return HEADLINE.nothingToPlan;
  if (changes.length > 0) return HEADLINE.nothingLost;
  if (outputs.some(({ verdict }) => verdict === "real")) return HEADLINE.onlyOutputs;
  if (outputs.some(({ confidence }) => confidence === "low")) return HEADLINE.maybeOutputs;
  return outputs.length > 0 || plans.some((plan) => plan.hasChanges) ? HEADLINE.noResourceChanges : HEADLINE.noChanges;
}

/** As in Terraform's own last line. An import or a move counts besides what is then done to the resource. */
function totals(changes: Changes): Line {
  const does = (action: string, one: ChangeReport): boolean =>
    one.action === action ||
    (action === "import" && one.imported === true) ||
    (action === "move" && one.previousAddress !== undefined);
  const counts = ACTIONS.map((action) =>
    counting(
      TOTAL[action],
      changes.filter((one) => does(action, one)),
    ),
  );
  return join(kept(counts).map(prose), ", ");
}

/** Why the gate decided as it did, wherever the headline alone would mislead. */
function decision({ failOn, blocked }: Report, changes: Changes): Said {
  const setting = `fail-on: ${failOn.join(",")}`;
  if (blocked)
    return (
      changes.some((one) => one.blocking && !one.required && !one.risky && !isUnasked(one)) &&
      STATUS.failsUnder({ setting })
    );
  if (changes.some(({ approved }) => approved)) return STATUS.passesApproved;
  const grave = changes.filter((one) => losesData(one) || Boolean(one.weakens?.length));
  const open = grave.filter(({ allowed }) => !allowed);
  if (open.some((one) => one.risky || isUnasked(one))) return STATUS.passesOnlyUnder({ setting });
  if (open.length > 0) return open.length < grave.length ? STATUS.passes : STATUS.passesAsked;
  return grave.length > 0 ? STATUS.passesAllowed : STATUS.passes;
}

/** Why there is an issue, where nothing is lost. */
function mismatch(plans: readonly PlanReport[], changes: Changes): Said {
  const hasOutputs = plans.flatMap(outputsNeedingAttention).length > 0;
  return counting(ISSUE.differs, changes.filter(needsAttention)) || (hasOutputs && ISSUE.outputsDiffer);
}

export function headline(report: Report, inIssue = false): Block[] {
  const { plans, blocked } = report;
  const changes = allChanges(report);
  const all = [...changes, ...plans.flatMap(({ actions = [] }) => actions)];
  const isNew = report.failOn.includes("new");
  const grave = kept([
    losses(changes.filter(losesData)),
    counting(
      HEADLINE.weakened,
      changes.flatMap(({ weakens = [] }) => weakens),
    ),
    counting(
      HEADLINE.notInBaseline,
      all.filter((one) => isNew && one.blocking && one.baseline && one.baseline !== "same"),
    ),
    counting(
      HEADLINE.required,
      changes.filter((one) => one.blocking && one.required),
    ),
    failures(plans),
    naming(HEADLINE.empty, plans.flatMap(comingBackEmpty)),
  ]);
  const doubt = (inIssue && mismatch(plans, changes)) || doubts(changes);
  const limits = kept([
    counting(
      HEADLINE.leftOut,
      plans.flatMap(({ swallowed }) => swallowed),
    ),
    plans.some(({ complete }) => !complete) && HEADLINE.incomplete({ count: plans.length }),
    counting(
      HEADLINE.failedChecks,
      plans.flatMap(({ checks = [] }) => checks),
    ),
  ]);
  const [first = allClear(plans, changes), ...rest] =
    grave.length > 0 ? grave : [doubt || allClear(plans, changes), ...limits];
  const tone = blocked ? "danger" : grave.length + limits.length > 0 || doubt ? "warning" : "good";
  const spurious = changes.filter(({ verdict }) => verdict === "spurious");
  const status = kept([
    spurious.length < changes.length && counting(STATUS.spurious, spurious),
    tone !== "good" && !inIssue && decision(report, changes),
  ]);
  return [
    {
      kind: "headline",
      tone,
      line: join([blocked ? HEADLINE.blocked({ why: first }) : first, ...rest].map(prose), ". "),
    },
    ...paragraph(changes.length > 0 ? [...totals(changes), ...text(".")] : [], ...status.map(prose)),
  ];
}

/** What is wrong with whole plans. It comes first, since it limits everything said after it. */
export function planAlerts({ plans, notes = [] }: Report): Block[] {
  const about = ({ name: plan, error, errored, complete, notes: own }: PlanReport): Line => {
    const state = error === undefined ? (errored ? "failed" : complete ? "inPlan" : "incomplete") : "unread";
    const lead = state === "inPlan" && (plans.length === 1 || own.length === 0) ? [] : prose(STATUS[state]({ plan }));
    return join([lead, prose(error ?? ""), ...own.map(prose)]);
  };
  return [
    ...alert("danger", plans.filter(({ errored }) => errored).map(about)),
    ...alert("warning", plans.filter(({ errored, complete }) => !errored && !complete).map(about)),
    ...alert("note", [
      ...plans.filter(({ errored, complete }) => !errored && complete).map(about),
      ...notes.map(prose),
    ]),
  ];
}

function resultOf({ changes, errored, error, complete, checks = [] }: PlanReport): Line {
  const blocked = changes.some(({ blocking }) => blocking) && STATUS.cellBlocked;
  const failed = errored && (error === undefined ? STATUS.cellFailed : STATUS.cellUnread);
  const rest = kept([
    !errored && !complete && STATUS.cellIncomplete,
    counting(STATUS.cellLosses, changes.filter(losesData)),
    counting(
      STATUS.cellWeakened,
      changes.flatMap(({ weakens = [] }) => weakens),
    ),
    counting(HEADLINE.failedChecks, checks),
  ]);
  return join([...kept([failed, blocked]).map(strong), ...rest.map(prose)], ", ");
}

/** A row for each of several plans, gravest first. Those without a change are only named. */
export function overview({ plans }: Report, hasFolds: boolean): Block[] {
  if (plans.length < 2) return [];
  const all = plans.map((plan) => {
    const changes = plan.changes.length > 0 || !plan.hasChanges ? totals(plan.changes) : prose(allClear([plan], []));
    return { name: code(plan.name), changes, result: resultOf(plan) };
  });
  const gravity = ({ result }: { result: Line }): number =>
    result[0]?.style === "strong" ? 2 : Math.sign(result.length);
  const busy = all
    .filter(({ changes, result }) => changes.length + result.length > 0)
    .sort((a, b) => gravity(b) - gravity(a));
  const quiet = all.filter(({ changes, result }) => changes.length + result.length === 0).map(({ name }) => name);
  const rows = [
    [STATUS.columnPlan, STATUS.columnChanges, STATUS.columnResult].map(prose),
    ...busy.map(({ name, changes, result }) => [name, changes, result]),
  ].map((cells) => cells.slice(0, busy.some(gravity) ? 3 : 2));
  const title = STATUS.quietPlans({ count: quiet.length });
  const named = quiet.length > 0 ? paragraph(join([prose(title), join(quiet, ", ")], ": ")) : [];
  return [
    ...(busy.length > 0 ? [{ kind: "table", rows } as const] : []),
    ...(hasFolds && quiet.length > 5 ? fold(title, list(quiet)) : named),
  ];
}
