import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { findCandidates, type Candidate, type Whereabouts } from "../../terraform-cli/folders.ts";

const MAX_FOLDERS = 5000;

function holds(folder: string, files: ReadonlyMap<string, Uint8Array>): boolean {
  const isThere = ([name, bytes]: [string, Uint8Array]): boolean => {
    const path = join(folder, basename(name));
    return statSync(path).size === bytes.length && readFileSync(path).equals(bytes);
  };
  try {
    return files.size > 0 && [...files].every(isThere);
  } catch {
    return false;
  }
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && entry.name !== "node_modules")
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

/** Of two that fit, neither is taken: the remedies would send their reader to the state of the wrong one. */
function onlyFitBelow(top: string, fits: (folder: string) => boolean): Candidate | undefined {
  const folders = [top];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS) return undefined;
    for (const inner of subfolders(folder)) folders.push(inner);
  }
  const [found, other] = folders.flatMap((cwd) => findCandidates({ cwd }).find(({ folder }) => fits(folder)) ?? []);
  return other ? undefined : found;
}

/**
 * The folder in which a binary plan was made, where its providers are. `rootFiles` is the plan's copy of that folder's
 * files, by which a plan that was saved elsewhere is traced.
 */
export function folderOfPlan(
  rootFiles: ReadonlyMap<string, Uint8Array>,
  whereabouts: Whereabouts,
  dataFolder = ".terraform",
): Candidate | undefined {
  const candidates = findCandidates(whereabouts);
  const isInitialised = (folder: string): boolean => existsSync(resolve(folder, dataFolder));
  const isSame = (folder: string): boolean => holds(folder, rootFiles);
  const fits = (folder: string): boolean => isInitialised(folder) && isSame(folder);
  const first = (test: (folder: string) => boolean): Candidate | undefined =>
    candidates.find(({ folder }) => test(folder));
  const maySearch = whereabouts.workingDirectory === undefined && rootFiles.size > 0;
  return (
    first(fits) ??
    first(isSame) ??
    (maySearch ? onlyFitBelow(whereabouts.cwd, fits) : undefined) ??
    first(isInitialised) ??
    candidates[0]
  );
}
