import { join, posix } from "node:path";
import { cached, once, unique } from "../common/collections.ts";
import { stepsWithin } from "../common/paths.ts";
import type { IndexEntry } from "./git.ts";
import type { Tree } from "./tree.ts";

/** The folders that hold a path, from the innermost, without the root. */
export function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [] : [folder, ...foldersAround(folder)];
}

/** The names in each folder. The root is ".". */
function namesByFolder(tree: Tree): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>();
  for (let path of tree.keys())
    for (let isNew = true; isNew && path !== ".";) {
      const slash = path.lastIndexOf("/");
      const folder = slash < 0 ? "." : path.slice(0, slash);
      const names = cached(folders, folder, () => new Set<string>());
      isNew = names.size === 0;
      names.add(path.slice(slash + 1));
      path = folder;
    }
  return folders;
}

/** What git has at the base and in the checkout's index. Paths are from the root, unless they are called absolute. */
export class Sides {
  constructor(
    /** With its links followed. */
    readonly root: string,
    readonly base: Tree,
    readonly head: ReadonlyMap<string, IndexEntry>,
  ) {}

  readonly baseFolders = once(() => namesByFolder(this.base));
  readonly headFolders = once(() => namesByFolder(this.head));
  readonly files = once(() =>
    unique([...this.base, ...this.head].flatMap(([path, { kind }]) => (kind === "submodule" ? [] : path))),
  );

  absolute(path: string): string {
    return join(this.root, path);
  }

  /** Undefined outside the repository. */
  inside(absolute: string): string | undefined {
    const steps = stepsWithin(this.root, absolute);
    return steps && (steps.join("/") || ".");
  }

  /** Whether git has this path, or a file, link or submodule in place of a folder around it, on either side. */
  has(path: string): boolean {
    return [path, ...foldersAround(path)].some((one) => this.base.has(one) || this.head.has(one));
  }

  /** The base's submodule that this path is, or lies in. */
  submoduleOf(path: string): string | undefined {
    return [path, ...foldersAround(path)].find((one) => this.base.get(one)?.kind === "submodule");
  }

  /** The base's files of the same folder and kind. */
  beside(path: string): string[] {
    const folder = posix.dirname(path);
    return [...(this.baseFolders().get(folder) ?? [])]
      .filter((name) => posix.extname(name) === posix.extname(path))
      .map((name) => posix.join(folder, name))
      .filter((one) => this.base.get(one)?.kind === "file");
  }
}
