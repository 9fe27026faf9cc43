import { posix } from "node:path";
import { unique } from "../../collections.ts";
import { referencesOf, type Expr } from "../../hcl/hcl.ts";
import { textOf } from "../../plan/value.ts";
import type { SourceModule } from "./module.ts";

/** The files that an expression names. */

/** Where `path.module` and `path.root` are, from the repository's root. */
export interface Folders {
  readonly module: string;
  readonly root: string;
}

export const isVariablesFile = (path: string): boolean => /\.tfvars(\.json)?$/.test(path);

export const READS_FILE = /^(file|fileset|fileexists|templatefile|filebase64\w*|filemd5|filesha\d+)$/;

const folderIn = (expr: Expr | undefined): string | undefined =>
  expr?.kind === "member" ? /^path\.(module|root|cwd)$/.exec(referencesOf(expr).join())?.[1] : undefined;

/** `"${path.module}/src"`, which a provider will read. */
export const isPath = (expr: Expr): boolean => expr.kind === "template" && folderIn(expr.parts[1]) !== undefined;

/** The path from the repository's root, with `*` for each part that `valueOf` does not give. */
export function pathPattern(
  expr: Expr,
  folders: Folders,
  valueOf: (part: Expr) => string | undefined = () => undefined,
): string {
  const texts = (expr.kind === "template" ? expr.parts : [expr]).map((part) => {
    const folder = folderIn(part);
    if (folder !== undefined)
      return folder === "module" ? posix.relative(`/${folders.root}`, `/${folders.module}`) || "." : ".";
    return (part.kind === "literal" ? textOf(part.value) : valueOf(part)) ?? "*";
  });
  const path = texts.join("");
  return /^[*/~]/.test(path) ? "*" : posix.join(folders.root, path).replace(/\/$/, "");
}

/** The folders of the repository that hold a module's files. Terragrunt joins two. */
export function foldersOf(module: SourceModule | undefined): string[] {
  const files = [...(module?.files.values() ?? [])].map(({ file }) => file);
  return unique(files.flatMap(({ path, inRepository }) => (inRepository ? posix.dirname(path) : [])));
}
