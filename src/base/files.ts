import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { byText, cached } from "../common/collections.ts";
import { diskFiles } from "../configuration/load/disk.ts";
import { Refused } from "../configuration/load/failure.ts";
import type { Files, FolderEntry } from "../configuration/load/files.ts";
import { Contents } from "./contents.ts";
import type { Objects } from "./objects.ts";
import type { Sides } from "./sides.ts";
import { isBlobOf } from "./tree.ts";
import { repeatsBase } from "./untracked.ts";

const MAX_LINKS = 40;

function linkOnDisk(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // Whoever reads the path meets the same error, and reports it.
    return undefined;
  }
}

/**
 * The base laid over the checkout. What git has on either side is as the base has it. All else is the same on both
 * sides, as the job would have made it for the base too, and comes from the disk.
 */
export class BaseFiles implements Files {
  readonly #real = new Map<string, string>();
  readonly #submodules = new Map<string, boolean>();
  readonly #repeats = new Map<string, boolean>();
  readonly #contents: Contents;

  constructor(
    private readonly sides: Sides,
    private readonly objects: Objects,
    isJob: boolean,
  ) {
    this.#contents = new Contents(sides, objects, isJob);
  }

  readonly realPath = (path: string): string => this.#follow(resolve(path), 0);

  readonly read = (given: string): Uint8Array | undefined => {
    const real = this.realPath(given);
    const path = this.sides.inside(real);
    if (path === undefined || this.#isInSameSubmodule(path)) return diskFiles.read(real);
    const entry = this.sides.base.get(path);
    if (entry?.kind === "file") return this.#contents.read(path, entry.sha);
    // As on the disk, a folder is no file, and neither is a link that leads nowhere.
    if (entry || this.sides.baseFolders().has(path)) throw new Refused("unreadable");
    const found = this.#has(path) || this.sides.headFolders().has(path) ? undefined : diskFiles.read(real);
    if (found === undefined && this.#linkAt(this.#place(given)) !== undefined) throw new Refused("unreadable");
    return found;
  };

  readonly list = (given: string): readonly FolderEntry[] => {
    const { sides } = this;
    const real = this.realPath(given);
    const folder = sides.inside(real);
    if (folder === undefined || this.#isInSameSubmodule(folder)) return diskFiles.list(real);
    const stored = sides.baseFolders().get(folder) ?? new Set<string>();
    const onDisk = sides.has(folder) ? [] : diskFiles.list(real);
    const untracked = onDisk.filter(({ name }) => {
      const path = posix.join(folder, name);
      if (stored.has(name) || this.#has(path)) return false;
      return !sides.headFolders().has(path) || this.list(join(real, name)).length > 0;
    });
    const namesOnDisk = new Set(onDisk.map(({ name }) => name));
    const tracked = [...stored].flatMap((name) => {
      const path = posix.join(folder, name);
      const isMissing = !namesOnDisk.has(name);
      if (isMissing && (sides.head.get(path)?.isSkipped || this.#contents.isRewritten(path))) return [];
      return { name, isFolder: (sides.base.get(path)?.kind ?? "submodule") === "submodule" };
    });
    return [...tracked, ...untracked].sort(byText(({ name }) => name));
  };

  /** Whether git has it on either side, under this name or where a link of either side leads. */
  readonly isTracked = (given: string): boolean =>
    [this.#place(given), this.realPath(given), diskFiles.realPath(given)].some((one) => {
      const path = this.sides.inside(one);
      return path !== undefined && this.#has(path);
    });

  readonly isRewritten = (given: string): boolean => {
    const path = this.sides.inside(this.realPath(given));
    return path !== undefined && this.#contents.isRewritten(path);
  };

  /** A file that is plainly the head's counts as if it had been added. */
  #has(path: string): boolean {
    const { sides } = this;
    const isMoved = (): boolean => {
      const names = [...(sides.baseFolders().get(posix.dirname(path)) ?? [])];
      const files = names.filter((name) => sides.base.get(posix.join(path, "..", name))?.kind === "file");
      return repeatsBase(sides.absolute(path), this, files);
    };
    return sides.has(path) || cached(this.#repeats, path, isMoved);
  }

  /** The path with the links of its folders followed. */
  #place(path: string): string {
    return join(this.realPath(dirname(path)), basename(path));
  }

  #follow(path: string, links: number): string {
    return cached(this.#real, path, () => {
      if (dirname(path) === path) return diskFiles.realPath(path);
      const folder = this.#follow(dirname(path), links);
      const own = join(folder, basename(path));
      const target = this.#linkAt(own);
      if (target === undefined) return this.sides.inside(own) === undefined ? diskFiles.realPath(own) : own;
      return links < MAX_LINKS ? this.#follow(resolve(folder, target), links + 1) : own;
    });
  }

  #linkAt(absolute: string): string | undefined {
    const { sides } = this;
    const path = sides.inside(absolute);
    if (path === undefined || sides.submoduleOf(path) !== undefined) return linkOnDisk(absolute);
    const entry = sides.base.get(path);
    if (entry?.kind !== "link")
      return sides.has(path) || sides.baseFolders().has(path) ? undefined : linkOnDisk(absolute);
    const own = linkOnDisk(absolute);
    return own !== undefined && isBlobOf(entry.sha, Buffer.from(own)) ? own : this.objects.blob(entry.sha).toString();
  }

  /** Throws Refused in a submodule that is at another commit than the base's. */
  #isInSameSubmodule(path: string): boolean {
    const submodule = this.sides.submoduleOf(path);
    if (submodule === undefined) return false;
    const isSame = cached(this.#submodules, submodule, () => {
      const commit = existsSync(join(this.sides.absolute(submodule), ".git"))
        ? this.objects.asking((git) => git.submodule(submodule).commitOf("HEAD"))
        : this.sides.head.get(submodule)?.sha;
      return commit === this.sides.base.get(submodule)?.sha;
    });
    if (!isSame) throw new Refused("unreadable");
    return true;
  }
}
