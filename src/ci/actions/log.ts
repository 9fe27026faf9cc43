import { randomUUID } from "node:crypto";
import * as core from "@actions/core";
import { annotationsOf } from "../../render/annotations.ts";
import type { Limit } from "../../render/fit.ts";
import { plainProse } from "../../render/escape.ts";
import { clip } from "../../render/shorten.ts";
import { renderTerminal } from "../../render/terminal.ts";
import { allChanges } from "../../report/queries.ts";
import type { Report } from "../../report/schema.ts";
import { IN_OUTPUT } from "./outputs.ts";
import { RUN } from "../../messages/run.ts";
import { format } from "../../messages/message.ts";

const MAX_NAMED = 5;
/** The log's page grows slow long before it refuses more. */
const LOG_LIMIT: Limit = { max: 250_000, unit: "characters" };

/** The action's log. The runner shows a step's first ten annotations of each level, and drops the rest. */
export class JobLog {
  /** Three warnings are kept free for errors in publishing, which comes last. */
  readonly #room = { error: 10, warning: 7, notice: 10, info: Infinity };

  write(level: "info" | "warning" | "error", line: string): void {
    this.#room[level] -= 1;
    core[level](line);
  }

  /** Writes the report, and says in an annotation why the step fails. */
  report(report: Report, inPullRequest: boolean): void {
    // The runner obeys no workflow command until it sees this token again.
    const token = randomUUID();
    const text = renderTerminal(report, { ...IN_OUTPUT, colour: false, inPullRequest, limit: LOG_LIMIT });
    this.write("info", `::stop-commands::${token}\n${text.trimEnd()}\n::${token}::`);

    const blocking = allChanges(report).filter((change) => change.blocking);
    if (blocking.length === 0) return;
    const named = blocking.slice(0, MAX_NAMED).map(({ address, action }) => `${clip(address)} (${action})`);
    const data = { levels: report.failOn.join(","), changes: named.join(", "), more: blocking.length - MAX_NAMED };
    const message = data.more > 0 ? RUN.blockedByMany(data) : RUN.blocked(data);
    this.write("error", plainProse(format(message)));
  }

  /** Marks the lines that cause the findings, as many as there is room for. */
  annotate(report: Report): void {
    for (const { level, location, title, message } of annotationsOf(report)) {
      if (this.#room[level]-- > 0) core[level](message, { title, file: location.file, startLine: location.line });
    }
  }
}
