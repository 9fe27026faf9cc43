import { join, posix } from "node:path";
import { unique } from "../collections.ts";
import { attributesWithin, blocksNamed, expressionsWithin, type Block } from "../hcl/hcl.ts";
import { causeOf } from "../configuration/load/failure.ts";
import { LOCK_FILE } from "../configuration/load/lock-file.ts";
import { parseFile, type SourceModule } from "../configuration/load/module.ts";
import { isVariablesFile } from "../configuration/load/paths.ts";
import { UNIT_FILE, unitPaths } from "../configuration/load/unit-files.ts";
import { isConfigFile, namesIn } from "../terraform-cli/folders.ts";
import type { Checkout } from "./checkout.ts";

/** A file of variables, a lock file or one of Terragrunt's, on both sides. A side is undefined where it is not there. */
export interface Versions {
  readonly head: Block | undefined;
  readonly base: Block | undefined;
  /** It is not in git, or a side could not be parsed. */
  readonly isUnclear: boolean;
}

function parsed(path: string, text: string | undefined): Block | undefined {
  try {
    return text === undefined ? undefined : parseFile({ path, inRepository: true, text });
  } catch (error) {
    causeOf(error);
    return undefined;
  }
}

/** Those in the root's folder, and any that belongs to no other root and sets some of this one's variables. */
function variablesFiles(checkout: Checkout, folder: string, root: SourceModule): string[] {
  const own = [
    ...checkout.pathsIn(folder),
    ...namesIn(join(checkout.root, folder)).map((name) => posix.join(folder, name)),
  ];
  const isLoose = (path: string): boolean =>
    !checkout.pathsIn(posix.dirname(path)).some((one) => isConfigFile(posix.basename(one)));
  const fits = (path: string): boolean =>
    [...(parsed(path, checkout.head(path))?.attributes.keys() ?? [])].some((name) => root.variables.has(name));
  return [
    ...own.filter(isVariablesFile),
    ...checkout.paths().filter((path) => isVariablesFile(path) && isLoose(path) && fits(path)),
  ];
}

function filesReadBy(file: Block | undefined, unit: string): string[][] {
  if (file === undefined) return [];
  const calls = attributesWithin(file).flatMap(({ expression }) => [...expressionsWithin(expression)]);
  return [
    ...blocksNamed(file, "include").map(({ attributes }) => attributes.get("path")?.expression),
    ...calls.map((expr) =>
      expr.kind === "call" && expr.name === "read_terragrunt_config" ? expr.parts[0] : undefined,
    ),
  ].map((expr) => unitPaths(expr, unit));
}

/** By their paths from the repository's root. `folder` is where the root's commands are run. */
export async function loadSettingsFiles(
  checkout: Checkout,
  folder: string,
  root: SourceModule,
): Promise<Map<string, Versions>> {
  const files = new Map<string, Versions>();
  let wanted = [LOCK_FILE, UNIT_FILE]
    .map((name) => posix.join(folder, name))
    .concat(variablesFiles(checkout, folder, root));
  while (wanted.length > 0) {
    const read = await checkout.texts(unique(wanted));
    for (const { path, head, base } of read.filter((one) => (one.head ?? one.base) !== undefined)) {
      const own = parsed(path, head);
      const old = base === head ? own : parsed(path, base);
      const isUnparsed = (head !== undefined && !own) || (base !== undefined && !old);
      files.set(path, { head: own, base: old, isUnclear: isUnparsed || checkout.isGenerated(path) });
    }
    wanted = read
      .flatMap(({ path }) => filesReadBy(files.get(path)?.head, folder))
      .flatMap((paths) => paths.find((path) => !path.startsWith("../") && checkout.head(path) !== undefined) ?? [])
      .filter((path) => !files.has(path));
  }
  return files;
}
