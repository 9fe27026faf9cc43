import { RULE } from "../../messages/rules.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import { hidesAttributes, isStandIn } from "../../plan/unshown.ts";
import {
  child,
  children,
  entries,
  equal,
  isList,
  isObject,
  keyOf,
  textOf,
  type Maybe,
  type Value,
} from "../../plan/value.ts";
import { bytesMatter } from "./json-formatting.ts";
import { defineRule } from "../rule.ts";
import type { Site } from "../site.ts";

/** One value stands for a list of it, and a repeated one adds nothing. */
function listOf(value: Value, normalize: (one: Value) => Value = (one) => one): Value[] {
  return [...new Map((isList(value) ? value : [value]).map(normalize).map((one) => [keyOf(one), one])).values()];
}

function mapObject(value: Value, change: (inner: Value, key: string) => Value): Value {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, change(inner, key)]))
    : value;
}

const accountOf = (principal: Value): Value =>
  /^arn:[\w-]+:iam::(\d{12}):root$/.exec(textOf(principal) ?? "")?.[1] ?? principal;

function normalElement(value: Value, key: string): Value {
  if (/^(Not)?Action$/.test(key)) return listOf(value, (action) => textOf(action)?.toLowerCase() ?? action);
  if (/^(Not)?Resource$/.test(key)) return listOf(value);
  if (/^(Not)?Principal$/.test(key))
    return mapObject(value, (ids, kind) => listOf(ids, kind === "AWS" ? accountOf : undefined));
  if (key !== "Condition") return value;
  return mapObject(value, (tests) => mapObject(tests, (values) => listOf(values, (one) => textOf(one) ?? one)));
}

function normalStatement(statement: Value): Value {
  const said = entries(statement).filter(
    ([key, value]) => !(key === "Sid" && value === "") && !(key === "Condition" && equal(value, {})),
  );
  return isObject(statement) ? mapObject(Object.fromEntries(said), normalElement) : statement;
}

/** Text leaves out an `Effect` or a whole statement that does not change. */
const isStatement = (one: Value): boolean =>
  child(one, "Effect") !== undefined || hidesAttributes(one) || isStandIn(textOf(one) ?? "");

const isEveryone = (a: Maybe, b: Maybe): boolean => a === "*" && equal(b, { AWS: ["*"] });

function swapsCanonicalUser({ parent }: Site): boolean {
  const kinds = [parent.before, parent.after].map((side) =>
    entries(side)
      .map(([kind]) => kind)
      .join(),
  );
  return kinds.toSorted().join(" ") === "AWS CanonicalUser";
}

export const iamPolicy = defineRule({
  id: "iam-policy",
  inLiteral: () => true,
  forSecrets: true,
  strength: () => "proven",
  open(text, place) {
    const policy = text.includes('"Statement"') && !bytesMatter(place) ? parseJsonDocument(text) : undefined;
    const given = child(policy, "Statement");
    const statements = isList(given) ? given : [given ?? null];
    if (policy === undefined || !statements.every(isStatement)) return undefined;
    return mapObject(policy, (value, key) => (key === "Statement" ? children(statements).map(normalStatement) : value));
  },
  compare(site) {
    if (site.documents.at(-1)?.format !== "iam-policy") return undefined;
    if (site.kind === "order") return "proven";
    if (isEveryone(site.before, site.after) || isEveryone(site.after, site.before)) {
      const denies = child(site.parent.after, "Effect") === "Deny";
      return denies || /assume_role|trust/.test(site.attribute) ? undefined : { strength: "likely", final: true };
    }
    return swapsCanonicalUser(site) ? { strength: "unlikely", reason: RULE.canonicalUser, final: true } : undefined;
  },
});
