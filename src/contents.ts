import { readJsonPlan } from "./plan/json-plan.ts";
import type { Plan } from "./plan/plan.ts";
import { parseInput } from "./plan/read.ts";
import { checkReportSize, damagedReport, isSavedReport, startsLikeReport } from "./report/saved-text.ts";

export type Content = { readonly plan: Plan } | { readonly report: unknown };

/** One of the plans or saved reports in a file. */
export interface Item {
  readonly label?: string | undefined;
  /** Throws an InputError unless it is whole. */
  read(): Content;
}

function readDocument(text: string): Content {
  const isReport = startsLikeReport(text);
  if (isReport) checkReportSize(text);
  const parsed = parseInput(text, isReport ? damagedReport : undefined);
  if (isReport) return { report: parsed.root };
  if (!isSavedReport(parsed.root)) return { plan: readJsonPlan(parsed) };
  checkReportSize(text);
  return { report: parsed.root };
}

export async function contentsOf(text: string): Promise<Item[]> {
  const [part] = /^\s*\{\s*"[^@]/.test(text) ? [] : (await import("./plan/log/log.ts")).readLog(text);
  const content = part ? { plan: part.read() } : readDocument(text);
  return [{ read: () => content }];
}
