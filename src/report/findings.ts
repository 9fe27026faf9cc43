import { createHash } from "node:crypto";
import { cached, groupBy, unique } from "../common/collections.ts";
import type { ChangeReport, DifferenceReport, PlanReport } from "./schema.ts";

export const losesData = ({ risky, loss }: ChangeReport): boolean => risky || loss !== undefined;

/** It blocks, or would block without its approval. */
export const needsApproval = ({ blocking, approved }: ChangeReport): boolean => blocking || approved !== undefined;

/** Findings and their codes go by this, so that an approval counts with a history and without one. */
export const withoutHistory = (change: ChangeReport): ChangeReport =>
  change.recurs?.otherwise ? { ...change, ...change.recurs.otherwise, verdict: "real" } : change;

const RESTORES = /(?<!final_)snapshot_id|restore|^(replicate_)?source_(db|database)/;

/** The stateful resources that were deleted outside Terraform, and that the plan creates again from nothing. */
export function comingBackEmpty({ changes, drift }: PlanReport): ChangeReport[] {
  const gone = new Set(drift.flatMap(({ action, address }) => (action === "delete" ? address : [])));
  return changes.filter(
    ({ action, stateful, address, values = [] }) =>
      action === "create" && stateful && gone.has(address) && !values.some(({ path }) => RESTORES.test(path)),
  );
}

function parentsOf({ action, renamedFrom, follows, rootCauses }: ChangeReport): readonly string[] {
  if (action === "create" && renamedFrom !== undefined) return [renamedFrom];
  return follows.length > 0 ? follows : rootCauses;
}

/** The words that a value loses and gains. One wrong variable does the same to many names. */
function substitution({ before = "", after = "", forcesReplacement, unknown }: DifferenceReport): string[] {
  if (!forcesReplacement || unknown) return [];
  const [old, fresh] = [new Set(before.split(/[^a-z\d]+/i)), new Set(after.split(/[^a-z\d]+/i))];
  const [lost, gained] = [[...old].filter((word) => !fresh.has(word)), [...fresh].filter((word) => !old.has(word))];
  return lost.length > 0 && gained.length > 0 ? [JSON.stringify([lost, gained])] : [];
}

/** Root causes that share one of these keys are one cause. */
function causeKeys(root: ChangeReport, isRenamed: boolean): unknown[] {
  const { verdict, risky, type, reason, remedies, origin, weakens = [], differences } = withoutHistory(root);
  if (verdict === "spurious" && isRenamed) return ["rename"];
  if (verdict === "spurious" || risky) {
    // One release may fix unrelated things, and a lock file must not change what an approval covers.
    const own = remedies.filter(({ releaseUrl }) => releaseUrl === undefined);
    return [[verdict, type, reason], ...own.slice(0, 1).map(({ summary, snippet }) => [summary, snippet])];
  }
  const isGated = needsApproval(root);
  if (!losesData(root) && weakens.length > 0) {
    const cause = origin && origin.kind !== "unknown" ? origin.summary : [type, weakens.map(({ path }) => path)];
    return [[isGated, unique(weakens.map((one) => one.origin)), cause]];
  }
  if (!losesData(root) && root.required) return [["required", root.required.map((one) => one.reason)]];
  if (!losesData(root) && root.action !== "replace") return [[isGated, root.baseline ? "baseline" : origin?.kind]];
  if (origin?.kind === "edit") return [["edit", isGated && origin.summary]];
  return [["loss", origin?.kind, origin?.summary ?? reason], ...differences.flatMap(substitution)];
}

/**
 * The changes that a reviewer must decide on, with what leads to them, in one list for each cause. A cause comes before
 * what follows from it. An approval moves no change to another list.
 */
export function findingsOf(plan: PlanReport): ChangeReport[][] {
  const open = plan.changes.filter(({ allowed }) => !allowed);
  const byAddress = new Map(open.flatMap((one) => (one.deposed === undefined ? [[one.address, one]] : [])));
  const upstream = (change: ChangeReport): ChangeReport[] =>
    parentsOf(change).flatMap((address) => byAddress.get(address) ?? []);
  const renamed = new Set(open.map(({ renamedFrom }) => renamedFrom));
  const members = new Set([
    ...open.filter((one) => losesData(one) || needsApproval(one) || Boolean(one.weakens?.length)),
    ...open.filter(({ renamedFrom, verdict }) => renamedFrom !== undefined && verdict === "spurious"),
    ...comingBackEmpty(plan).filter(({ allowed }) => !allowed),
  ]);
  // A Set's iterator visits what is added on the way, so these walks need no recursion.
  for (const member of members) for (const parent of upstream(member)) members.add(parent);
  for (const one of open) if (one.renamedFrom && upstream(one).some((old) => members.has(old))) members.add(one);

  const keys = new Map<ChangeReport, string[]>();
  const sharing = new Map<string, ChangeReport[]>();
  for (const member of members) {
    const causes = upstream(member).length > 0 ? [] : causeKeys(member, renamed.has(member.address));
    const places = [member.address + (member.deposed ?? ""), ...parentsOf(member)].map((address) => ({ address }));
    const own = [...places, ...causes].map((key) => JSON.stringify(key));
    keys.set(member, own);
    for (const key of own) cached(sharing, key, () => []).push(member);
  }
  const firstOf = new Map<ChangeReport, ChangeReport>();
  for (const first of members) {
    const joined = new Set(firstOf.has(first) ? [] : [first]);
    for (const member of joined) {
      firstOf.set(member, first);
      for (const key of keys.get(member) ?? [])
        for (const other of sharing.get(key)?.splice(0) ?? []) joined.add(other);
    }
  }
  const inPlanOrder = open.filter((one) => members.has(one));
  const children = groupBy(inPlanOrder, (one) => upstream(one)[0]);
  const ordered = new Set(children.get(undefined));
  for (const member of ordered) for (const child of children.get(member) ?? []) ordered.add(child);
  return [...groupBy(new Set([...ordered, ...inPlanOrder]), (one) => firstOf.get(one)).values()];
}

/** One code for each finding in which several changes need an approval. It stands for their fingerprints. */
export function approvalCodes(plan: PlanReport): Map<ChangeReport, string> {
  const codes = new Map<ChangeReport, string>();
  for (const finding of plan.changes.some(needsApproval) ? findingsOf(plan) : []) {
    const gated = finding.filter((one) => needsApproval(one) && one.fingerprint !== undefined);
    const fingerprints = unique(gated.map(({ fingerprint }) => fingerprint)).sort();
    const code = createHash("sha256").update(fingerprints.join()).digest("hex").slice(0, 16);
    if (fingerprints.length > 1) for (const change of gated) codes.set(change, code);
  }
  return codes;
}
