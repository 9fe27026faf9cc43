import type { Workspace } from "./read/files.ts";
import type { Report } from "./report/schema.ts";
import type { Environment } from "./settings/settings.ts";

/** What differs between the action, the CLI and the library. */
export interface Host extends Workspace {
  readonly env: Environment;
  /** The shell command that starts the CLI, where that is not `plansift`. */
  readonly cli?: string | undefined;
  /** Each line is already safe to print. */
  log(level: "info" | "warning" | "error", line: string): void;
  show(report: Report, sourceUrl: string | undefined): Promise<void>;
}
