import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { InputError } from "../errors.ts";
import { FIX_ERROR } from "../messages/fix.ts";
import { inPrivateFolder } from "../terraform-cli/private-folder.ts";

/** Turns a failure of the file system into an error that names the file. */
export function onDisk<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code: cause, syscall } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const message = cause === "ENOSPC" || cause === "EDQUOT" ? FIX_ERROR.diskFull : FIX_ERROR.unwritable;
    throw new InputError(message({ file: path, cause: String(cause) }));
  }
}

/** A new file, written whole or not at all. */
export function writeNew(path: string, content: string | Buffer, mode: number): void {
  onDisk(path, () => {
    try {
      writeFileSync(path, content, { mode, flag: "wx", flush: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") rmSync(path, { force: true });
      throw error;
    }
  });
}

export function withPrivateFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  return inPrivateFolder((make) => onDisk(tmpdir(), make), work);
}
