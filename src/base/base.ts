import { cached, unique } from "../collections.ts";
import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { code } from "../prose.ts";
import type { Source } from "../configuration/load/module.ts";
import { foldersOf } from "../configuration/load/paths.ts";
import type { Variables } from "../terraform-cli/environment.ts";
import { Checkout } from "./checkout.ts";
import { Git } from "./git.ts";
import { loadBaseModules, type BaseModules } from "./modules.ts";
import { loadNamedFiles, type FileState } from "./named-files.ts";
import { loadSettingsFiles, type Versions } from "./settings-files.ts";
import type { BaseTree } from "./tree.ts";

/** The source of one plan as the base has it, and all else that differs there and bears on the plan. */
export interface Base extends BaseModules {
  readonly commit: string;
  /** Where the root's commands are run, from the repository's root. */
  readonly folder: string;
  /** The base has nothing in that folder. */
  readonly isNew: boolean;
  readonly settings: ReadonlyMap<string, Versions>;
  readonly named: ReadonlyMap<string, ReadonlyMap<string, FileState>>;
  /** The `.tf` files that git does not know. */
  readonly generated: ReadonlySet<string>;
}

/** What only GitHub can say. Each throws an InputError with the cause and the fix. */
export interface Remote {
  /** The base that the workflow's event implies. */
  baseOf(git: Git): Promise<string>;
  tree(ref: string): Promise<BaseTree>;
}

interface Request {
  readonly baseRef: string | undefined;
  readonly env: Variables;
  readonly token: string | undefined;
  readonly remote: Remote | undefined;
}

/** Finds the base once for each repository, and loads what each plan needs of it. Nothing is written or run. */
export class Bases {
  readonly #checkouts = new Map<string, Promise<Checkout>>();

  constructor(private readonly request: Request) {}

  async #open(root: string): Promise<Checkout> {
    const { baseRef, env, token, remote } = this.request;
    const git = new Git(root, env, token);
    const ref = baseRef ?? (await remote?.baseOf(git)) ?? "";
    const tree = git.tree(ref) ?? (await remote?.tree(ref));
    if (tree === undefined)
      throw new InputError(`git does not find ${code(ref)} in the checkout. Fetch that commit, or name another.`);
    return new Checkout(root, tree, git.tracked());
  }

  /** Throws an InputError if the base cannot be had. */
  async of(plan: Plan, source: Source, repositoryRoot: string): Promise<Base> {
    const checkout = await cached(this.#checkouts, repositoryRoot, (root) => this.#open(root));
    const root = source.modules.get("");
    const folder = checkout.realFolder(source.directory ?? ".");
    const isNew = !checkout
      .pathsIn(folder)
      .some((path) => checkout.tree.entries.has(path) && /\.(tf|tofu|hcl)\b/.test(path));
    const own = { commit: checkout.tree.commit, folder, isNew };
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
    const placed = modules.flatMap((one) =>
      foldersOf(one).map((module) => [one, { module, root: rootFolder }] as const),
    );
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
}
