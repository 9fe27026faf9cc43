import { existsSync } from "node:fs";
import { isOwnRepository, type Environment } from "../ci.ts";
import { eventIn } from "./target.ts";

/** The settings with the event of the workflow that this process runs in, unless they are about another repository. */
export function withEvent<T extends { forge: string; repo?: string; event?: unknown }>(
  settings: T,
  env: Environment,
): T {
  const { GITHUB_EVENT_PATH: path = "" } = env;
  // A container often inherits the variable without the file.
  if (!isOwnRepository(settings, env) || !existsSync(path)) return settings;
  return { ...settings, event: eventIn(path) };
}
