import { join, resolve } from "node:path";
import { cached } from "../common/collections.ts";
import type { Span } from "../hcl/hcl.ts";
import type { FileAccess } from "../hcl/scope.ts";
import { Refused } from "./load/failure.ts";
import type { ModuleTree } from "./load/module-tree.ts";
import { unlessRefused } from "./load/text.ts";
import { readFrom } from "./reads.ts";

/** A folder with more is not listed. */
const MAX_FILES = 50_000;

type Tree = Pick<ModuleTree, "files" | "mayRead" | "fileAt">;

function filesUnder(tree: Tree, top: string): string[] | "refused" {
  const [found, folders] = [[] as string[], [""]];
  for (const folder of folders) {
    for (const { name, isFolder } of tree.files.list(join(top, folder))) {
      if (name === ".git") continue;
      if (found.length + folders.length > MAX_FILES || !tree.mayRead(join(top, folder, name))) return "refused";
      if (isFolder) folders.push(`${folder}${name}/`);
      else found.push(folder + name);
    }
  }
  return found;
}

/** What the file functions may read, for an expression whose relative paths start at `folder`. */
export function fileAccess(tree: Tree, folder: string): FileAccess {
  const contents = new Map<string, ReturnType<FileAccess["read"]>>();
  const listings = new Map<string, ReturnType<FileAccess["walk"]>>();
  const spans = new Map<string, Span>();
  const allowed = <T>(path: string, work: (own: string) => T): T | "refused" => {
    const own = resolve(folder, path);
    const result = unlessRefused(() => (!path.startsWith("~") && tree.mayRead(own) ? work(own) : "refused"));
    return result instanceof Refused ? "refused" : result;
  };
  return {
    read: (path) => cached(contents, path, () => allowed(path, (own) => tree.files.read(own) ?? "missing")),
    walk: (path) => cached(listings, path, () => allowed(path, (own) => filesUnder(tree, own))),
    traced(value, path) {
      const bytes = contents.get(path);
      if (typeof bytes !== "object") return value;
      const span = cached(spans, path, () => {
        const text = new TextDecoder().decode(bytes);
        return { file: { ...tree.fileAt(resolve(folder, path)), text }, line: 1, endLine: text.split("\n").length };
      });
      return readFrom(value, { kind: "place", title: { name: span.file.path }, span });
    },
  };
}
