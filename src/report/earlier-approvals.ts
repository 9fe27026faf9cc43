import type { JudgedChange, Knowledge } from "../judge/judge.ts";
import { weakenedSettings, type Weakening } from "../judge/risk/weakenings.ts";
import { formatPath } from "../plan/path.ts";
import type { Path } from "../plan/value.ts";

const MAX_COMBINED = 6;

/**
 * Each set that lacks some of these safeguards. An approval that was given before the catalog knew a safeguard names
 * such a set, and whoever accepted a loss without a safeguard accepts it with one.
 */
export function smallerSets(safeguards: readonly string[]): string[][] {
  const sets = safeguards
    .slice(0, MAX_COMBINED)
    .reduce<string[][]>((all, one) => [...all, ...all.map((set) => [...set, one])], [[]]);
  return sets.filter((set) => set.length < safeguards.length);
}

/**
 * The weakenings that an earlier release's fingerprint does not stand for. Either that release, with its `catalog`, did
 * not show them, or they lie outside the paths whose values it `hashed`.
 */
export function uncoveredBy(
  catalog: Knowledge["catalog"],
  { resource, weakenings }: JudgedChange,
  hashed: readonly Path[],
): Weakening[] {
  if (weakenings.length === 0) return [];
  const { type, before, action } = resource;
  if (action === "delete") return catalog.at(type, "", before).first(["guards", "serves"]) ? [] : [...weakenings];
  const shown = new Set(weakenedSettings(catalog, resource).map(({ path }) => formatPath(path)));
  const isHashed = (path: Path): boolean => hashed.some((start) => start.every((step, index) => step === path[index]));
  return weakenings.filter(
    ({ path, asUpdate }) => asUpdate !== undefined || !shown.has(formatPath(path)) || !isHashed(path),
  );
}
