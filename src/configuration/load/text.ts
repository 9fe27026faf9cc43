import { basename, dirname } from "node:path";
import { cached } from "../../common/collections.ts";
import { causeOf, Refused } from "./failure.ts";
import type { Files } from "./files.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Undefined if there is no such file. A BOM is kept, so that offsets are those of the file. */
export function readText(files: Files, path: string): string | undefined {
  const bytes = files.read(path);
  return bytes && decoder.decode(bytes);
}

/** Tells whether a file or a folder is there. It reads no file, since one of the base may have to be fetched. */
export function existsIn(files: Files): (path: string) => boolean {
  const folders = new Map<string, Set<string>>();
  const namesIn = (folder: string): Set<string> => new Set(files.list(folder).map(({ name }) => name));
  return (path) => cached(folders, dirname(path), namesIn).has(basename(path));
}

/** Any other error is an error of the file system, such as git's, and says nothing of the file. */
export function unlessRefused<T>(work: () => T): T | Refused {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refused) return error;
    throw error;
  }
}

/** Undefined if the file is not there, or cannot be read or parsed. */
export function parseIfAble<T>(files: Files, path: string, parse: (text: string) => T): T | undefined {
  const text = unlessRefused(() => readText(files, path));
  try {
    return typeof text === "string" ? parse(text) : undefined;
  } catch (error) {
    causeOf(error);
    return undefined;
  }
}
