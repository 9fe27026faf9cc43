import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refused } from "./failure.ts";
import type { Files } from "./files.ts";

/** Larger files are generated, and parsing them would take longer than the plan. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024;

const isAbsent = (error: unknown): boolean => /^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "");

function ifThere<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error instanceof Refused ? error : new Refused("unreadable");
  }
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // A link in a folder above still decides where the path would be.
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export const diskFiles: Files = {
  read(path) {
    if (ifThere(() => lstatSync(path, { throwIfNoEntry: false })) === undefined) return undefined;
    const stats = ifThere(() => statSync(path));
    if (!stats?.isFile()) throw new Refused("unreadable");
    if (stats.size > MAX_FILE_BYTES) throw new Refused("too-large");
    return ifThere(() => readFileSync(path));
  },
  list: (folder) =>
    (ifThere(() => readdirSync(folder, { withFileTypes: true })) ?? []).map((entry) => ({
      name: entry.name,
      isFolder: entry.isDirectory(),
    })),
  realPath,
};
