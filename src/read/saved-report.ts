import { InputError } from "../errors.ts";
import { isObject } from "../plan/value.ts";
import { INPUT } from "../messages/input.ts";
import { sentences } from "../messages/message.ts";

/** In one saved report, and so in one log. */
export const MAX_PLANS = 2000;
const MAX_MIB = 64;
/** About what a real report of that size holds. Tiny values cost far more to check than their bytes suggest. */
const MAX_MILLIONS = 2;

/** Whether a text starts as plansift writes a report, so that a huge or damaged one is known without parsing it. */
export function startsLikeReport(text: string): boolean {
  return /^\s*\{\s*"version"\s*:\s*\d+\s*,\s*"blocked"/.test(text.slice(0, 200));
}

/** Terraform writes no `plans`, and plansift no `format_version`. */
export function isSavedReport(root: unknown): boolean {
  return isObject(root) && Object.hasOwn(root, "plans") && !Object.hasOwn(root, "format_version");
}

function hasTooManyValues(text: string): boolean {
  const opensValue = /[,[{]/g;
  let count = 0;
  while (count <= MAX_MILLIONS * 1e6 && opensValue.test(text)) count++;
  return count > MAX_MILLIONS * 1e6;
}

export function checkReportSize(text: string): void {
  if (text.length <= MAX_MIB * 2 ** 20 && !hasTooManyValues(text)) return;
  throw new InputError(INPUT.reportTooLarge({ mib: MAX_MIB, millions: MAX_MILLIONS }));
}

export function damagedReport(): InputError {
  return new InputError(sentences(INPUT.damagedReport, INPUT.makeReport));
}
