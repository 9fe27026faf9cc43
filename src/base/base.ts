import { join } from "node:path";
import { cached, once, unique } from "../collections.ts";
import type { Plan } from "../plan/plan.ts";
import type { Files } from "../configuration/load/files.ts";
import type { Source } from "../configuration/load/module.ts";
import { foldersOf } from "../configuration/load/paths.ts";
import { Checkout } from "./checkout.ts";
import { BaseFiles } from "./files.ts";
import { loadBaseModules, type BaseModules } from "./modules.ts";
import { loadNamedFiles, type FileState } from "./named-files.ts";
import { loadSettingsFiles, type Versions } from "./settings-files.ts";
import { openBase, type Opened, type Request } from "./open.ts";

/** The commit that the checkout branched from. `files` and `isTracked` may be used only within `withFiles`. */
export interface Base extends OldFields {
  readonly commit: string;
  /** For sentences: the branch, or the short hash. */
  readonly name: string;
  /** The repository as the base has it, by the checkout's absolute paths. What git has on neither side is the disk's. */
  readonly files: Files;
  /** Whether git has this absolute path on either side. If not, both sides read it from the disk. */
  isTracked(path: string): boolean;
  /** The absolute paths of the files that git has on either side. */
  paths(): readonly string[];
  /** Runs `work`, and again after each fetch of files that it needs. Throws an InputError if git or the forge fails. */
  withFiles<T>(work: () => T): Promise<T>;
}

interface OldFields extends BaseModules {
  /** Where the root's commands are run, from the repository's root. */
  readonly folder: string;
  /** The base has nothing in that folder. */
  readonly isNew: boolean;
  readonly settings: ReadonlyMap<string, Versions>;
  readonly named: ReadonlyMap<string, ReadonlyMap<string, FileState>>;
  /** The `.tf` files that git does not know. */
  readonly generated: ReadonlySet<string>;
}

/** Finds the base once for each repository. Nothing is written or run. */
export class Bases {
  readonly #opened = new Map<string, Promise<Opened>>();

  constructor(private readonly request: Request) {}

  /** Throws an InputError if the base cannot be had. */
  async of(plan: Plan, source: Source, repositoryRoot: string): Promise<Base> {
    const opened = await cached(this.#opened, repositoryRoot, (root) => openBase(root, this.request));
    return { ...(await oldFields(opened, plan, source)), ...baseOf(opened, repositoryRoot) };
  }
}

function baseOf({ commit, name, sides, objects }: Opened, root: string): Omit<Base, keyof OldFields> {
  const files = new BaseFiles(sides, objects);
  return {
    commit,
    name,
    files,
    isTracked: files.isTracked,
    paths: once(() => sides.files().map((path) => join(root, path))),
    withFiles: (work) => objects.during(work),
  };
}

async function oldFields({ sides, objects }: Opened, plan: Plan, source: Source): Promise<OldFields> {
  const read = (shas: readonly string[]): Promise<string[]> =>
    objects.during(() => shas.map((sha) => objects.blob(sha, () => shas).toString()));
  const tracked = new Map([...sides.head].map(([path, { sha }]) => [path, sha]));
  const checkout = new Checkout(sides.root, { entries: sides.base, read }, tracked);
  const root = source.modules.get("");
  const folder = checkout.realFolder(source.directory ?? ".");
  const isNew = !checkout
    .pathsIn(folder)
    .some((path) => checkout.tree.entries.has(path) && /\.(tf|tofu|hcl)\b/.test(path));
  const own = { folder, isNew };
  if (root === undefined || source.directory === undefined)
    return {
      ...own,
      modules: new Map(),
      gaps: new Map(),
      settings: new Map(),
      named: new Map(),
      generated: new Set(),
    };
  const [rootFolder = folder] = foldersOf(root);
  const modules = [...source.modules.values()];
  const placed = modules.flatMap((one) => foldersOf(one).map((module) => [one, { module, root: rootFolder }] as const));
  const paths = unique(
    modules.flatMap(({ files }) => [...files.values()].flatMap(({ file }) => (file.inRepository ? file.path : []))),
  );
  return {
    ...own,
    ...(await loadBaseModules(checkout, plan, source)),
    settings: await loadSettingsFiles(checkout, folder, root),
    named: await loadNamedFiles(checkout, placed),
    generated: new Set(paths.filter((path) => checkout.isGenerated(path))),
  };
}
