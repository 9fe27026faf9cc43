import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { InputError } from "../../errors.ts";
import { decode, readFile } from "../../read/bytes.ts";
import { code } from "../../messages/prose.ts";
import { parseConfig } from "./parse.ts";
import type { ConfigFile } from "./schema.ts";

export const DEFAULT_FILES = [".github/plansift.yml", ".github/plansift.yaml"];

const MAX_BYTES = 2 ** 20;
const TOO_LARGE = "It is larger than the 1 MiB that a config file may be. Check that it is the right file.";
const CAUSES: Partial<Record<string, string>> = {
  ENOENT: "There is no such config file. Check the path, and that the repository is checked out.",
  EISDIR: "This is a folder. Name the config file in it.",
};

function defaultFile(cwd: string, root: string): string | undefined {
  const [found, rival] = DEFAULT_FILES.map((name) => join(root, name))
    .filter((path) => existsSync(path))
    .map((path) => relative(cwd, path));
  if (found === undefined || rival === undefined) return found;
  throw new InputError(`Both ${code(found)} and ${code(rival)} exist. Keep one of them.`);
}

async function readText(label: string, cwd: string): Promise<string> {
  try {
    return decode(await readFile(resolve(cwd, label), MAX_BYTES));
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${code(label)}: ${TOO_LARGE}`);
    const { code: kind = "" } = error as NodeJS.ErrnoException;
    const cause = CAUSES[kind] ?? `The config file could not be read (${kind}). Check the path and its permissions.`;
    throw new InputError(`${code(label)}: ${cause}`);
  }
}

/** The config file that is named, or else the repository's own if it has one. Throws InputError. */
export async function loadConfig(
  named: string | undefined,
  cwd: string,
  root: string,
): Promise<ConfigFile | undefined> {
  const label = named ?? defaultFile(cwd, root);
  return label === undefined ? undefined : parseConfig(await readText(label, cwd), label);
}
