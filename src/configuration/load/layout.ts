import { resolve } from "node:path";
import { once } from "../../common/collections.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import { child, children, stringAt, type Maybe } from "../../plan/value.ts";
import type { Files } from "./files.ts";
import type { Unit } from "./module-tree.ts";
import { nameOf, type FileName } from "./naming.ts";
import { parseIfAble } from "./text.ts";

/** A module that `init` has recorded. */
export interface Installed {
  readonly folder: string;
  readonly isLocal: boolean;
}

/** Where the files of one root are, as Terraform sees them. */
export interface Layout {
  readonly files: Files;
  /** Where Terraform runs. */
  readonly folder: string;
  readonly repositoryRoot: string;
  /** `.terraform`, or what `TF_DATA_DIR` names, as an absolute path. */
  readonly dataFolder: string;
  readonly unit?: Unit | undefined;
  /** By the names of the calls from the root, joined with dots. */
  installed(): ReadonlyMap<string, Installed>;
  /** Every module is where `installed` has it, whatever its `source` says. */
  readonly isSnapshot?: boolean;
  /** Whether Terragrunt fetched a module's folder. */
  isDownloaded(folder: string): boolean;
  fileAt(path: string): FileName;
  /** The same root in another file system. */
  in(files: Files): Layout;
}

export const isLocalSource = (source: string): boolean => /^\.\.?([\\/]|$)/.test(source);

/** The entries of a `modules.json`. */
export function installedIn(entries: Maybe, folder: string): Map<string, Installed> {
  return new Map(
    children(entries).flatMap((entry) => {
      const [key, path, source = ""] = ["Key", "Dir", "Source"].map((name) => stringAt(entry, name));
      if (key === undefined || path === undefined) return [];
      return [[key, { folder: resolve(folder, path), isLocal: isLocalSource(source) }]];
    }),
  );
}

/** A root module in a folder, with the modules that `init` downloaded for it. */
export function folderLayout(files: Files, folder: string, repositoryRoot: string, dataFolder = ".terraform"): Layout {
  const manifest = resolve(folder, dataFolder, "modules", "modules.json");
  return {
    files,
    folder,
    repositoryRoot,
    dataFolder: resolve(folder, dataFolder),
    installed: once(() => installedIn(child(parseIfAble(files, manifest, parseJsonDocument), "Modules"), folder)),
    isDownloaded: () => false,
    fileAt: (path) => nameOf(path, repositoryRoot, folder),
    in: (other) => folderLayout(other, folder, repositoryRoot, dataFolder),
  };
}
