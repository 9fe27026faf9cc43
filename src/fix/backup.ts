import { mkdirSync, mkdtempSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { diskFiles } from "../configuration/load/disk.ts";
import { stepsWithin } from "../common/paths.ts";
import { InputError } from "../errors.ts";
import type { Variables } from "../terraform-cli/environment.ts";
import { onDisk, writeNew } from "./disk.ts";
import { FIX_ERROR } from "../messages/fix.ts";

export const OWNER_ONLY = 0o600;

/** Saves a state where only the user can read it and no commit can take it, and gives the file's path. */
export function saveBackup(state: Buffer, workingTree: string, env: Variables): string {
  const parent = [env.XDG_STATE_HOME, env.LOCALAPPDATA, join(env.HOME ?? homedir(), ".local", "state")]
    .flatMap((base) => (base !== undefined && isAbsolute(base) ? join(base, "plansift") : []))
    .concat(tmpdir())
    .find((folder) => !stepsWithin(diskFiles.realPath(workingTree), diskFiles.realPath(folder)));
  if (parent === undefined) throw new InputError(FIX_ERROR.noBackupFolder);
  const folder = onDisk(parent, () => {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    return mkdtempSync(join(parent, `plansift-backup-${new Date().toISOString().slice(0, 10)}-`));
  });
  const file = join(folder, "backup.tfstate");
  writeNew(file, state, OWNER_ONLY);
  return file;
}
