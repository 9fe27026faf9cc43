import { existsSync } from "node:fs";
import { InputError } from "../../errors.ts";
import type { Settings } from "../../settings/settings.ts";
import { GITHUB } from "../../messages/github.ts";

/** The settings with the event of the workflow that this process runs in, unless they are about another repository. */
export async function withEvent<T extends Pick<Settings, "repo" | "event">>(settings: T): Promise<T> {
  const { GITHUB_EVENT_PATH: path = "", GITHUB_REPOSITORY: own = "" } = process.env;
  // A container often inherits the variable without the file, and the package would say so on standard output.
  if (settings.repo?.toLowerCase() !== own.toLowerCase() || !existsSync(path)) return settings;
  try {
    return { ...settings, event: (await import("./payload.ts")).payload };
  } catch {
    throw new InputError(GITHUB.badEvent({ path }));
  }
}
