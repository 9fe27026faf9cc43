import { dirname, relative, resolve, sep } from "node:path";
import { cached, once } from "../../common/collections.ts";
import { assignmentsOf, environmentsOf, evaluationOf, fitting } from "../../configuration/environments.ts";
import { repositoryOf, varFilesOf, type Environment } from "../../configuration/environments.ts";
import { Evaluation } from "../../configuration/evaluate.ts";
import { diskFiles } from "../../configuration/load/disk.ts";
import { folderLayout } from "../../configuration/load/layout.ts";
import type { ModuleTree } from "../../configuration/load/module-tree.ts";
import { varFilesFor } from "../../configuration/load/var-files.ts";
import { openTree, type OpenTree } from "../../configuration/load/walk.ts";
import { unitLayout } from "../../configuration/terragrunt/layout.ts";
import { gapIn, identityOf, opaque, unknown, type HclValue } from "../../hcl/values/value.ts";
import type { JudgedPlan } from "../../judge/judge.ts";
import { plannedWorld } from "../../judge/replay/planned-world.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { SHARED } from "../../messages/remedies.ts";
import { realPathOf } from "./edited.ts";
import { modulesOf } from "./users.ts";

/** An environment, ready to be evaluated before and after an edit. */
export interface Scenario extends Environment {
  readonly before: Evaluation;
  evaluate(tree: ModuleTree): Evaluation;
  /** It may not exist, so only a value that depends on what makes it another counts. */
  readonly isHypothetical?: boolean;
}

function scenarioOf(environment: Environment): Scenario {
  const evaluate = (tree: ModuleTree): Evaluation => evaluationOf({ ...environment, tree });
  return { ...environment, before: evaluate(environment.tree), evaluate };
}

/** The environments of a repository, as one plan sees them. Each is loaded when an edit first affects it. */
export class Scenarios {
  /** The plan's own. */
  readonly own: Scenario;
  readonly #siblings: readonly Scenario[];
  readonly #folder: string;
  readonly #roots = new Map<string, Scenario[]>();
  readonly #byFile = new Map<string, Scenario[]>();

  constructor(
    private readonly judged: JudgedPlan,
    private readonly tree: OpenTree,
  ) {
    const { lookup, moves } = judged;
    const { source, plan } = lookup;
    this.#folder = resolve(tree.repositoryRoot, source.directory ?? ".");
    const { planned: varFiles, others } = environmentsOf(source, plan);
    const [world, fits, head] = [plannedWorld(lookup, moves), fitting(tree, plan), assignmentsOf(tree)];
    const outside = new Set([...plan.variables.keys()].filter((name) => !fits(name, varFiles)));
    const scenario = (description: Message, fromOutside: (name: string) => HclValue | undefined): Scenario => {
      const evaluate = (own: ModuleTree): Evaluation => {
        const side = own === tree ? head : assignmentsOf(own);
        const variable = (name: string): HclValue | undefined => {
          if (outside.has(name)) return fromOutside(name);
          const [old, value] = [head.valueOf(name, varFiles), side.valueOf(name, varFiles)];
          if (old === undefined || value === undefined) return world.variable(name);
          if (gapIn(old) === undefined) return value;
          return identityOf(old) === identityOf(value) ? world.variable(name) : opaque({ cause: "variable", name });
        };
        return new Evaluation(own, { ...world, variable });
      };
      return { description, tree, varFiles, evaluate, before: evaluate(tree) };
    };
    this.own = scenario(sentences(), (name) => world.variable(name));
    const hypothetical = (): Scenario => ({
      ...scenario(SHARED.variables({ names: [...outside] }), (name) =>
        unknown({ cause: "variable", name }, `var.${name}`),
      ),
      isHypothetical: true,
    });
    this.#siblings = [...others.map(scenarioOf), ...(outside.size > 0 ? [hypothetical()] : [])];
  }

  #name(path: string): string {
    return relative(this.tree.repositoryRoot, path).split(sep).join("/") || ".";
  }

  readonly #units = once(() => {
    const { repositoryRoot, isTofu } = this.tree;
    const all = repositoryOf(this.judged.lookup.source).units();
    return all
      .filter((unit) => unit !== this.#folder && unit !== this.tree.unit?.folder)
      .map((unit) => {
        const tree = openTree(unitLayout(diskFiles, { unit, folder: unit }, repositoryRoot), isTofu);
        return scenarioOf({ description: SHARED.unit({ folder: this.#name(unit) }), tree, varFiles: [] });
      });
  });

  #root(folder: string): Scenario[] {
    return cached(this.#roots, folder, () => {
      const tree = openTree(folderLayout(diskFiles, folder, this.tree.repositoryRoot), this.tree.isTofu);
      const root = { folder: this.#name(folder) };
      const withFiles = varFilesOf(tree, repositoryOf(this.judged.lookup.source)).map((path) => ({
        description: SHARED.rootWithFile({ ...root, file: this.#name(path) }),
        varFiles: [path],
      }));
      const side = assignmentsOf(tree);
      const needsFile = [...(tree.root.module?.variables.keys() ?? [])].some((name) => !side.valueOf(name, []));
      const plain = needsFile && withFiles.length > 0 ? [] : [{ description: SHARED.root(root), varFiles: [] }];
      return [...withFiles, ...plain].map((one) => scenarioOf({ ...one, tree }));
    });
  }

  /** The folders of the repository that units run, so that they are no roots of their own. */
  readonly #runByUnits = once(() => {
    const roots = [this.own, ...this.#units()].flatMap(({ tree }) => (tree.unit ? (tree.root.module ?? []) : []));
    const files = roots.flatMap((module) => [...module.files.values()]);
    return new Set(files.map(({ file }) => dirname(resolve(this.tree.repositoryRoot, file.path))));
  });

  /** The other environments that may read a file, by its real path. */
  reading(path: string, isModuleFile: boolean): Scenario[] {
    return cached(this.#byFile, path, () => {
      const repository = repositoryOf(this.judged.lookup.source);
      const isPath = (one: string): boolean => diskFiles.realPath(one) === path;
      const varFiles = once(() => repository.paths().filter((one) => /\.tfvars$/.test(one) && isPath(one)));
      const mayBeGiven = (folder: string): boolean =>
        varFiles().some((one) => dirname(one) === folder) ||
        varFilesFor(folder, repository.paths()).some((one) => varFiles().includes(one));
      const roots = isModuleFile
        ? repository.rootsUsing(path)
        : repository.roots().filter((one) => mayBeGiven(one.path));
      const others = roots.filter((one) => one.path !== this.#folder && !this.#runByUnits().has(one.path));
      const holds = ({ before }: Scenario): boolean =>
        [...modulesOf(before).values()].some((module) =>
          [...(module?.files.values() ?? [])].some(({ file }) => realPathOf(repository.root, file) === path),
        );
      const units = this.#units().filter(
        (unit) => !isModuleFile || unit.tree.unit?.source.kind === "unknown" || holds(unit),
      );
      return [...this.#siblings, ...others.flatMap((one) => this.#root(one.path)), ...units];
    });
  }
}
