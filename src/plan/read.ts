import { readJsonPlan } from "./json-plan.ts";
import { parseJson, type ParsedJson } from "./json.ts";
import { damagedJson, noPlan } from "./not-a-plan.ts";
import type { Plan } from "./plan.ts";

/** Undefined unless the text is one JSON document. The parser's own error quotes the text, which may hold a secret. */
export function parseIfJson(text: string): ParsedJson | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Reads clean JSON. Throws an InputError for anything that is not a whole plan. */
export function readPlan(text: string): Plan {
  const parsed = parseIfJson(text);
  if (parsed) return readJsonPlan(parsed);
  throw /^\s*\{/.test(text) ? damagedJson() : noPlan(text);
}
