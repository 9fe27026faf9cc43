import type { Scope } from "../scope.ts";
import { convert, equals } from "../values/convert.ts";
import { arithmetic, compareNumbers, numberText } from "../values/numbers.ts";
import { holdsKind, memberTypes, sameType, typeOf, typeText, unify } from "../values/types.ts";
import { bool, gapIn, Invalid, isMapping, isSequence, number, sizeOf, traced, unknown } from "../values/value.ts";
import type { HclValue, Type } from "../values/value.ts";
import { dependingOn, errorValue, provenanceOfAll } from "./errors.ts";

/** What an operand gave, where its error may not count. */
export type Outcome = HclValue | Invalid;

const COMPARISONS: Readonly<Record<string, (order: number) => boolean>> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/** A value of the type, or an unknown one. */
export function required(value: HclValue, kind: "string" | "number" | "bool"): HclValue {
  if (value.kind === kind) return value;
  if (value.kind === "null") throw new Invalid(value.from);
  return dependingOn(
    () => value.from,
    () => convert(value, { kind }),
  );
}

const valueOf = (outcome: Outcome): HclValue => (outcome instanceof Invalid ? errorValue(outcome) : outcome);

/** An identity leaves types out, so an operation that depends on them names them. */
const withTypes = (operator: string, values: readonly HclValue[]): string =>
  [operator, ...values.map((one) => typeText(typeOf(one)))].join(" ");

export function unary(operator: string, given: HclValue): HclValue {
  const value = required(given, operator === "!" ? "bool" : "number");
  if (value.kind === "bool") return traced(bool(!value.value), value.from);
  return value.kind === "unknown" ? unknown(value.gap, operator, [value]) : arithmetic("*", value, number(-1, 1));
}

function equality(a: HclValue, b: HclValue): HclValue {
  const gap = gapIn(a) ?? gapIn(b);
  if (a.kind !== b.kind && a.kind !== "unknown" && b.kind !== "unknown") return traced(bool(false), a.from, b.from);
  return gap ? unknown(gap, withTypes("==", [a, b]), [a, b]) : traced(bool(equals(a, b)), provenanceOfAll([a, b]));
}

export function binary(operator: string, left: HclValue, right: HclValue, scope: Scope): HclValue {
  if (operator === "==") return equality(left, right);
  if (operator === "!=") return unary("!", equality(left, right));
  const [a, b] = [required(left, "number"), required(right, "number")];
  const gap = gapIn(a) ?? gapIn(b);
  if (gap) return unknown(gap, operator, [a, b]);
  // All but whole numbers are worked out with hundreds of digits.
  for (const one of [a, b])
    if (one.kind === "number" && !Number.isSafeInteger(one.value)) scope.spend(20 + numberText(one.value).length);
  const holds = COMPARISONS[operator];
  if (holds) return traced(bool(holds(compareNumbers(a, b))), a.from, b.from);
  return dependingOn(
    () => provenanceOfAll([a, b]),
    () => arithmetic(operator, a, b),
  );
}

/** Either operand can settle the result, and an error in the other is then ignored. */
export function logical(operator: string, outcomes: readonly Outcome[]): HclValue {
  const settling = operator === "||";
  const operands = outcomes.map((one) => (one instanceof Invalid || one.kind === "null" ? one : required(one, "bool")));
  const values = operands.map(valueOf);
  // Terraform takes null for false while it looks for such an operand.
  const settles = values.find((one) =>
    one.kind === "bool" ? one.value === settling : one.kind === "null" && !settling,
  );
  if (settles) return traced(bool(settling), settles.from);
  const gap = operands.map((one) => (one instanceof Invalid ? undefined : gapIn(one))).find(Boolean);
  if (gap) return unknown(gap, operator, values);
  const from = provenanceOfAll(values);
  if (values.some(({ kind }) => kind !== "bool")) throw new Invalid(from);
  return traced(bool(!settling), from);
}

function unified(taken: HclValue, other: Type, scope: Scope): HclValue {
  const own = typeOf(taken);
  if (other.kind === "any" || taken.kind === "unknown" || sameType(own, other)) return taken;
  scope.spend(sizeOf(taken));
  const type = own.kind === "any" ? other : unify([own, other]);
  // Terraform may fail to convert unlike members to a collection of `any`.
  const isMixed = new Set(memberTypes(own).map(typeText)).size > 1;
  const isUnsure = type && isMixed && "element" in other && other.kind !== "set" && holdsKind(type, "any");
  if (type && !isUnsure) return convert(taken, type);
  // What is unknown, or null in a plan, has a type in Terraform that may make the two agree.
  const isAlike = isSequence(taken)
    ? ["tuple", "list", "set"].includes(other.kind)
    : isMapping(taken) && ["object", "map"].includes(other.kind);
  if (isAlike && (holdsKind(own, "any") || holdsKind(other, "any")))
    return unknown(gapIn(taken) ?? { cause: "error" }, `unify ${typeText(other)}`, [taken]);
  throw new Invalid(taken.from);
}

export interface Branch {
  readonly outcome: Outcome;
  /** A branch may have one even if it fails or is unknown. */
  readonly type: () => Type;
}

export function conditional(given: HclValue, yes: Branch, no: Branch, scope: Scope): HclValue {
  const condition = required(given, "bool");
  if (condition.kind === "unknown") {
    const branches = [valueOf(yes.outcome), valueOf(no.outcome)];
    return unknown(condition.gap, withTypes("?", branches), [condition, ...branches]);
  }
  const [{ outcome }, other] = condition.kind === "bool" && condition.value ? [yes, no] : [no, yes];
  const result = dependingOn(
    () => condition.from,
    () => {
      if (outcome instanceof Invalid) throw outcome;
      return unified(outcome, other.type(), scope);
    },
  );
  return traced(result, condition.from);
}
