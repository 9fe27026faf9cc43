import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { InputError } from "../../errors.ts";
import { decode, readFile } from "../../read/bytes.ts";
import type { ConfigFile } from "./schema.ts";
import { CONFIG } from "../../messages/settings.ts";

export const DEFAULT_FILES = [".github/plansift.yml", ".github/plansift.yaml", ".plansift.yml", ".plansift.yaml"];

const MAX_BYTES = 2 ** 20;

function defaultFile(cwd: string, root: string): string | undefined {
  const [found, other] = DEFAULT_FILES.map((name) => join(root, name))
    .filter((path) => existsSync(path))
    .map((path) => relative(cwd, path));
  if (found === undefined || other === undefined) return found;
  throw new InputError(CONFIG.twoFiles({ found, other }));
}

async function readText(label: string, cwd: string): Promise<string> {
  try {
    return decode(await readFile(resolve(cwd, label), MAX_BYTES));
  } catch (error) {
    if (error instanceof InputError) throw new InputError(CONFIG.tooLarge({ label }));
    const { code: cause = "" } = error as NodeJS.ErrnoException;
    if (cause === "ENOENT") throw new InputError(CONFIG.noFile({ label }));
    throw new InputError(cause === "EISDIR" ? CONFIG.folder({ label }) : CONFIG.unread({ label, cause }));
  }
}

/** The config file that is named, or else the repository's own if it has one. Throws InputError. */
export async function loadConfig(
  named: string | undefined,
  cwd: string,
  root: string,
): Promise<ConfigFile | undefined> {
  const label = named ?? defaultFile(cwd, root);
  if (label === undefined) return undefined;
  const { parseConfig } = await import("./parse.ts");
  return parseConfig(await readText(label, cwd), label);
}
