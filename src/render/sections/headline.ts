import { number } from "../../messages/prose.ts";
import { allChanges, isUnasked } from "../../report/queries.ts";
import type { ChangeReport, Report } from "../../report/schema.ts";
import { code, line, merged, paragraph, type Block, type Line, type Tone } from "../blocks.ts";
import { causeOf, destroysData } from "../cascade.ts";
import { counted, distinct } from "../words.ts";

function lossClause(losses: readonly ChangeReport[]): string {
  if (losses.length === 0) return "";
  const [noun, another] = distinct(losses.map((change) => change.loss?.noun ?? "stateful resource"));
  const what = counted(losses.length, noun === undefined || another !== undefined ? "stateful resource" : noun);
  const fate = losses.every((change) => change.action === "update") ? "dropped" : "destroyed";
  const clause = `${what} would be ${fate}`;
  const share = (some: readonly ChangeReport[]): string =>
    some.length < losses.length ? `, ${number(some.length)}` : "";

  const spurious = losses.filter((change) => causeOf(change) === "spurious");
  if (spurious.length > 0) {
    const hedge = spurious.every((change) => change.confidence === "high") ? "" : " probably";
    return `${clause}${share(spurious) || (hedge && ",")}${hedge} by a change that nobody asked for`;
  }
  const unproven = losses.filter((change) => causeOf(change) === "unproven");
  return unproven.length > 0 ? `${clause}${share(unproven)} without a proven cause` : clause;
}

/** A loss that the pull request does not ask for is said even where the gate passes it. */
function unaskedClause(losses: readonly ChangeReport[]): string {
  const unasked = losses.filter(({ origin }) => origin && origin.kind !== "edit");
  if (unasked.length === 0) return "";
  const which =
    losses.length === 1 ? "it" : unasked.length < losses.length ? `${number(unasked.length)} of them` : "them";
  const isSure = unasked.every(({ origin }) => origin?.kind !== "unknown");
  return isSure
    ? `this pull request does not ask for ${which}`
    : `nothing shows that this pull request asks for ${which}`;
}

function moveClause(losses: readonly ChangeReport[]): string {
  const count = losses.filter(({ movesTo }) => movesTo).length;
  if (count === 0) return "";
  return `${losses.length === 1 ? "it" : `${number(count)} of them`} ${count > 1 ? "seem" : "seems"} to move to another state`;
}

function baselineClause({ failOn, plans }: Report, changes: readonly ChangeReport[]): string {
  const all = [...changes, ...plans.flatMap(({ actions = [] }) => actions)];
  const count = all.filter(({ blocking, baseline }) => blocking && baseline && baseline !== "same").length;
  return failOn.includes("new") && count > 0
    ? `${counted(count, "change")} ${count > 1 ? "are" : "is"} not as in the baseline`
    : "";
}

function safeguardClause(changes: readonly ChangeReport[]): string {
  const count = changes.flatMap(({ weakens = [] }) => weakens).length;
  return count > 0 ? `${counted(count, "safeguard")} would be weakened` : "";
}

function errorClause({ plans }: Report): string {
  const errored = plans.filter((plan) => plan.errored);
  if (errored.length === 0) return "";
  const which = plans.length === 1 ? "the plan" : `${errored.length} of ${plans.length} plans`;
  if (errored.every((plan) => plan.error !== undefined)) return `${which} could not be checked`;
  return `${which} failed`;
}

function inDoubt(changes: readonly ChangeReport[]): number {
  return changes.filter(({ verdict, confidence }) => verdict === "real" && confidence === "low").length;
}

function realCount(real: number, doubts: number): string {
  return (
    counted(real, "real change") + (doubts > 0 ? ` (${doubts < real ? `${number(doubts)} ` : ""}not certain)` : "")
  );
}

/** The headline of a report with no error, no loss and no weakened safeguard. */
function calmHeadline(report: Report, changes: readonly ChangeReport[]): [Tone, string] {
  const { plans, summary } = report;
  if (plans.length === 0) return ["good", "there is nothing to plan"];
  const swallowed = plans.flatMap((plan) => plan.swallowed).length;
  const unknown = changes.filter((change) => change.action === "unknown").length;
  const outputs = plans.flatMap((plan) => plan.outputs);
  const partial = plans.some((plan) => !plan.complete);

  let tone: Tone = "good";
  let text = "no changes";
  if (summary.spurious > 0) {
    tone = "warning";
    const replaced = changes.filter((change) => change.verdict === "spurious" && change.action === "replace").length;
    text =
      replaced > 0
        ? `${counted(replaced, "resource")} would be replaced by a change that nobody asked for`
        : `${counted(summary.spurious, "change")} that nobody asked for would be applied`;
  } else if (unknown > 0) {
    tone = "warning";
    text = `${counted(unknown, "change")} of an unknown kind would be applied`;
  } else if (changes.length > 0) {
    text = `${realCount(changes.length, inDoubt(changes))}, and nothing stateful is destroyed`;
  } else if (outputs.some((output) => output.verdict === "real")) {
    text = "only outputs change";
  } else if (outputs.some((output) => output.confidence === "low")) {
    text = "no resource changes, though outputs may change";
  } else if (plans.some((plan) => plan.hasChanges) || outputs.length > 0) {
    text = "no resource changes";
  }
  if (swallowed > 0) text += `, but the plan leaves out ${counted(swallowed, "edit")}`;
  if (partial) text += `${swallowed > 0 ? ", and" : ", but"} ${plans.length > 1 ? "a" : "the"} plan is incomplete`;
  const failed = plans.flatMap(({ checks = [] }) => checks).length;
  if (failed > 0) text += `${swallowed > 0 || partial ? ", and" : ", but"} ${counted(failed, "check")} failed`;
  return [swallowed + failed > 0 || partial ? "warning" : tone, text];
}

function counts({ summary }: Report, changes: readonly ChangeReport[]): string {
  const { real, spurious, risky } = summary;
  const allowed = changes.filter((change) => change.allowed).length;
  const approved = changes.filter((change) => change.approved).length;
  const parts = [
    real > 0 ? realCount(real, inDoubt(changes)) : "",
    spurious > 0 ? `${counted(spurious, "spurious change")} (nobody asked for ${spurious > 1 ? "them" : "it"})` : "",
    risky > 0 ? `${number(risky)} ${risky > 1 ? "put" : "puts"} data at risk` : "",
    allowed > 0 ? `${number(allowed)} allowed` : "",
    approved > 0 ? `${number(approved)} approved` : "",
  ];
  return distinct(parts).join(" · ");
}

/** Says why the gate decided as it did, wherever the headline alone would mislead. */
function policy(report: Report, changes: readonly ChangeReport[]): Line {
  const setting = code(`fail-on: ${report.failOn.join(",")}`);
  if (changes.some((change) => change.blocking && !change.risky)) return line`This check fails under ${setting}.`;
  if (report.blocked) return [];
  if (changes.some((change) => change.approved)) return line`This check passes, since what would block it is approved.`;
  const open = changes.filter((change) => !change.allowed);
  if (open.some((change) => change.risky || isUnasked(change)))
    return line`This check passes only because of ${setting}.`;
  const allowedLoss = changes.some((change) => change.allowed && destroysData(change));
  const isAsked = open.some((change) => destroysData(change) || Boolean(change.weakens?.length));
  if (isAsked) {
    return line`This check passes because the pull request asks for it${allowedLoss ? ", or the config file allows it" : ""}.`;
  }
  if (allowedLoss || (changes.length > 0 && open.length === 0)) {
    return line`This check passes, since the config file allows it.`;
  }
  if (changes.length > 0) return line`This check passes, since nothing known to hold data is destroyed.`;
  return report.plans.length > 0 ? line`This check passes.` : [];
}

export function headline(report: Report): Block[] {
  const changes = allChanges(report);
  const losses = changes.filter(destroysData);
  const clauses = [
    lossClause(losses),
    unaskedClause(losses),
    moveClause(losses),
    safeguardClause(changes),
    baselineClause(report, changes),
    errorClause(report),
  ];
  const grave = distinct(clauses).join(", and ");
  const [tone, text]: [Tone, string] = grave === "" ? calmHeadline(report, changes) : ["warning", grave];
  const title = report.blocked ? `Blocked: ${text}` : text.charAt(0).toUpperCase() + text.slice(1);
  // A green headline already holds the only count.
  const status = [
    line`${tone === "good" && !changes.some((change) => change.allowed) ? "" : counts(report, changes)}`,
    tone === "good" ? [] : policy(report, changes),
  ].map(merged);
  return [
    { kind: "headline", tone: report.blocked ? "danger" : tone, line: line`${title}` },
    ...status.filter((text) => text.length > 0).map(paragraph),
  ];
}
