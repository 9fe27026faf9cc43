import { cached } from "../common/collections.ts";
import type { Document } from "../diff/diff.ts";
import { parseJsonDocument } from "../plan/json.ts";
import { eachLeaf, entries, isList, isObject, type Maybe, type Value } from "../plan/value.ts";

/** The rules read a document in a normal form. These give back what its author wrote. */

function mapped(value: Value, change: (one: Value) => Maybe): Value {
  const changed = change(value);
  if (changed !== undefined) return changed;
  if (isList(value)) return value.map((inner) => mapped(inner, change));
  return isObject(value) ? Object.fromEntries(entries(value).map(([key, one]) => [key, mapped(one, change)])) : value;
}

/** YAML's `yes` and `0755` are read as objects, so that they equal nothing else. */
export function unwrapped(value: Maybe): Maybe {
  const word = (one: Value): Maybe => (isObject(one) && Object.keys(one).length === 1 ? one.unquoted : undefined);
  return value === undefined ? value : mapped(value, word);
}

const originals = new WeakMap<Document, Map<string, Map<string, string>>>();

/** Each text of a policy, by the form in which it is compared. */
function originalsIn(policy: string): Map<string, string> {
  const found = new Map<string, string>();
  eachLeaf(parseJsonDocument(policy), (leaf, path) => {
    if (typeof leaf !== "string") return;
    if (path.includes("Action") || path.includes("NotAction")) found.set(leaf.toLowerCase(), leaf);
    else if (path.includes("AWS")) found.set(/::(\d{12}):root$/.exec(leaf)?.[1] ?? leaf, leaf);
  });
  return found;
}

/** `value` lies in one side of the document. */
export function asWritten(value: Maybe, document: Document | undefined, side: "before" | "after"): Maybe {
  if (document?.format === "yaml-formatting") return unwrapped(value);
  if (document?.format !== "iam-policy" || value === undefined) return value;
  const sides = cached(originals, document, () => new Map<string, Map<string, string>>());
  const written = cached(sides, side, () => originalsIn(document[side]));
  return mapped(value, (one) => (typeof one === "string" ? written.get(one) : undefined));
}
