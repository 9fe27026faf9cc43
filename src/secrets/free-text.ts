import { cached } from "../common/collections.ts";
import { snakeCase } from "../plan/path.ts";
import { entries, isList, isObject, stringAt, type Maybe, type Step, type Value } from "../plan/value.ts";
import { kindOfName } from "./names.ts";

/**
 * Free text is where people put credentials that have no name or form that gives them away.
 * - `text`: all that stands here is free text.
 * - `environment`: a map of variables, or a list of them or of blocks that hold them.
 * - `variable`: a block whose `value` is free text.
 */
export type TextKind = "text" | "environment" | "variable" | "setting";

const SCRIPT =
  /(^|_)(scripts?|user_?data|custom_data|cloud_?init|commands?|(run|boot)?cmd|args|arguments|argv|entry_?point|build_?spec)(_|$)|^(inline|code)$/;
const ENVIRONMENT =
  /(^|_)(envs?|environments?|variables|vars|app_settings|substitutions)$|^env(ironment)?_var(iable)?$/;
const VARIABLE_TYPE = /_(variable|env_var|env)$/;
/** These decide who may do what, so a reviewer must see them however many lines they have. */
const REVIEWED = /(^|_)(policy|policies|conditions?|expression|description|filter|rules?)(_|$)/;

const kinds = new Map<string, TextKind>();

function kindByName(name: string): TextKind {
  const words = snakeCase(name);
  if (kindOfName(name) === "about") return "setting";
  return SCRIPT.test(words) ? "text" : ENVIRONMENT.test(words) ? "environment" : "setting";
}

export const textKindOfType = (type: string): TextKind => (VARIABLE_TYPE.test(type) ? "variable" : "setting");

/** The kind of a member, given that of its parent. */
export function textKindWithin(kind: TextKind, parent: Maybe, step: Step, member: Maybe): TextKind {
  if (kind === "text") return kind;
  if (typeof step === "number") return kind !== "environment" ? kind : isObject(member) ? "variable" : "text";
  if (kind === "environment") return "text";
  if (stringAt(parent, "kind") === "Secret" && !/^(apiVersion|kind|metadata|type)$/.test(step)) return "text";
  const isVariable = kind === "variable" || stringAt(parent, "namespace")?.endsWith(":environment") === true;
  return isVariable && /value$/i.test(step) ? "text" : cached(kinds, step, kindByName);
}

/** Whether a string is free text even if it is a document. `environment = "prod"` is only a name. */
export function isFreeText(kind: TextKind, text: string): boolean {
  return kind === "text" || text.startsWith("#cloud-config") || (kind === "environment" && text.includes("="));
}

/** Whether a string that is no document is a script or a file, whatever its attribute is called. */
export function isFile(name: string, text: string): boolean {
  return text.trim().includes("\n") && !REVIEWED.test(snakeCase(name));
}

/** The value with null in place of its free text. */
export function withoutFreeText(value: Value, kind: TextKind): Value {
  if (kind === "text" || (typeof value === "string" && isFreeText(kind, value))) return null;
  const kept = (step: Step, member: Value): Value => withoutFreeText(member, textKindWithin(kind, value, step, member));
  if (isList(value)) return value.map((member, index) => kept(index, member));
  return isObject(value) ? Object.fromEntries(entries(value).map(([key, one]) => [key, kept(key, one)])) : value;
}
