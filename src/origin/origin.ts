import { join } from "node:path";
import type { Base } from "../base/base.ts";
import { groupBy, once } from "../common/collections.ts";
import { Refused } from "../configuration/load/failure.ts";
import { unlessRefused } from "../configuration/load/text.ts";
import { isRootFile } from "../configuration/load/var-files.ts";
import { treeIn } from "../configuration/load/source.ts";
import type { Finding } from "../judge/finding.ts";
import type { JudgedChange, JudgedPlan } from "../judge/judge.ts";
import type { Weakening } from "../judge/risk/weakenings.ts";
import { ORIGIN } from "../messages/origin.ts";
import { dotted } from "../plan/path.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Path } from "../plan/value.ts";
import { causesOf } from "./causes.ts";
import { Tracer } from "./changes.ts";
import { ifOnlyDrift } from "./drift.ts";
import {
  allEdits,
  edit,
  isProvenEdit,
  strictly,
  unknownOrigin,
  unproven,
  type Evidence,
  type OriginKind,
} from "./evidence.ts";
import { ProviderUpgrades } from "./providers.ts";
import { findShifted } from "./shifts.ts";
import { Worlds } from "./sides.ts";

/** Who asked for a change. */
export interface Origin extends Evidence {
  /** The real differences that have another origin than the change. */
  readonly carried?: ReadonlyMap<Finding, OriginKind>;
  /** Who asked for each safeguard to be weakened. One that is missing here counts as not asked for. */
  readonly weakenings?: ReadonlyMap<Weakening, Evidence>;
}

/** What a plan's source is compared with. */
export interface Comparison {
  readonly base: Base;
  /** The absolute paths of the var-files that the user named, if any. */
  readonly varFiles?: readonly string[] | undefined;
}

const TEXT = unknownOrigin(ORIGIN.textPlan);
const NO_SOURCE = unknownOrigin(ORIGIN.noSource);

/** Each path that leads to one, itself included. */
const prefixesOf = (path: Path): string[] => path.map((_, index) => dotted(path.slice(0, index + 1)));

function ofWeakenings(tracer: Tracer, change: JudgedChange): Map<Weakening, Evidence> {
  const { weakenings } = change;
  const { resource, findings } = weakenings[0]?.asUpdate ?? {
    resource: change.resource,
    findings: change.outcome.findings,
  };
  const at = once(() => groupBy(findings, ({ site }) => dotted(site.path)));
  const inside = once(() =>
    groupBy(
      findings.flatMap((finding) => prefixesOf(finding.site.path.slice(0, -1)).map((path) => ({ path, finding }))),
      ({ path }) => path,
    ),
  );
  const find = ({ path }: Weakening): Evidence | undefined => {
    if (resource.action === "delete") return tracer.ofChange(change);
    if (resource.action === "create") return tracer.ofSetting(change, String(path[0]));
    const around = prefixesOf(path).flatMap((one) => at().get(one) ?? []);
    const own = [...around, ...(inside().get(dotted(path)) ?? []).map(({ finding }) => finding)];
    return allEdits(own.map((finding) => tracer.ofFinding(resource, finding)));
  };
  return new Map(
    weakenings.map((one) => {
      const found = find(one);
      return [one, found ? strictly(found) : unknownOrigin(ORIGIN.causeNotShown)];
    }),
  );
}

function traced(tracer: Tracer, change: JudgedChange, isShifted: () => boolean): Origin {
  const { resource, outcome, risk } = change;
  const found = tracer.ofChange(change);
  // A shift that is recognised as a move is spurious, and has its own remedy.
  const isDoubted = (): boolean => isProvenEdit(found) && !risk.risky && isShifted();
  const origin = risk.loss ? strictly(isDoubted() ? unproven(found, ORIGIN.shifted) : found) : found;
  const real = outcome.findings.filter(({ verdict, doubtOnly }) => verdict === "real" && !doubtOnly);
  const kinds = real.map((finding) => [finding, tracer.ofFinding(resource, finding).kind] as const);
  return {
    ...origin,
    carried: new Map(kinds.filter(([, kind]) => kind !== found.kind)),
    weakenings: ofWeakenings(tracer, change),
  };
}

function finderFor(
  judged: JudgedPlan,
  comparison: Comparison | undefined,
): (change: JudgedChange) => Origin | undefined {
  const { lookup, evaluation } = judged;
  const untraced = (otherwise?: Evidence) => (change: JudgedChange) =>
    (lookup.drift(change.resource.address) && ifOnlyDrift(lookup, change.resource, causesOf(change))) ?? otherwise;
  if (comparison === undefined) return untraced();
  if (lookup.plan.format !== "json") return untraced(TEXT);
  const { base, varFiles } = comparison;
  const { source } = lookup;
  const tree = treeIn(source, base.files);
  if (!tree || !evaluation || source.directory === undefined) return untraced(NO_SOURCE);
  const providers = new ProviderUpgrades(source, base, { head: evaluation.tree, base: tree });
  const tracer = new Tracer(judged, base, new Worlds(judged, evaluation, tree, base, varFiles), providers);
  const folder = join(tree.repositoryRoot, source.directory);
  const entries = unlessRefused(() => base.files.list(folder));
  if (entries instanceof Refused) return untraced(unknownOrigin(ORIGIN.rootNotRead(base)));
  const rootFiles = entries.filter(({ name }) => isRootFile(name));
  const isNew = !rootFiles.some(({ name }) => base.isTracked(join(folder, name)));
  const shifted = once(() => findShifted(judged.changes));
  const compared = (change: JudgedChange): Origin | undefined => {
    if (rootFiles.length === 0) return untraced(unknownOrigin(ORIGIN.rootNotAtBase(base)))(change);
    const origin = traced(tracer, change, () => shifted().has(change));
    // Both sides read a generated root from the disk, whatever the pull request does to its generator.
    const isGenerated = isNew && !tree.unit && origin.kind === "pending";
    return isGenerated ? { ...origin, ...unknownOrigin(ORIGIN.rootNotTracked) } : origin;
  };
  // A root that git does not track, and that has a state, is generated.
  const isAdded =
    isNew &&
    (rootFiles.length === 0 || lookup.plan.resources.every(({ managed, action }) => !managed || action === "create"));
  const added = source.directory === "." ? ORIGIN.newRoot : ORIGIN.newFolder({ folder: source.directory });
  return (change) => {
    if (!isAdded || change.resource.action !== "create") return compared(change);
    const origin = edit(added, lookup.block(change.resource.address));
    return { ...origin, weakenings: new Map(change.weakenings.map((one) => [one, origin])) };
  };
}

/** The origin of each change. Without a base, only one that undoes drift has any. */
export function findOrigins(judged: JudgedPlan, comparison?: Comparison): Map<ResourceChange, Origin> {
  const originOf = finderFor(judged, comparison);
  return new Map(
    judged.changes.flatMap((change): [ResourceChange, Origin][] => {
      const origin = originOf(change);
      return origin ? [[change.resource, origin]] : [];
    }),
  );
}
