import { cached } from "../collections.ts";
import { code } from "../prose.ts";
import { MOVES_BETWEEN_STATES } from "../report/queries.ts";
import type { ChangeReport, IdentityReport, PlanReport } from "../report/schema.ts";

interface End {
  readonly plan: PlanReport;
  readonly change: ChangeReport;
  readonly identity: IdentityReport;
}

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
  const { imported, address } = to.change;
  const what = imported ? "imports it" : `creates one with the same ${to.identity.named ? "name" : "settings"}`;
  const warning =
    `${MOVES_BETWEEN_STATES} this plan destroys the object, and ${code(to.plan.name)} ${what} as ${code(address)}. ` +
    `To keep it, add a \`removed\` block with \`destroy = false\` here${imported ? "" : ", and an `import` block there"}.`;
  return { ...change, movesTo: linkTo(to), warnings: [...change.warnings, warning] };
}

function arriving({ change }: End, from: End): ChangeReport {
  const warning = `${MOVES_BETWEEN_STATES} ${code(from.plan.name)} destroys it as ${code(from.change.address)}.`;
  return { ...change, movesFrom: linkTo(from), warnings: [...change.warnings, warning] };
}

/** Links each object that one plan destroys to the change by which another plan creates or imports it. */
export function withStateMoves(plans: readonly PlanReport[]): readonly PlanReport[] {
  if (plans.length < 2) return plans;
  const ends = plans.flatMap((plan) =>
    plan.changes.flatMap((change): End[] => (change.identity ? [{ plan, change, identity: change.identity }] : [])),
  );
  const families = indexed(ends.filter(({ change }) => change.action !== "delete"));
  const linked = new Map<ChangeReport, ChangeReport>();
  for (const from of ends.filter(({ change }) => change.action === "delete")) {
    const candidates = [...(families.get(from.identity.family)?.values() ?? [])]
      .flatMap(({ paths, byValues }) => byValues.get(keyAt(from.identity, paths)) ?? [])
      .filter((to) => to.plan.name !== from.plan.name && mayBeOne(from.identity, to.identity));
    const to =
      candidates.find(({ change }) => change.address === from.change.address) ??
      candidates.find(({ change }) => !linked.has(change)) ??
      candidates[0];
    if (to === undefined) continue;
    linked.set(from.change, leaving(from, to));
    cached(linked, to.change, () => arriving(to, from));
  }
  return plans.map((plan) => ({ ...plan, changes: plan.changes.map((change) => linked.get(change) ?? change) }));
}
