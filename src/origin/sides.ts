import { resolve } from "node:path";
import type { Base } from "../base/base.ts";
import { cached, once } from "../common/collections.ts";
import { Evaluation, type World } from "../configuration/evaluate.ts";
import { diskFiles } from "../configuration/load/disk.ts";
import type { Files } from "../configuration/load/files.ts";
import type { ModuleTree } from "../configuration/load/module-tree.ts";
import { existsIn, unlessRefused } from "../configuration/load/text.ts";
import { varFilesFor } from "../configuration/load/var-files.ts";
import { readFrom } from "../configuration/reads.ts";
import { openUnit, unitOf } from "../configuration/terragrunt/unit.ts";
import { fromPlain } from "../hcl/values/plain.ts";
import type { Provenance } from "../hcl/values/provenance.ts";
import { opaque, string, type HclValue } from "../hcl/values/value.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import { plannedWorld, storedOf } from "../judge/replay/planned-world.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isNull } from "../plan/value.ts";
import { DataSources, isDataSource } from "./data-sources.ts";
import { dependenciesIn, type Dependencies } from "./dependencies.ts";
import { EditedLines } from "./edited-lines.ts";
import { ModuleUpgrades, withHeadReleases } from "./module-upgrades.ts";
import { RootVariables } from "./variables.ts";

/** The head and the base, in one world that agrees with the plan. */
export interface Sides {
  /** The head, with the planned values of resources. */
  readonly planned: Evaluation;
  /** The head and the base, with their stored values. */
  readonly head: Evaluation;
  readonly base: Evaluation;
  /** The head, with neither the workspace nor a data source's result. It shows what the source alone says of a value. */
  readonly withoutLookups: Evaluation;
  readonly upgrades: ModuleUpgrades;
  readonly dependencies: (from: Provenance | undefined) => Dependencies;
  readonly sourcesOf: (head: Dependencies, base: Provenance | undefined) => Sources;
}

/** What a value, a `count` or a `for_each` depends on, on each side. */
export interface Sources {
  readonly head: Dependencies;
  readonly base: Dependencies;
  /** Whether the pull request takes away or edits a line that the base's value reads. */
  readonly losesLines: () => boolean;
}

/** How many var-files are tried, where several agree with the plan. */
const MAX_GUESSES = 8;

/** A folder that cannot be listed holds nothing. */
function knownIn(files: Files): (path: string) => boolean {
  const exists = existsIn(files);
  return (path) => unlessRefused(() => exists(path)) === true;
}

/** Sets up the evaluations of one plan's head and base. */
export class Worlds {
  readonly lines: EditedLines;
  /** The lines of the base that the head lacks. */
  readonly #removedLines: EditedLines;
  readonly #world: World;
  readonly #folder: string;
  readonly #baseTree: ModuleTree;
  readonly #variables: RootVariables;
  readonly #sides = new Map<number | undefined, Sides>();
  /** The most ways in which any variable that was read may have been set. */
  #ways = 1;
  readonly #byOldAddress = once(
    () =>
      new Map(
        this.judged.lookup.changes.map((one): [string | undefined, ResourceChange] => [one.previousAddress, one]),
      ),
  );

  constructor(
    private readonly judged: JudgedPlan,
    private readonly evaluation: Evaluation,
    baseTree: ModuleTree,
    private readonly base: Base,
    varFiles: readonly string[] | undefined,
  ) {
    const { lookup, moves } = judged;
    const { repositoryRoot } = evaluation.tree;
    this.#world = plannedWorld(lookup, moves);
    this.#folder = resolve(repositoryRoot, lookup.source.directory ?? ".");
    this.#baseTree = withHeadReleases(baseTree, evaluation, this.#folder);
    this.lines = new EditedLines(base.files, repositoryRoot);
    this.#removedLines = new EditedLines(diskFiles, repositoryRoot);
    this.#variables = new RootVariables({
      planned: lookup.plan.variables,
      head: evaluation,
      base: new Evaluation(this.#baseTree, this.#world),
      named: varFiles,
      candidates: once(() => varFilesFor(this.#folder, base.paths())),
      exists: { head: knownIn(diskFiles), base: knownIn(base.files) },
      workspace: lookup.source.workspace,
      withDefaults: (side) => {
        const [{ unit, root }, files] = side === "head" ? [evaluation.tree, diskFiles] : [baseTree, base.files];
        // Only its inputs are read, so no var-file is looked for.
        return (
          unit && unitOf(openUnit(files, this.#folder, repositoryRoot, true), root.folder ?? this.#folder, () => false)
        );
      },
    });
  }

  /** Nothing is guessed here: a workspace or a variable that is not certain is unknown. */
  get certain(): Sides {
    return this.#with(undefined);
  }

  /** With the default workspace, and each var-file that agrees with the plan. Only the plan can confirm such a guess. */
  *guessed(): Generator<Sides> {
    for (let way = 0; way < Math.min(this.#ways, MAX_GUESSES); way++) yield this.#with(way);
  }

  #variable(name: string, side: "head" | "base", way: number | undefined): HclValue | undefined {
    const all = this.#variables.of(name);
    this.#ways = Math.max(this.#ways, all.length);
    const isCertain = all.length === 1 && !all[0]?.isGuess;
    if (way === undefined && !isCertain && side === "base") return opaque({ cause: "variable", name });
    return all[Math.min(way ?? 0, all.length - 1)]?.[side];
  }

  #stored(address: string, side: "head" | "base"): HclValue | undefined {
    const { lookup, moves } = this.judged;
    const resource = (side === "base" ? this.#byOldAddress().get(address) : undefined) ?? lookup.resource(address);
    const stored = resource && storedOf(resource, moves);
    return isNull(stored) ? undefined : fromPlain(stored);
  }

  #with(way: number | undefined): Sides {
    return cached(this.#sides, way, () => {
      const isGuessed = way !== undefined && this.judged.lookup.source.workspace === undefined;
      const data: DataSources = new DataSources(this.judged.lookup, () => planned);
      const worldOf = (side: "head" | "base", isStored: boolean): World => ({
        workspace: readFrom(isGuessed ? string("default") : this.#world.workspace, { kind: "workspace" }),
        variable: (name) => this.#variable(name, side, way),
        resource: (address, own) =>
          isDataSource(address)
            ? data.valueOf(address, own)
            : ((isStored ? this.#stored(address, side) : undefined) ?? this.#world.resource(address, own)),
      });
      const planned = new Evaluation(this.evaluation.tree, worldOf("head", false));
      const stored = worldOf("head", true);
      const head = new Evaluation(this.evaluation.tree, stored);
      const base = new Evaluation(this.#baseTree, worldOf("base", true));
      const withoutLookups = new Evaluation(this.evaluation.tree, {
        ...stored,
        workspace: opaque({ cause: "workspace" }),
        resource: (address, own) =>
          isDataSource(address) ? opaque({ cause: "resource", name: address }) : stored.resource(address, own),
      });
      const upgrades = new ModuleUpgrades(head, base, this.#folder);
      const dependencies = dependenciesIn({ evaluation: planned, base: this.base, lines: this.lines, upgrades });
      const atBase = { evaluation: base, base: this.base, upgrades };
      const baseDependencies = dependenciesIn(atBase);
      const withLines = dependenciesIn({ ...atBase, lines: this.#removedLines });
      const sourcesOf: Sides["sourcesOf"] = (own, old) => ({
        head: own,
        base: baseDependencies(old),
        losesLines: () => withLines(old).edited.length > 0,
      });
      return { planned, head, base, withoutLookups, upgrades, dependencies, sourcesOf };
    });
  }
}
