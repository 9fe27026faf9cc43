import { basename, join, resolve } from "node:path";
import { cached, once } from "../common/collections.ts";
import { attributesWithin, referencesOf } from "../hcl/hcl.ts";
import { fromPlain, toPlain } from "../hcl/values/plain.ts";
import { unknown } from "../hcl/values/value.ts";
import { mayBe, Side } from "./assignments.ts";
import type { Plan } from "../plan/plan.ts";
import type { Message } from "../messages/message.ts";
import { SHARED } from "../messages/remedies.ts";
import { Evaluation, type World } from "./evaluate.ts";
import { diskFiles } from "./load/disk.ts";
import type { ModuleTree } from "./load/module-tree.ts";
import type { Source } from "./load/module.ts";
import { varFilesFor } from "./load/var-files.ts";
import type { OpenTree } from "./load/walk.ts";
import { Repository } from "./repository.ts";

/** One way in which a root is planned. */
export interface Environment {
  /** Says that it uses the same code as the plan. */
  readonly description: Message;
  readonly tree: OpenTree;
  /** The absolute paths of the var-files that it is given. */
  readonly varFiles: readonly string[];
}

const repositories = new WeakMap<Source, Repository>();

export const repositoryOf = (source: Source): Repository =>
  cached(repositories, source, () => new Repository(source.tree?.repositoryRoot ?? ""));

/** A world in which each value stands for any value, so that what is equal in it is always equal. */
const ANY_WORLD: World = {
  workspace: unknown({ cause: "workspace" }, "terraform.workspace"),
  variable: (name) => unknown({ cause: "variable", name }, `var.${name}`),
  resource: (address) => unknown({ cause: "resource", name: address }, address),
};

/** What the repository assigns to a root's variables. */
export const assignmentsOf = (tree: ModuleTree): Side => new Side(new Evaluation(tree, ANY_WORLD));

/** An environment's values, for any workspace, any state and any variable that the repository does not set. */
export function evaluationOf(
  { tree, varFiles }: { tree: ModuleTree; varFiles: readonly string[] },
  isKnown: (variable: string) => boolean = () => true,
): Evaluation {
  const side = assignmentsOf(tree);
  return new Evaluation(tree, {
    ...ANY_WORLD,
    variable: (name) => (isKnown(name) ? side.valueOf(name, varFiles) : undefined) ?? ANY_WORLD.variable(name),
  });
}

/** Makes a test of whether the repository gives a variable its planned value, with some var-files. */
export function fitting(tree: ModuleTree, plan: Plan): (name: string, varFiles: readonly string[]) => boolean {
  const [evaluation, side] = [new Evaluation(tree, ANY_WORLD), assignmentsOf(tree)];
  return (name, varFiles) => {
    const [written, planned] = [side.valueOf(name, varFiles), plan.variables.get(name)];
    if (written === undefined || planned === undefined) return written !== undefined;
    const converted = evaluation.asVariable(name, JSON.stringify(varFiles), written);
    return mayBe(toPlain(converted), toPlain(evaluation.asVariable(name, "planned", fromPlain(planned))));
  };
}

const namesIn = (side: Side, path: string): string[] | undefined => {
  const assigned = side.files.at(path);
  return assigned === "unreadable" ? undefined : [...assigned.keys()];
};

/** The one of some var-files that has the last word on a variable. */
export const fileSetting = (side: Side, name: string, varFiles: readonly string[]): string | undefined =>
  varFiles.findLast((path) => namesIn(side, path)?.includes(name) !== false);

/** The var-files that a root may be given: those that set one of its variables, or nothing, or cannot be read. */
export function varFilesOf(tree: OpenTree, repository: Repository): string[] {
  if (tree.unit) return [];
  const side = assignmentsOf(tree);
  return varFilesFor(tree.layout.folder, repository.paths()).filter((path) => {
    const names = namesIn(side, path) ?? [];
    return names.length === 0 || names.some((name) => tree.root.module?.variables.has(name));
  });
}

/** Those that the user named, or else those that agree with the plan and that no other could stand in for. */
function plannedVarFiles(source: Source, tree: OpenTree, plan: Plan, all: readonly string[]): readonly string[] {
  if (source.varFiles) return source.varFiles;
  const [side, fits] = [assignmentsOf(tree), fitting(tree, plan)];
  const agreeing = all.flatMap((path) => {
    const names = namesIn(side, path)?.filter((name) => plan.variables.has(name));
    return names?.every((name) => fits(name, [path])) ? { path, names } : [];
  });
  const isOnlySource = (path: string, name: string): boolean =>
    !fits(name, []) && agreeing.every((other) => other.path === path || !other.names.includes(name));
  return agreeing
    .filter(
      ({ path, names }) =>
        basename(path).split(".")[0] === source.workspace || names.some((name) => isOnlySource(path, name)),
    )
    .map(({ path }) => path);
}

function hasWorkspaces({ workspace = "default", modules }: Source, folder: string): boolean {
  const blocks = [...modules.values()].flatMap(({ files }) => [...files.values()]);
  const isRead = once(() =>
    blocks
      .filter(({ file }) => file.inRepository && /\b(terraform|tofu)\.workspace\b/.test(file.text))
      .flatMap(attributesWithin)
      .some(({ expression }) => referencesOf(expression).some((one) => /^(terraform|tofu)\.workspace$/.test(one))),
  );
  return workspace !== "default" || diskFiles.list(join(folder, "terraform.tfstate.d")).length > 0 || isRead();
}

export interface Environments {
  /** The var-files that the plan was made with. */
  readonly planned: readonly string[];
  /** The other var-files and workspaces of the plan's root. */
  readonly others: readonly Environment[];
}

const known = new WeakMap<Source, Environments>();

/** The environments that share a plan's root. `evaluationOf` gives the values of each. */
export function environmentsOf(source: Source, plan: Plan): Environments {
  return cached(known, source, () => {
    const { tree, directory } = source;
    if (tree === undefined || directory === undefined) return { planned: [], others: [] };
    const folder = resolve(tree.repositoryRoot, directory);
    const all = varFilesOf({ ...tree, layout: { ...tree.layout, folder } }, repositoryOf(source));
    const planned = plannedVarFiles(source, tree, plan, all);
    const side = assignmentsOf(tree);
    const common = planned.filter((path) => basename(path).split(".")[0] !== source.workspace);
    const others = all
      .filter((path) => !planned.includes(path))
      .flatMap((path): Environment[] => {
        // It may be given on top of one of the plan's files, which then still sets what it leaves out.
        const own = namesIn(side, path) ?? [];
        const under = common.filter((one) => namesIn(side, one)?.some((name) => !own.includes(name)));
        const description = SHARED.varFile({ file: tree.fileAt(path).path });
        return [[path], ...(under.length > 0 ? [[...under, path]] : [])].map((varFiles) => ({
          description,
          tree,
          varFiles,
        }));
      });
    const needsNoFile = [...(tree.root.module?.variables.keys() ?? [])].every((name) => side.valueOf(name, []));
    if (others.length === 0 && hasWorkspaces(source, folder))
      others.push({ description: SHARED.workspace, tree, varFiles: common });
    else if (planned.length > 0 && needsNoFile) others.push({ description: SHARED.noVarFile, tree, varFiles: [] });
    return { planned, others };
  });
}
