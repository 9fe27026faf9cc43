import { causeOf, Refused } from "./failure.ts";
import type { Files } from "./files.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Undefined if there is no such file. A BOM is kept, so that offsets are those of the file. */
export function readText(files: Files, path: string): string | undefined {
  const bytes = files.read(path);
  return bytes && decoder.decode(bytes);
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
