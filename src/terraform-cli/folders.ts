import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { unique } from "../common/collections.ts";

export interface Whereabouts {
  /** Undefined for standard input. */
  readonly planPath?: string | undefined;
  readonly workingDirectory?: string | undefined;
  readonly cwd: string;
}

/** A folder in which a plan may have been made. */
export interface Candidate {
  /** Where the `.tf` files are. */
  readonly folder: string;
  /** The folder of its `terragrunt.hcl`, where its commands are run. */
  readonly unit?: string;
}

/** Which state a binary plan was made from, and how often that had been written. */
export interface StateVersion {
  readonly lineage: string;
  readonly serial: number;
}

/** All that is known of where a plan was made. */
export interface Surroundings extends Whereabouts {
  readonly repositoryRoot: string;
  /** A binary plan's own copy of its source, where it was read, and by what. */
  readonly snapshot?: ReadonlyMap<string, Uint8Array> | undefined;
  readonly workspace?: string | undefined;
  readonly stateVersion?: (() => StateVersion | undefined) | undefined;
  readonly madeIn?: Candidate | undefined;
  readonly tool?: "terraform" | "tofu" | "terragrunt" | undefined;
  /** `TF_DATA_DIR` */
  readonly dataFolder?: string | undefined;
}

const MAX_CACHE_DEPTH = 8;
const SKIPPED = new Set([".git", ".terraform", ".terragrunt-cache"]);
export const isConfigFile = (name: string): boolean => /^[^.#].*\.(tf|tofu)(\.json)?$/.test(name);
export const isUnit = (folder: string): boolean => existsSync(join(folder, "terragrunt.hcl"));
export const hasConfig = (folder: string): boolean => namesIn(folder).some(isConfigFile);

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Terragrunt copies a unit's own files to where it runs, somewhere inside the module's source. */
function copiesIn(folder: string, depth: number): string[] {
  if (depth >= 2 && isUnit(folder) && hasConfig(folder)) return [folder];
  const inner = depth < MAX_CACHE_DEPTH ? namesIn(folder).filter((name) => !SKIPPED.has(name)) : [];
  return inner.flatMap((name) => copiesIn(join(folder, name), depth + 1));
}

function candidatesIn(folder: string): Candidate[] {
  const [outside = folder] = folder.split(`${sep}.terragrunt-cache${sep}`);
  if (outside !== folder) return [{ folder, unit: outside }];
  if (!isUnit(folder)) return hasConfig(folder) ? [{ folder }] : [];
  const newestFirst = (a: string, b: string): number => statSync(b).mtimeMs - statSync(a).mtimeMs;
  return [...copiesIn(join(folder, ".terragrunt-cache"), 0).sort(newestFirst), folder].map((copy) => ({
    folder: copy,
    unit: folder,
  }));
}

/**
 * The folders that may hold a plan's source, likeliest first. Plans that are gathered in one folder keep the end of
 * their path: `plans/envs/prod/plan.json` comes from `envs/prod`, below the working directory.
 */
export function findCandidates({ planPath, workingDirectory, cwd }: Whereabouts): Candidate[] {
  const base = resolve(cwd, workingDirectory ?? ".");
  const own = planPath === undefined ? cwd : dirname(planPath);
  const fromCwd = relative(cwd, own);
  const steps = (isAbsolute(fromCwd) ? own : fromCwd).split(sep).filter((step) => step !== "" && step !== "..");
  const mirrored = steps.map((_, start) => join(base, ...steps.slice(start)));
  const folders = workingDirectory === undefined ? [own, ...mirrored, cwd] : [...mirrored, base];
  return unique(folders).flatMap(candidatesIn);
}
