import { cached, groupBy } from "../common/collections.ts";
import { GATE } from "../messages/gate.ts";
import { withWarning } from "../report/queries.ts";
import type { ChangeReport, IdentityReport, PlanReport } from "../report/schema.ts";
import { groupMoves, remedyOf, type End, type StateMove, type Link } from "./state-move-blocks.ts";

/** The new objects of one family that are known by the same attributes, by their values. */
interface Shape {
  readonly paths: readonly string[];
  readonly byValues: Map<string, End[]>;
}

const keyAt = ({ values }: IdentityReport, paths: readonly string[]): string =>
  JSON.stringify(paths.map((path) => values[path] ?? null));

/** A provider may store a link where the configuration has only its last part. */
function agree(one: string | undefined, other: string | undefined): boolean {
  if (one === undefined || other === undefined) return true;
  const [a, b] = [`/${one.toLowerCase()}`, `/${other.toLowerCase()}`];
  return a.endsWith(b) || b.endsWith(a);
}

/** Only what both plans show can tell two objects apart. Two environments in one account share its names. */
function mayBeOne(from: IdentityReport, to: IdentityReport): boolean {
  if (!Object.keys(to.scope).every((name) => agree(from.scope[name], to.scope[name]))) return false;
  const sharesNames =
    to.named && ["account", "project", "subscription_id"].some((id) => from.scope[id] && to.scope[id]);
  return sharesNames || agree(from.environment, to.environment);
}

function indexed(targets: readonly End[]): Map<string, Map<string, Shape>> {
  const families = new Map<string, Map<string, Shape>>();
  for (const target of targets) {
    const { identity } = target;
    const paths = Object.keys(identity.values).sort();
    if (paths.length === 0) continue;
    const shapes = cached(families, identity.family, () => new Map<string, Shape>());
    const { byValues } = cached(shapes, JSON.stringify(paths), (): Shape => ({ paths, byValues: new Map() }));
    cached(byValues, keyAt(identity, paths), (): End[] => []).push(target);
  }
  return families;
}

const linkTo = ({ plan, change }: End): NonNullable<ChangeReport["movesTo"]> => ({
  plan: plan.name,
  address: change.address,
});

function leaving({ change }: End, to: End): ChangeReport {
  const created = to.identity.named ? GATE.movesByName : GATE.movesBySettings;
  const movesTo = linkTo(to);
  return withWarning({ ...change, movesTo }, (to.change.imported ? GATE.movesByImport : created)(movesTo));
}

function arriving({ change }: End, from: End): ChangeReport {
  const movesFrom = linkTo(from);
  return withWarning({ ...change, movesFrom }, GATE.movesFrom(movesFrom));
}

/** Links each object that one plan destroys to the change by which another plan creates or imports it. */
export function stateMoves(plans: readonly PlanReport[]): StateMove[] {
  const ends = plans.flatMap((plan) =>
    plan.changes.flatMap((change): End[] => (change.identity ? [{ plan, change, identity: change.identity }] : [])),
  );
  const families = indexed(ends.filter(({ change }) => change.action !== "delete"));
  const links: Link[] = [];
  const taken = new Set<End>();
  for (const from of ends.filter(({ change }) => change.action === "delete")) {
    const candidates = [...(families.get(from.identity.family)?.values() ?? [])]
      .flatMap(({ paths, byValues }) => byValues.get(keyAt(from.identity, paths)) ?? [])
      .filter((to) => to.plan.name !== from.plan.name && mayBeOne(from.identity, to.identity));
    const to =
      candidates.find(({ change }) => change.address === from.change.address) ??
      candidates.find((end) => !taken.has(end)) ??
      candidates[0];
    if (to === undefined) continue;
    taken.add(to);
    links.push({ from, to, isAlone: candidates.length === 1 });
  }
  const claims = groupBy(links, ({ to }) => to);
  return groupMoves(
    plans,
    links.map((link) => ({ ...link, isAlone: link.isAlone && claims.get(link.to)?.length === 1 })),
  );
}

export function withStateMoves(plans: readonly PlanReport[]): readonly PlanReport[] {
  if (plans.length < 2) return plans;
  const linked = new Map<ChangeReport, ChangeReport>();
  for (const stateMove of stateMoves(plans))
    for (const [index, { from, to }] of stateMove.links.entries()) {
      // One copy is enough for all the instances, and more would grow with the square of the plan.
      const remedies = index === 0 ? [remedyOf(stateMove)] : [];
      linked.set(from.change, { ...leaving(from, to), remedies: [...remedies, ...from.change.remedies] });
      cached(linked, to.change, () => arriving(to, from));
    }
  return plans.map((plan) => ({ ...plan, changes: plan.changes.map((change) => linked.get(change) ?? change) }));
}
