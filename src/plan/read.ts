import { readJsonPlan } from "./json-plan.ts";
import { parseJson, type ParsedJson } from "./json.ts";
import { notJson } from "./not-a-plan.ts";
import type { Plan } from "./plan.ts";

/** Throws an InputError for anything that is not a whole plan. */
export function readPlan(text: string): Plan {
  let parsed: ParsedJson;
  try {
    parsed = parseJson(text);
  } catch {
    throw notJson(text);
  }
  return readJsonPlan(parsed);
}
