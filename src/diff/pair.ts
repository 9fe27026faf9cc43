import { groupBy } from "../common/collections.ts";
import { child, entries, equal, hasUnknown, isObject, isZero, keyOf, UNKNOWN } from "../plan/value.ts";
import type { Maybe, Value } from "../plan/value.ts";

/** Elements with the same key are taken for one another. An element without a key is left for the next one. */
export type Key = (element: Value) => string | undefined;

/** Comparing every element with every other is kept to short lists. */
const MAX_COMPARISONS = 2500;

/** The share of their attributes that two blocks have in common, leaving out those that tell nothing. */
function similarity(before: Maybe, after: Maybe): number {
  if (!isObject(before) || !isObject(after)) return 0;
  const names = new Set(
    [...entries(before), ...entries(after)].filter(([, value]) => !isZero(value)).map(([name]) => name),
  );
  const known = [...names].filter((name) => !hasUnknown(child(after, name)));
  const same = known.filter((name) => equal(child(before, name), child(after, name)));
  return known.length === 0 ? 0.5 : same.length / known.length;
}

class Pairing {
  /** For each index of `after`, its index in `before`. */
  readonly partners: (number | undefined)[];
  lonelyBefore: number[];
  lonelyAfter: number[];
  readonly #taken = new Set<number>();

  constructor(
    readonly before: readonly Value[],
    readonly after: readonly Value[],
  ) {
    this.partners = after.map(() => undefined);
    this.lonelyBefore = [...before.keys()];
    this.lonelyAfter = [...after.keys()];
  }

  get isDone(): boolean {
    return this.lonelyBefore.length === 0 || this.lonelyAfter.length === 0;
  }

  /** Takes each proposed pair whose elements are both still free. */
  take(propose: () => Iterable<readonly [number | undefined, number]>): void {
    if (this.isDone) return;
    for (const [from, to] of propose()) {
      if (from === undefined || this.#taken.has(from) || this.partners[to] !== undefined) continue;
      this.partners[to] = from;
      this.#taken.add(from);
    }
    this.lonelyBefore = this.lonelyBefore.filter((index) => !this.#taken.has(index));
    this.lonelyAfter = this.lonelyAfter.filter((index) => this.partners[index] === undefined);
  }

  byKey(key: Key): [number | undefined, number][] {
    const waiting = groupBy(this.lonelyBefore.toReversed(), (index) => key(this.before[index] ?? null));
    waiting.delete(undefined);
    return this.lonelyAfter.map((to) => [waiting.get(key(this.after[to] ?? null))?.pop(), to]);
  }

  bySimilarity(): (readonly [number, number])[] {
    if (this.lonelyBefore.length * this.lonelyAfter.length > MAX_COMPARISONS) return [];
    return this.lonelyAfter
      .flatMap((to) =>
        this.lonelyBefore.map((from) => ({ from, to, score: similarity(this.before[from], this.after[to]) })),
      )
      .filter(({ score }) => score >= 0.5)
      .sort((a, b) => b.score - a.score)
      .map(({ from, to }) => [from, to] as const);
  }

  /** What is left is an edit in place only where as many elements go as come, or where the new one is unknown. */
  byPosition(): [number | undefined, number][] {
    const balanced = this.lonelyBefore.length === this.lonelyAfter.length;
    const edited = this.lonelyAfter.filter((to) => {
      const element = this.after[to];
      return (
        element === UNKNOWN || (balanced && (!isObject(element) || this.after.length === 1 || hasUnknown(element)))
      );
    });
    return edited.map((to, rank) => [this.lonelyBefore[rank], to]);
  }
}

export interface Pairs {
  /** For each index of `after`, its index in `before`. */
  readonly partners: readonly (number | undefined)[];
  readonly removed: readonly number[];
}

/** Pairs elements one to one: equal ones, then by each key in turn, then the most alike, then by position. */
export function pair(before: readonly Value[], after: readonly Value[], keys: () => readonly Key[]): Pairs {
  if (before.length === 1 && after.length === 1) return { partners: [0], removed: [] };
  const pairing = new Pairing(before, after);
  pairing.take(() => pairing.byKey(keyOf));
  for (const key of pairing.isDone ? [] : keys()) pairing.take(() => pairing.byKey(key));
  pairing.take(() => pairing.bySimilarity());
  pairing.take(() => pairing.byPosition());
  return { partners: pairing.partners, removed: pairing.lonelyBefore };
}
