import { InputError } from "../errors.ts";
import { readJsonPlan } from "./json/plan.ts";
import { parsePlanJson } from "./json/skip.ts";
import type { Plan } from "../plan/plan.ts";
import { checkReportSize, isSavedReport, startsLikeReport } from "./saved-report.ts";

/** One of the things in a file: a plan, a saved report that is not checked yet, or why one cannot be read. */
export type Item = { readonly label?: string | undefined } & (
  { readonly plan: Plan } | { readonly report: unknown } | { readonly error: InputError }
);

export function attempt(read: () => Item): Item {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return { error: error };
    throw error;
  }
}

/** Undefined unless the text is exactly one JSON document. Throws an InputError if that is no plan or report. */
export function readDocument(text: string): Item | undefined {
  const isReport = startsLikeReport(text);
  if (isReport) checkReportSize(text);
  const parsed = parsePlanJson(text);
  if (parsed === undefined) return undefined;
  if (isReport) return { report: parsed.root };
  if (!isSavedReport(parsed.root)) return { plan: readJsonPlan(parsed) };
  checkReportSize(text);
  return { report: parsed.root };
}
