import { relative, sep } from "node:path";
import { stepsWithin } from "../../common/paths.ts";
import type { SourceFile } from "../../hcl/hcl.ts";
import type { Files } from "./files.ts";

export type FileName = Omit<SourceFile, "text">;

/** How a report names a file. One outside the repository is named from `fallback`. */
export function nameOf(path: string, repositoryRoot: string, fallback: string): FileName {
  const steps = stepsWithin(repositoryRoot, path);
  return {
    path: (steps ?? relative(fallback, path).split(sep)).join("/"),
    inRepository: steps?.every((step) => step !== ".terraform" && step !== ".terragrunt-cache") ?? false,
  };
}

/** Whether a path, with its links followed, lies in one of these folders and in no `.git`. */
export function liesIn(files: Files, folders: Iterable<string>, path: string): boolean {
  const real = files.realPath(path);
  if (real.split(sep).some((step) => step.toLowerCase() === ".git")) return false;
  for (const folder of folders) if (stepsWithin(files.realPath(folder), real)) return true;
  return false;
}
