import { cached, groupBy } from "../../common/collections.ts";
import { splitAddress, withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { eachLeaf, isZero, keyOf, UNKNOWN, valueAt, type Maybe, type Path } from "../../plan/value.ts";
import type { Lookup } from "../lookup.ts";
import { plannedEvaluation } from "../replay/planned-world.ts";
import type { Subjects } from "../subject.ts";
import { Comparison, type Move } from "./compare.ts";
import { configured, type Configured } from "./configured.ts";

/** Each round pairs the resources that read those of the round before. */
const MAX_ROUNDS = 12;
/** The deletes of a type, times the different sets of attributes among its creates. */
const MAX_LOOKUPS = 200_000;

type Pair = readonly [from: ResourceChange, to: Configured];

/** Creates that no value tells apart, and the deletes that any of them could be. */
interface Rivals {
  readonly origins: readonly ResourceChange[];
  readonly targets: readonly Configured[];
}

function knownPaths({ filled }: Configured): Path[] {
  const paths: Path[] = [];
  eachLeaf(filled.after, (leaf, path) => {
    if (leaf !== UNKNOWN && !isZero(leaf)) paths.push([...path]);
  });
  return paths;
}

/** What is left of each address without the start that they all share. */
function endings(addresses: readonly string[]): string[] {
  const all = addresses.map((address) => splitAddress(address).flatMap(({ name, key }) => [name, key]));
  const shared = all[0]?.findIndex((step, index) => all.some((steps) => steps[index] !== step));
  return all.map((steps) => JSON.stringify(steps.slice(shared)));
}

/** A block or a module that is renamed as a whole keeps the keys and the names within it. */
function byEnding({ origins, targets }: Rivals): Pair[] | undefined {
  if (origins.length !== targets.length) return undefined;
  const fresh = new Map(endings(targets.map(({ resource }) => resource.address)).map((end, at) => [end, targets[at]]));
  const old = endings(origins.map(({ address }) => address));
  const pairs = origins.flatMap((from, at): Pair[] => {
    const to = origins.length === 1 ? targets[0] : fresh.get(old[at] ?? "");
    return to ? [[from, to]] : [];
  });
  return pairs.length === origins.length ? pairs : undefined;
}

/** The plan's state lists both what a resource read when it was applied, and what it reads now. */
function byReaders(lookup: Lookup, { origins, targets }: Rivals): Pair[] {
  const old = groupBy(origins, ({ address }) => withoutKeys(address));
  const fresh = groupBy(targets, ({ resource }) => withoutKeys(resource.address));
  const votes = lookup.changes.flatMap(({ address, action }): Pair[] => {
    const read = action === "delete" ? [] : (lookup.state(address)?.dependsOn ?? []);
    const [from, otherFrom] = read.flatMap((block) => old.get(block) ?? []);
    const [to, otherTo] = read.flatMap((block) => fresh.get(block) ?? []);
    return from && to && !otherFrom && !otherTo ? [[from, to]] : [];
  });
  const [byFrom, byTo] = [groupBy(votes, ([from]) => from), groupBy(votes, ([, to]) => to)];
  return votes.filter(
    ([from, to]) => byFrom.get(from)?.every((one) => one[1] === to) && byTo.get(to)?.every((one) => one[0] === from),
  );
}

function rivalsAmong(lookup: Lookup, subjects: Subjects, { origins, targets }: Rivals): Rivals[] {
  const shapes = groupBy(targets, (one) => JSON.stringify(knownPaths(one)));
  if (shapes.size * origins.length > MAX_LOOKUPS) return [];
  return [...shapes.values()].flatMap((members) => {
    const paths = members[0] ? knownPaths(members[0]) : [];
    const keyIn = (values: Maybe): string => keyOf(paths.map((path) => valueAt(values, path) ?? null));
    const old = groupBy(origins, ({ before }) => keyIn(before));
    const alike = groupBy(
      members,
      ({ filled }) => `${lookup.plannedConfig(filled.address)?.provider ?? ""} ${keyIn(filled.after)}`,
    );
    return [...alike.values()].flatMap((same) => {
      const sample = same[0]?.filled;
      const fits = (from: ResourceChange): boolean => !!sample && new Comparison(lookup, subjects, from, sample).agrees;
      return { origins: (old.get(keyIn(sample?.after)) ?? []).filter(fits), targets: same };
    });
  });
}

/**
 * The deletes and creates that agree on every configured value, where no other pair could be meant.
 * `proven` are the moves that need no such search. A value that follows a rename counts as the one that it had.
 */
export function findRenames(lookup: Lookup, subjects: Subjects, proven: readonly Move[]): Move[] {
  const byTarget = new Map(proven.map((move) => [move.to, move]));
  const found = new Map<ResourceChange, Move>();
  const taken = new Set(proven.map(({ from }) => from));
  for (let round = 0, last = -1; round < MAX_ROUNDS && found.size > last; round++) {
    last = found.size;
    const evaluation = plannedEvaluation(lookup, { byTarget: new Map(byTarget) });
    const open = lookup.changes.filter(
      (one) => one.managed && one.deposed === undefined && !taken.has(one) && !byTarget.has(one),
    );
    const groups = [...groupBy(open, ({ type }) => type).values()].flatMap((changes) => {
      const origins = changes.filter(({ action }) => action === "delete");
      const created = changes.filter(({ action }) => action === "create" && origins.length > 0);
      const targets = created.map((one) => configured(lookup, evaluation, one));
      return rivalsAmong(lookup, subjects, { origins, targets });
    });
    const claims = groupBy(
      groups.flatMap(({ origins }) => origins),
      (one) => one,
    );
    for (const group of groups) {
      const { origins, targets } = group;
      const isContested = origins.some((one) => claims.get(one)?.length !== 1);
      if (origins.length === 0 || isContested || !targets.every(({ isWhole }) => isWhole)) continue;
      for (const [from, { resource: to, filled }] of byEnding(group) ?? byReaders(lookup, group)) {
        const move = new Comparison(lookup, subjects, from, filled).plain();
        if (move === undefined) continue;
        byTarget.set(
          to,
          cached(found, from, () => ({ ...move, to })),
        );
        taken.add(from);
      }
    }
  }
  return [...found.values()];
}
