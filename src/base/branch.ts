import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Variables } from "../terraform-cli/environment.ts";

/** The full name of the branch that is checked out. Undefined for a detached commit, and outside a repository. */
export function checkedOutRef(cwd: string, env: Variables): Promise<string | undefined> {
  return promisify(execFile)("git", ["symbolic-ref", "--quiet", "HEAD"], { cwd, env }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}
