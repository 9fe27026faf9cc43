import { dirname, join, resolve } from "node:path";
import { blocksNamed } from "../../hcl/hcl.ts";
import { parseHcl } from "../../hcl/parse/body.ts";
import { readIfAble } from "./file.ts";

const NAME = "terragrunt.hcl";
const CACHED = /^(.*?)[\\/]\.terragrunt-cache[\\/][^\\/]+[\\/][^\\/]+[\\/](.*)$/s;

/**
 * The folder that a unit's `source` has copied, which ends at any `//`. A function at its start, such as
 * `get_repo_root()`, gives the unit or a folder above it, so the path is what follows.
 */
function copiedFolder(unit: string): string | undefined {
  const config = readIfAble(join(unit, NAME), (text) => parseHcl({ path: NAME, inRepository: false, text }));
  const source = config && blocksNamed(config, "terraform")[0]?.attributes.get("source")?.expression;
  const end = source?.kind === "template" ? source.parts.at(-1) : source;
  if (end?.kind !== "literal" || typeof end.value !== "string") return undefined;
  return `${end === source ? "" : "."}${end.value.split("//")[0] ?? ""}`;
}

function upFrom(folder: string, root: string): string[] {
  if (!folder.startsWith(root)) return [];
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder), root)];
}

/** Terragrunt plans in a copy. The original has the same text and the same end of its path. Else this is `path`. */
export function originalOf(path: string, root: string): string {
  const [, unit, rest] = CACHED.exec(path) ?? [];
  const text = unit === undefined ? undefined : readIfAble(path, String);
  if (unit === undefined || rest === undefined || text === undefined) return path;
  const [above, copied] = [upFrom(unit, root), copiedFolder(unit)];
  const folders = [...(copied === undefined ? [] : above.map((folder) => resolve(folder, copied))), ...above];
  return folders.map((folder) => join(folder, rest)).find((one) => readIfAble(one, String) === text) ?? path;
}
