import { basename, dirname, relative, sep } from "node:path";
import { cached } from "../../common/collections.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import { isConfigFile } from "../../terraform-cli/folders.ts";
import type { Files } from "./files.ts";
import { installedIn, type Layout } from "./layout.ts";
import { parseIfAble, readText } from "./text.ts";

/** The copy of the configuration inside a binary plan, laid over the folder where the plan was made. */
export function snapshotLayout(snapshot: ReadonlyMap<string, Uint8Array>, under: Layout): Layout {
  const manifest = parseJsonDocument(new TextDecoder().decode(snapshot.get("tfconfig/modules.json")));
  const installed = installedIn(manifest, under.folder);
  const folders = new Map<string, Map<string, Uint8Array>>();
  for (const [path, bytes] of snapshot) {
    const [, key, name = ""] = /^tfconfig\/m-([^/]*)\/([^/]+)$/.exec(path) ?? [];
    const folder = key === undefined ? undefined : installed.get(key)?.folder;
    if (folder !== undefined) cached(folders, folder, () => new Map<string, Uint8Array>()).set(name, bytes);
  }
  const copyOf = (path: string): Uint8Array | undefined => folders.get(dirname(path))?.get(basename(path));
  const files: Files = {
    read: (path) => copyOf(path) ?? under.files.read(path),
    list(folder) {
      const copies = folders.get(folder);
      if (!copies) return under.files.list(folder);
      const others = under.files.list(folder).filter(({ name }) => !isConfigFile(name) && !copies.has(name));
      return [...others, ...[...copies.keys()].map((name) => ({ name, isFolder: false }))];
    },
    realPath: (path) => under.files.realPath(path),
  };
  return {
    ...under,
    files,
    isSnapshot: true,
    installed: () => installed,
    fileAt(path) {
      if (!copyOf(path)) return under.fileAt(path);
      return parseIfAble(under.files, path, String) === readText(files, path)
        ? { ...under.fileAt(path), isOutdated: false }
        : { path: relative(under.folder, path).split(sep).join("/"), inRepository: false, isOutdated: true };
    },
  };
}
