import { readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../errors.ts";
import { inPrivateFolder } from "../../terraform-cli/private-folder.ts";
import { BINARY } from "../../messages/input.ts";

/** Undefined for a gzipped file, a pipe, or a name such as /dev/stdin that means another file to another process. */
function fileHolding(bytes: Buffer, path: string): string | undefined {
  try {
    const real = realpathSync(path);
    const stats = statSync(real);
    const mayHold = stats.isFile() && stats.size === bytes.length && !real.startsWith("/dev/fd/");
    return mayHold && readFileSync(real).equals(bytes) ? real : undefined;
  } catch {
    return undefined;
  }
}

function writing<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    const { code = "unknown" } = error as NodeJS.ErrnoException;
    throw new InputError(BINARY.noCopy({ cause: code }));
  }
}

/** Gives `use` an absolute path, which no program takes for an option: the plan's own, or that of a private copy. */
export async function withPlanFile<T>(
  bytes: Buffer,
  path: string | undefined,
  use: (path: string) => Promise<T>,
): Promise<T> {
  const own = path === undefined ? undefined : fileHolding(bytes, path);
  if (own !== undefined) return use(own);
  return inPrivateFolder(writing, (folder) => {
    const copy = join(folder, "tfplan");
    writing(() => {
      writeFileSync(copy, bytes, { mode: 0o600, flag: "wx" });
    });
    return use(copy);
  });
}
