import type { Scalar } from "../../plan/value.ts";
import { literal, type Expr } from "../hcl.ts";
import type { Namespace, Scope } from "../scope.ts";
import { stringOf, typeOf } from "../values/convert.ts";
import { writtenNumber } from "../values/numbers.ts";
import { joinProvenance } from "../values/provenance.ts";
import {
  ANY,
  bool,
  gapIn,
  identityOf,
  Invalid,
  isSequence,
  NULL,
  object,
  opaque,
  sizeOf,
  string,
  traced,
  tuple,
  unknown,
  type HclValue,
  type Type,
} from "../values/value.ts";
import { evaluateCall } from "./calls.ts";
import { attempt, provenanceOfAll } from "./errors.ts";
import { evaluateFor } from "./loops.ts";
import { memberOf, splat, wholeOf } from "./members.ts";
import { binary, conditional, logical, required, unary, type Branch } from "./operators.ts";

function constant(value: Scalar): HclValue {
  if (value === null) return NULL;
  return typeof value === "string" ? string(value) : typeof value === "boolean" ? bool(value) : writtenNumber(value);
}

function paidFor(value: HclValue, scope: Scope): HclValue {
  scope.spend(sizeOf(value));
  return value;
}

function joinText(given: readonly HclValue[], scope: Scope): HclValue {
  const parts = given.map((part) => paidFor(required(part, "string"), scope));
  // Known neighbours are joined, so that an unknown result is the same however its text was put together.
  const pieces: HclValue[] = [];
  let text = "";
  for (const part of parts) {
    if (part.kind === "string") text += part.value;
    else {
      pieces.push(string(text), part);
      text = "";
    }
  }
  const [start, part] = pieces;
  const gap = part && gapIn(part);
  if (!gap || start?.kind !== "string") return traced(string(text), provenanceOfAll(parts));
  const around = pieces.length === 2 ? { prefix: start.value, part: identityOf(part), suffix: text } : undefined;
  return traced({ ...unknown(gap, "template", [...pieces, string(text)]), around }, provenanceOfAll(parts));
}

function objectOf(entries: readonly (readonly [Expr, Expr])[], scope: Scope): HclValue {
  const pairs = entries.map(
    ([key, value]) => [required(evaluate(key, scope), "string"), evaluate(value, scope)] as const,
  );
  const gap = pairs.map(([key]) => gapIn(key)).find(Boolean);
  if (gap) return unknown(gap, "object", pairs.flat());
  const from = joinProvenance(pairs.map(([key]) => key.from));
  return traced(object(pairs.map(([key, value]) => [stringOf(key), value])), from);
}

/** Terraform still knows this much of the type of an expression that fails. */
function typeOfFailed(expr: Expr, scope: Scope): Type {
  const typeOfPart = (part: Expr): Type => branchOf(part, scope).type();
  if (expr.kind === "tuple") return { kind: "tuple", elements: expr.parts.map(typeOfPart) };
  if (expr.kind !== "object") return ANY;
  const attributes = new Map<string, Type>();
  for (const [key, value] of expr.entries) {
    const name = attempt(() => stringOf(evaluate(key, scope)));
    if (name instanceof Invalid) return ANY;
    attributes.set(name, typeOfPart(value));
  }
  return { kind: "object", attributes };
}

function branchOf(expr: Expr, scope: Scope): Branch {
  const outcome = attempt(() => evaluate(expr, scope));
  if (expr.kind === "template") return { outcome, type: () => ({ kind: "string" }) };
  return { outcome, type: () => (outcome instanceof Invalid ? typeOfFailed(expr, scope) : typeOf(outcome)) };
}

function operate(operator: string, parts: readonly Expr[], scope: Scope): HclValue {
  const [first = literal(null), second, third] = parts;
  if (operator === "&&" || operator === "||")
    return logical(
      operator,
      parts.map((part) => attempt(() => evaluate(part, scope))),
    );
  const value = evaluate(first, scope);
  if (second && third) return conditional(value, branchOf(second, scope), branchOf(third, scope), scope);
  if (second) return binary(operator, value, evaluate(second, scope), scope);
  if (operator !== "join") return unary(operator, value);
  if (value.kind === "unknown") return unknown(value.gap, "template for", [value]);
  return traced(joinText(isSequence(value) ? value.elements : [value], scope), value.from);
}

/** Leaves a namespace as it is, so that only the member that is named is worked out. */
function reach(expr: Expr, scope: Scope): HclValue | Namespace {
  scope.spend(1);
  switch (expr.kind) {
    case "literal":
      return constant(expr.value);
    case "name":
      return scope.resolve(expr.name);
    case "member":
      return memberOf(reach(expr.of, scope), evaluate(expr.key, scope));
    case "splat":
      return splat(evaluate(expr.of, scope), expr.keys, scope);
    case "template":
      return joinText(
        expr.parts.map((part) => evaluate(part, scope)),
        scope,
      );
    case "tuple":
      return paidFor(tuple(expr.parts.map((part) => evaluate(part, scope))), scope);
    case "object":
      return paidFor(objectOf(expr.entries, scope), scope);
    case "call":
      return evaluateCall(expr, scope);
    case "operation":
      return operate(expr.operator, expr.parts, scope);
    case "for":
      return evaluateFor(expr, scope);
    case "opaque":
      return opaque({ cause: "syntax" });
  }
}

/** Throws Invalid where Terraform raises an error. Whatever else cannot be worked out is an unknown value. */
export const evaluate = (expr: Expr, scope: Scope): HclValue => wholeOf(reach(expr, scope));
