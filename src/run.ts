import { analysePlans, logLine, type Reader } from "./collect.ts";
import { loadConfig } from "./config/file.ts";
import type { Settings } from "./config/settings.ts";
import { teamFacts } from "./config/team.ts";
import { describeFailure } from "./failure.ts";
import { exitCode, gate } from "./gate/gate.ts";
import { publish } from "./github/publish.ts";
import { repositoryRoot } from "./input/files.ts";
import { renderMarkdown } from "./render/markdown.ts";
import type { Report } from "./report/schema.ts";

/** What differs between the action and the CLI. */
export interface Host extends Reader {
  show(report: Report): Promise<void>;
}

export interface Outcome {
  readonly exitCode: 0 | 1 | 2;
  readonly commentUrl?: string;
}

/** Reads, judges and publishes. Whatever goes wrong is logged and ends in exit code 2. */
export async function run(settings: Settings, host: Host): Promise<Outcome> {
  try {
    const config = await loadConfig(settings.configFile, host.cwd, repositoryRoot(host.cwd) ?? host.cwd);
    const plans = await analysePlans(settings, config && teamFacts(config), host);
    const today = new Date().toISOString().slice(0, "YYYY-MM-DD".length);
    const report = gate(plans, settings.failOn, { entries: config?.allow ?? [], today });
    await host.show(report);
    if (settings.comment === "never") return { exitCode: exitCode(report) };

    const { url, warning, note } = await publish(report, renderMarkdown(report), settings);
    if (warning !== undefined) host.log("warning", logLine(warning));
    if (note !== undefined) host.log("info", logLine(note));
    return { exitCode: exitCode(report), commentUrl: url };
  } catch (error) {
    host.log("error", failureLine(error));
    return { exitCode: 2 };
  }
}

export function failureLine(error: unknown): string {
  return logLine(describeFailure(error));
}
