import type { Report } from "../report/schema.ts";
import { hidden, unicodeEscape } from "./escape.ts";

/** Parses back to the very same Report, yet is safe to print in a log: the escapes are JSON's own. */
export function renderJson(report: Report): string {
  const json = JSON.stringify(report, null, 2)
    .replace(/[^\n -~]+/g, (run) => run.replace(hidden(), unicodeEscape))
    .replace(/(?<=##(?:vso)?)\[/gi, unicodeEscape);
  return `${json}\n`;
}
