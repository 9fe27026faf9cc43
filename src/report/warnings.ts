import { groupBy, unique } from "../common/collections.ts";
import type { Warning } from "../plan/plan.ts";
import { shownLines } from "./hidden-lines.ts";
import { HIDDEN, type Redactor } from "./redactor.ts";
import type { WarningReport } from "./schema.ts";

const MAX_LENGTH = 1000;
/** The report has these already, as a failed check and as a note. */
const REPORTED = ["Check block assertion failed", "Resource targeting is in effect"];
const ATTRIBUTE = /^["'](?:[a-z]{1,12}|[a-z][a-z\d]*(?:[_.][a-z\d]+)+)["']$/;

/** Text and streams do not show their secrets, so a quoted value may be one. */
function redacted(redact: Redactor, text: string): string {
  const shown = (shownLines(redact.display, text)?.join("\n") ?? HIDDEN).replace(
    /"(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'(?!\w)/g,
    (quoted) => (ATTRIBUTE.test(quoted) ? quoted : redact.value(quoted)),
  );
  return shown.length > MAX_LENGTH ? `${shown.slice(0, MAX_LENGTH).toWellFormed()}…` : shown;
}

export function reportWarnings(redact: Redactor, warnings: readonly Warning[]): WarningReport[] {
  const others = warnings.filter(({ summary }) => !REPORTED.includes(summary));
  return [...groupBy(others, ({ summary }) => redacted(redact, summary))].map(([summary, group]) => ({
    summary,
    // The detail of a failed condition is its author's message, which may hold any value.
    ...(group[0]?.detail && !summary.endsWith("condition failed") && { detail: redacted(redact, group[0].detail) }),
    addresses: unique(group.flatMap(({ address }) => (address === undefined ? [] : redact.address(address)))),
    count: group.reduce((sum, { count }) => sum + count, 0),
  }));
}
