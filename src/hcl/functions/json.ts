import { MAX_DEPTH } from "../../plan/json.ts";
import { jsonencode } from "../print.ts";
import type { Scope } from "../scope.ts";
import { convert, stringOf } from "../values/convert.ts";
import { bool, isMapping, isSequence, NULL, object, string, tuple, type HclValue } from "../values/value.ts";
import { define, invalid, undecided, type Family } from "./define.ts";
import { NUMBER_TYPE, nullable, TEXT, VALUE } from "./parameters.ts";

export function toJson(value: HclValue): string {
  if (isSequence(value)) return `[${value.elements.map(toJson).join()}]`;
  if (isMapping(value)) {
    return `{${[...value.attributes].map(([name, one]) => `${jsonencode(name)}:${toJson(one)}`).join()}}`;
  }
  return value.kind === "null" ? "null" : value.kind === "string" ? jsonencode(value.value) : stringOf(value);
}

function checkSyntax(text: string): void {
  try {
    JSON.parse(text);
  } catch (error) {
    // Terraform overlooks some text after the value, such as a closing bracket.
    if (String(error).includes("after JSON")) undecided();
    invalid();
  }
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g;

/** `JSON.parse` alone would round numbers and hide a repeated key. */
function fromJson(text: string, scope: Scope): HclValue {
  checkSyntax(text);
  const tokens = text.matchAll(TOKEN);
  const next = (): string => tokens.next().value?.[0] ?? "";
  const read = (token: string, depth: number): HclValue => {
    scope.spend(1);
    if (token.startsWith('"')) return string((JSON.parse(token) as string).toWellFormed());
    if (token === "null") return NULL;
    if (token === "true" || token === "false") return bool(token === "true");
    if (token !== "[" && token !== "{") return convert(string(token), NUMBER_TYPE);
    if (depth > MAX_DEPTH) undecided({ cause: "limit" });
    const members: HclValue[] = [];
    const names: string[] = [];
    for (let inner = next(); inner !== "]" && inner !== "}"; inner = next()) {
      if (token === "{") names.push(stringOf(read(inner, depth)));
      members.push(read(token === "{" ? next() : inner, depth + 1));
    }
    if (token === "[") return tuple(members);
    // Whether a key may be repeated depends on the types of its values, and on the release.
    if (new Set(names).size < names.length) undecided();
    return object(names.map((name, at) => [name, members[at] ?? NULL]));
  };
  return read(next(), 0);
}

export const JSON_FUNCTIONS: Family = {
  jsondecode: define([TEXT], ([text], { scope }) => fromJson(text, scope)),
  jsonencode: define([nullable(VALUE)], ([value]) => string(toJson(value))),
};
