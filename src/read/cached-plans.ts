import { groupBy } from "../common/collections.ts";
import { InputError } from "../errors.ts";
import type { Disk } from "./disk.ts";
import { expand } from "./paths.ts";
import { INPUT } from "../messages/input.ts";

const CACHE = ".terragrunt-cache";

/** Terragrunt runs in a copy of the unit, two folders down or wherever the unit's own files were put. */
function isWorkingCopy(folder: string, disk: Disk): boolean {
  const steps = folder.split(disk.path.sep);
  return steps.at(-3) === CACHE || disk.exists(disk.path.join(folder, "terragrunt.hcl"));
}

/**
 * `terragrunt plan -out=tfplan` writes inside the unit's cache. Gives the files there that a path or a glob would match
 * if they were in their unit, by the path that they would have.
 */
export async function cachedPlans(pattern: string, cwd: string, disk: Disk): Promise<Map<string, string[]>> {
  const { path } = disk;
  if (pattern.includes(CACHE)) return new Map();
  const inCaches = path.join(path.dirname(pattern), CACHE, "*", "*", "**", path.basename(pattern));
  const unitOf = (match: string): string => match.slice(0, match.indexOf(CACHE));
  const matches = (await expand(inCaches, cwd, disk)).filter((match) =>
    isWorkingCopy(path.dirname(path.resolve(cwd, match)), disk),
  );
  return groupBy(matches, (match) => path.join(unitOf(match), path.basename(match)));
}

/** The bytes of a plan that is in its unit, in the cache or in both. Throws an InputError if they may be two plans. */
export async function readOne(own: string, cached: readonly string[], cwd: string, disk: Disk): Promise<Buffer> {
  const isInUnit = disk.exists(own);
  const [first = own, ...others] = isInUnit ? [own, ...cached] : cached;
  const bytes = await disk.read(first);
  for (const other of others) {
    // An older one is only what Terragrunt copied before the unit's own was written again.
    if (isInUnit && disk.modified(other) <= disk.modified(own)) continue;
    if (bytes.equals(await disk.read(other))) continue;
    const files = [first, other].map((file) => disk.path.relative(cwd, file));
    throw new InputError(INPUT.twoInCache({ files }));
  }
  return bytes;
}
