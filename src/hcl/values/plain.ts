import { isList, isObject, UNKNOWN, type Value } from "../../plan/value.ts";
import { bool, isMapping, isSequence, NULL, number, object, opaque, string, tuple, type HclValue } from "./value.ts";

/** A value of a plan or of a document, with the types that `jsondecode` gives. */
export function fromPlain(value: Value): HclValue {
  if (value === null) return NULL;
  if (typeof value === "symbol") return opaque({ cause: "resource" });
  if (typeof value === "string") return string(value);
  if (typeof value === "boolean") return bool(value);
  if (isList(value)) return tuple(value.map(fromPlain));
  if (isObject(value)) return object(Object.entries(value).map(([name, one]) => [name, fromPlain(one)]));
  return number(value);
}

/** As a plan would hold it. */
export function toPlain(value: HclValue): Value {
  if (isSequence(value)) return value.elements.map(toPlain);
  if (isMapping(value)) return Object.fromEntries([...value.attributes].map(([name, one]) => [name, toPlain(one)]));
  return value.kind === "unknown" ? UNKNOWN : value.kind === "null" ? null : value.value;
}
