import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../common/collections.ts";
import { format } from "../messages/message.ts";
import { GATE } from "../messages/gate.ts";
import type { ActionReport, ChangeReport, PlanReport, ValueReport } from "../report/schema.ts";

const nameOf = ({ address, deposed = "" }: ChangeReport): string => `${address} ${deposed}`;

/** Whether two listings are equal, and are not cut short. */
const listAlike = (one: readonly ValueReport[] | undefined, other: readonly ValueReport[] | undefined): boolean =>
  one !== undefined && isDeepStrictEqual(one, other) && !one.some(({ path }) => path === "…");

/** The second release's digest has no safeguards, so its fingerprint or its listing must show those to be the same. */
function wasSame({ formerDigest, fingerprint, loss, values }: ChangeReport, old: ChangeReport): boolean {
  if (formerDigest === undefined || formerDigest.digest !== old.digest) return false;
  if (listAlike(values, old.values)) return true;
  const saysAlike = loss !== undefined && isDeepStrictEqual(loss.notes, old.loss?.notes);
  return !formerDigest.needsValues && saysAlike && fingerprint === old.fingerprint;
}

/** The second release gave an action no digest, so only a listing that leaves nothing out can prove it the same. */
function isSameAction(action: ActionReport, old: ActionReport): boolean {
  if (old.digest !== undefined) return action.digest === old.digest;
  const isPlain = !/…|\((sensitive|not shown)/.test(JSON.stringify(old));
  return isPlain && action.trigger === old.trigger && listAlike(action.values, old.values);
}

/** Each of the baseline's actions stands for one run. `differing` has the triggers whose actions are not the same. */
function actionsAgainst(
  own: readonly ActionReport[],
  old: readonly ActionReport[],
): { actions: ActionReport[]; differing: Set<string | undefined> } {
  const left = groupBy(old, ({ address }) => address);
  const actions = own.map((action): ActionReport => {
    const sameName = left.get(action.address);
    const index = sameName?.findIndex((one) => isSameAction(action, one)) ?? -1;
    if (index >= 0) sameName?.splice(index, 1);
    return { ...action, baseline: index >= 0 ? "same" : sameName ? "changed" : "new" };
  });
  const unmatched = [...actions.filter(({ baseline }) => baseline !== "same"), ...[...left.values()].flat()];
  return { actions, differing: new Set(unmatched.map(({ trigger }) => trigger)) };
}

function against(plan: PlanReport, { changes: old, actions: oldActions = [] }: PlanReport): PlanReport {
  const [digests, byName] = [new Set(old.map(({ digest }) => digest)), groupBy(old, nameOf)];
  const [ownDigests, ownNames] = [new Set(plan.changes.map(({ digest }) => digest)), new Set(plan.changes.map(nameOf))];
  const { actions, differing } = actionsAgainst(plan.actions ?? [], oldActions);
  const standing = (change: ChangeReport): ChangeReport["baseline"] => {
    const sameName = byName.get(nameOf(change));
    // A loss with no `earlier` comes from a report that the second release saved.
    const { digest, loss, earlier } = change;
    const isOld = digest !== undefined && loss !== undefined && earlier === undefined;
    const own = isOld ? { ...change, formerDigest: { digest } } : change;
    const isSame =
      (!isOld && digest !== undefined && digests.has(digest)) || sameName?.some((one) => wasSame(own, one));
    if (isSame) return differing.has(change.address) || differing.has(undefined) ? "changed" : "same";
    return sameName ? "changed" : "new";
  };
  const gone = old.filter(
    (one) => !ownNames.has(nameOf(one)) && !(one.digest !== undefined && ownDigests.has(one.digest)),
  );
  return {
    ...plan,
    changes: plan.changes.map((change) => ({ ...change, baseline: standing(change) })),
    ...(plan.actions && { actions }),
    gone: gone.map(({ address, action }) => ({ address, action })),
  };
}

/** Each plan, compared with the baseline of its name, or with prose on why it has none. */
export function withBaselines(
  plans: readonly PlanReport[],
  baselines: readonly PlanReport[],
): { plan: PlanReport; fault?: string }[] {
  const unread = baselines.find(({ errored }) => errored);
  return plans.map((plan) => {
    const own =
      plans.length === 1 && baselines.length === 1 ? baselines : baselines.filter(({ name }) => name === plan.name);
    const [baseline = unread, twin] = own;
    if (baseline?.errored)
      return {
        plan,
        fault: `${format(GATE.badBaseline(baseline))} ${baseline.error ?? format(GATE.erroredBaseline)}`,
      };
    if (baseline && !twin) return { plan: against(plan, baseline) };
    return { plan, fault: format((twin ? GATE.twoBaselines : GATE.noSuchBaseline)(plan)) };
  });
}
