import { join, relative } from "node:path";
import { diskFiles } from "../../src/configuration/load/disk.ts";
import { folderWith } from "../support/process.ts";

/** A checkout, and a base in which `edits` are undone. An edit that is undefined is a file that the base lacks. */
export function checkoutWith(files, edits = {}) {
  const root = folderWith(files);
  const other = folderWith(
    Object.fromEntries(Object.entries({ ...files, ...edits }).filter(([, text]) => text !== undefined)),
  );
  const there = (path) => join(other, relative(root, path));
  const base = {
    read: (path) => diskFiles.read(there(path)),
    list: (folder) => diskFiles.list(there(folder)),
    realPath: diskFiles.realPath,
  };
  return { root, base };
}

/** The text of each file of a module, by the name that a report gives it. */
export const textsOf = ({ module }) =>
  Object.fromEntries([...(module?.files.values() ?? [])].map(({ file }) => [file.path, file.text]));
