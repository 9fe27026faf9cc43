import { join } from "node:path";
import { cached, once } from "../common/collections.ts";
import type { Files } from "../configuration/load/files.ts";
import { BaseFiles } from "./files.ts";
import { openBase, type Opened, type Request } from "./open.ts";

/** The commit that the checkout branched from. `files` and `isTracked` may be used only within `withFiles`. */
export interface Base {
  readonly commit: string;
  /** For sentences: the branch, or the short hash. */
  readonly name: string;
  /** The repository as the base has it, by the checkout's absolute paths. What git has on neither side is the disk's. */
  readonly files: Files;
  /** Whether git has this absolute path on either side. If not, both sides read it from the disk. */
  isTracked(path: string): boolean;
  /** Whether a CI job has changed a file that the pull request leaves alone. Both sides read it from the disk too. */
  isRewritten(path: string): boolean;
  /** The absolute paths of the files that git has on either side. */
  paths(): readonly string[];
  /** Runs `work`, and again after each fetch of files that it needs. Throws an InputError if git or the forge fails. */
  withFiles<T>(work: () => T): Promise<T>;
}

/** Finds the base once for each repository. Nothing is written or run. */
export class Bases {
  readonly #opened = new Map<string, Promise<Base>>();

  constructor(private readonly request: Request) {}

  /** Throws an InputError if the base cannot be had. */
  of(repositoryRoot: string): Promise<Base> {
    return cached(this.#opened, repositoryRoot, async (root) => baseOf(await openBase(root, this.request), root));
  }
}

function baseOf({ commit, name, sides, objects, isJob }: Opened, root: string): Base {
  const files = new BaseFiles(sides, objects, isJob);
  return {
    commit,
    name,
    files,
    isTracked: files.isTracked,
    isRewritten: files.isRewritten,
    paths: once(() => sides.files().map((path) => join(root, path))),
    withFiles: (work) => objects.during(work),
  };
}
