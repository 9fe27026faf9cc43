import { existsSync, realpathSync, statSync } from "node:fs";
import path, { type PlatformPath } from "node:path";
import { glob } from "tinyglobby";
import { readFile } from "./bytes.ts";

/** The file system, and the way that its paths are written. */
export interface Disk {
  readonly path: PlatformPath;
  exists(path: string): boolean;
  read(path: string): Promise<Buffer>;
  /** When a file was last written. */
  modified(path: string): number;
  /** With links followed, and in the letter case that the disk keeps. */
  realPath(path: string): string;
  /** The files under a folder that a pattern matches. Both the pattern and the results have forward slashes. */
  glob(pattern: string, folder: string): Promise<string[]>;
}

/** `.terraform` holds downloaded modules, whose own test plans are not the user's. */
const NEVER_SEARCHED = ["**/.git/**", "**/.terraform/**"];

export const localDisk: Disk = {
  path,
  exists: existsSync,
  read: readFile,
  modified: (file) => statSync(file).mtimeMs,
  realPath: (file) => realpathSync.native(file),
  glob: (pattern, cwd) => glob(pattern, { cwd, dot: true, expandDirectories: false, ignore: NEVER_SEARCHED }),
};
