import { cached, groupBy } from "../../common/collections.ts";
import { dotted } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { entries, isEmpty, keyOf, valueAt, type Path } from "../../plan/value.ts";
import { providerOf } from "../../rules/scope.ts";
import { placeNamed } from "../../rules/site.ts";
import type { Lookup } from "../lookup.ts";
import { isForcedByValues } from "../replace-paths.ts";
import { statefulNoun } from "../risk/risk.ts";
import type { Subjects } from "../subject.ts";
import { Comparison, type Move } from "./compare.ts";
import { familyOf, isElsewhere, isSet, namePathsOf, needsNewObject } from "./identity.ts";
import { findRenames } from "./renames.ts";

export interface Moves {
  readonly byOrigin: ReadonlyMap<ResourceChange, Move>;
  readonly byTarget: ReadonlyMap<ResourceChange, Move>;
  /** Deletes and creates that may be moves, each with one that may be its other half. */
  readonly doubtful: ReadonlyMap<ResourceChange, ResourceChange>;
}

/** Comparing each candidate with every other is kept to small groups, and trying every set of attributes to a few. */
const MAX_COMPARISONS = 400;
const MAX_SHAPES = 64;

type Changes = readonly ResourceChange[];

const keyAt = (one: ResourceChange, side: "before" | "after", paths: readonly Path[]): string =>
  keyOf(paths.map((path) => valueAt(one[side], path) ?? null));

const setPaths = (one: ResourceChange): Path[] =>
  entries(one.after)
    .map(([name]) => [name])
    .filter((path) => isSet(one, path));

/** A replacement that comes back at its own address is no move. */
const leaves = (one: ResourceChange, paths: readonly Path[]): boolean =>
  one.action !== "replace" ||
  paths.some((path) => isSet(one, path) && keyAt(one, "before", [path]) !== keyAt(one, "after", [path]));

/** The groups of origins and targets that agree in the attributes by which each target is to be known. */
function matchingGroups(
  origins: Changes,
  targets: Changes,
  pathsOf: (one: ResourceChange) => Path[],
): [Changes, Changes][] {
  if (origins.length === 0) return [];
  const shapes = new Map<string, { paths: Path[]; members: ResourceChange[] }>();
  for (const target of targets) {
    const paths = pathsOf(target);
    cached(shapes, paths.join(" "), () => ({ paths, members: [] })).members.push(target);
  }
  return [...shapes.values()].slice(0, MAX_SHAPES).flatMap(({ paths, members }) => {
    const byKey = (changes: Changes, side: "before" | "after"): Map<string, ResourceChange[]> =>
      groupBy(
        changes.filter((one) => leaves(one, paths)),
        (one) => keyAt(one, side, paths),
      );
    const old = byKey(origins, "before");
    return [...byKey(members, "after")].map(([key, fresh]): [Changes, Changes] => [old.get(key) ?? [], fresh]);
  });
}

class Matcher {
  readonly byOrigin = new Map<ResourceChange, Move>();
  readonly byTarget = new Map<ResourceChange, Move>();
  readonly doubtful = new Map<ResourceChange, ResourceChange>();

  constructor(
    private readonly lookup: Lookup,
    private readonly subjects: Subjects,
  ) {}

  #namesOf(one: ResourceChange): Path[] {
    return namePathsOf(this.subjects.catalog, one.type).filter((path) => isSet(one, path));
  }

  #isFree(one: ResourceChange): boolean {
    return !this.byOrigin.has(one) && !this.byTarget.has(one);
  }

  #open(changes: Changes, action: "delete" | "create"): ResourceChange[] {
    return changes.filter((one) => one.action === action && this.#isFree(one));
  }

  #doubt(origins: Changes, targets: Changes): void {
    const [from, to] = [origins.filter(({ action }) => action === "delete"), targets];
    for (const one of from) if (to[0] && !this.doubtful.has(one)) this.doubtful.set(one, to[0]);
    for (const one of to) if (from[0] && one.action === "create") cached(this.doubtful, one, () => from[0]);
  }

  #match(
    groups: readonly [Changes, Changes][],
    judge: (one: Comparison, to: ResourceChange) => ReturnType<Comparison["exact"]>,
  ): void {
    const candidates = groups.flatMap(([origins, targets]) => {
      if (origins.length * targets.length > MAX_COMPARISONS) {
        this.#doubt(origins, targets);
        return [];
      }
      return origins.flatMap((from) =>
        targets.flatMap((to) => {
          const found = from === to ? undefined : judge(new Comparison(this.lookup, this.subjects, from, to), to);
          if (found === "alike") this.#doubt([from], [to]);
          return typeof found === "object" ? found : [];
        }),
      );
    });
    this.#settle(candidates);
  }

  /** By name or, where there is none, by all that is set. */
  matchExactly(changes: Changes): void {
    const mayShift = (one: ResourceChange): boolean =>
      isForcedByValues(one) && !one.forgetsOld && one.address.includes("[");
    const destroyed = changes.filter((one) => one.action === "delete" || mayShift(one));
    const created = changes.filter((one) => one.action === "create" || mayShift(one));
    // Streams, and the text of 0.11, show nothing of what is destroyed.
    this.#doubt(
      destroyed.filter(({ before }) => isEmpty(before)),
      created,
    );
    const pathsOf = (one: ResourceChange): Path[] => {
      const named = this.#namesOf(one);
      return named.length > 0 ? named : setPaths(one);
    };
    this.#match(matchingGroups(destroyed, created, pathsOf), (one, to) => one.exact(this.#namesOf(to).length > 0));
  }

  /** What is left, by the attributes that no update changes. */
  matchLoosely(changes: Changes): void {
    const fixedIn = (one: ResourceChange): Path[] => {
      const subject = this.subjects.plain(one);
      const paths = [...this.#namesOf(one), ...setPaths(one).filter(([name]) => name !== "region")];
      return paths.filter((path) => needsNewObject(placeNamed(subject, dotted(path))));
    };
    const [deleted, created] = [this.#open(changes, "delete"), this.#open(changes, "create")];
    const unsure = (one: ResourceChange): boolean => !this.doubtful.has(one);
    this.#match(matchingGroups(deleted.filter(unsure), created.filter(unsure), fixedIn), (one) => one.loose());
  }

  /** What nothing tells apart goes the way of the objects beside it: those of its module instance, or with its key. */
  matchNeighbours(families: readonly Changes[]): void {
    const placeOf = ({ address }: ResourceChange): string => {
      const { module, key } = this.lookup.parse(address);
      return `${module} ${key}`;
    };
    const goesTo = new Map<string, Set<string>>();
    for (const { from, to } of this.byOrigin.values())
      if (placeOf(from) !== placeOf(to)) cached(goesTo, placeOf(from), () => new Set<string>()).add(placeOf(to));
    const nameOf = (one: ResourceChange): string => this.lookup.parse(one.address).resource;
    for (const changes of goesTo.size > 0 ? families : []) {
      const unsure = changes.filter((one) => this.doubtful.has(one));
      const created = new Map(this.#open(unsure, "create").map((one) => [`${nameOf(one)} ${placeOf(one)}`, one]));
      const moves = this.#open(unsure, "delete").flatMap((from): Move[] => {
        const [place, rival] = goesTo.get(placeOf(from)) ?? [];
        const to = rival === undefined ? created.get(`${nameOf(from)} ${place ?? ""}`) : undefined;
        const found = to && new Comparison(this.lookup, this.subjects, from, to).exact(false);
        return to && found ? [{ from, to, proven: false, edits: [] }] : [];
      });
      this.#settle(moves);
    }
  }

  /** Marks the plain renames among the moves, and adds those whose two halves are still free. */
  matchRenames(): void {
    const proven = [...this.byOrigin.values()].filter((move) => move.proven);
    for (const rename of findRenames(this.lookup, this.subjects, proven)) {
      const { from, to } = rename;
      const known = this.byOrigin.get(from);
      if (known ? known.to !== to : this.byTarget.has(to)) continue;
      const move = known ? { ...known, isPlain: true } : rename;
      this.byOrigin.set(from, move);
      this.byTarget.set(to, move);
    }
  }

  /** One provider's types that hold the same kind of data, such as its two generations of machines, by name alone. */
  doubtAcrossTypes(changes: Changes): void {
    const [deleted, created] = [this.#open(changes, "delete"), this.#open(changes, "create")];
    const kindOf = (one: ResourceChange): string | undefined => {
      const noun = statefulNoun(this.subjects.catalog, one, undefined, false);
      return noun && `${providerOf(one.type)} ${noun}`;
    };
    const byKind = groupBy(deleted.length > 0 ? created : [], kindOf);
    for (const [kind, origins] of groupBy(created.length > 0 ? deleted : [], kindOf)) {
      const named = (kind === undefined ? [] : (byKind.get(kind) ?? [])).filter((to) => this.#namesOf(to).length > 0);
      for (const [old, [to]] of matchingGroups(origins, named, (one) => this.#namesOf(one)))
        if (to)
          this.#doubt(
            old.filter((from) => from.type !== to.type && !isElsewhere(this.lookup, from, to)),
            [to],
          );
    }
  }

  /** Keeps the candidates that have no rival. An exact one is no rival of an edited one: it wins. */
  #settle(candidates: readonly Move[]): void {
    for (const round of [candidates.filter(({ edits }) => edits.length === 0), candidates]) {
      const open = round.filter(({ from, to }) => !this.byOrigin.has(from) && !this.byTarget.has(to));
      const [origins, targets] = [groupBy(open, ({ from }) => from), groupBy(open, ({ to }) => to)];
      for (const move of open) {
        if (origins.get(move.from)?.length !== 1 || targets.get(move.to)?.length !== 1) continue;
        this.byOrigin.set(move.from, move);
        this.byTarget.set(move.to, move);
      }
    }
    for (const { from, to } of candidates)
      if (!this.byOrigin.has(from) && !this.byTarget.has(to)) this.#doubt([from], [to]);
  }
}

/** Pairs what a plan destroys with what it creates, by what the configuration sets, where only one pairing is possible. */
export function findMoves(lookup: Lookup, subjects: Subjects): Moves {
  const matcher = new Matcher(lookup, subjects);
  const current = lookup.changes.filter(({ managed, deposed }) => managed && deposed === undefined);
  const byType = groupBy(current, ({ type }) => type);
  const families = [...groupBy(byType, ([type]) => familyOf(subjects.catalog, type)).values()].map((types) =>
    types.flatMap(([, changes]) => changes),
  );
  for (const changes of families) matcher.matchExactly(changes);
  matcher.matchNeighbours(families);
  if (lookup.plan.format === "json") matcher.matchRenames();
  for (const changes of families) matcher.matchLoosely(changes);
  matcher.doubtAcrossTypes(current);
  return matcher;
}
