import { readJsonPlan } from "./json-plan.ts";
import { parseJson, type ParsedJson } from "./json.ts";
import { notJson } from "./not-a-plan.ts";
import type { Plan } from "./plan.ts";

/** Throws the error that `damaged` makes, since the parser's own quotes the text. */
export function parseInput(text: string, damaged: (text: string) => Error = notJson): ParsedJson {
  try {
    return parseJson(text);
  } catch {
    throw damaged(text);
  }
}

/** Throws an InputError for anything that is not a whole plan. */
export function readPlan(text: string): Plan {
  return readJsonPlan(parseInput(text));
}
