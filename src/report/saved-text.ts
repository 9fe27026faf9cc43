import { InputError } from "../errors.ts";
import { isObject } from "../plan/value.ts";

export const MAKE_A_REPORT = "Run the job that saves it again, with the same release of plansift as this one.";

const MOST_MIB = 64;

/** Whether a text starts as plansift writes a report, so that a huge or damaged one is known without parsing it. */
export function startsLikeReport(text: string): boolean {
  return /^\s*\{\s*"version"\s*:\s*\d+\s*,\s*"blocked"/.test(text.slice(0, 200));
}

/** Terraform writes no `plans`, and plansift no `format_version`. */
export function isSavedReport(root: unknown): boolean {
  return isObject(root) && Object.hasOwn(root, "plans") && !Object.hasOwn(root, "format_version");
}

export function checkReportSize(text: string): void {
  if (text.length <= MOST_MIB * 2 ** 20) return;
  throw new InputError(`It is a saved report of more than ${MOST_MIB} MiB. Save one report for each plan.`);
}

export function damagedReport(): InputError {
  return new InputError(`It is a saved report whose JSON is cut off or damaged. ${MAKE_A_REPORT}`);
}
