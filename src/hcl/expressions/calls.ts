import { callFunction } from "../functions/functions.ts";
import type { Expr } from "../hcl.ts";
import type { Scope } from "../scope.ts";
import { joinProvenance, type Provenance } from "../values/provenance.ts";
import {
  bool,
  elementsOf,
  gapIn,
  Invalid,
  isSequence,
  provenanceOf,
  traced,
  unknown,
  type HclValue,
} from "../values/value.ts";
import { convertCall } from "./constraint.ts";
import { attempt, dependingOn, provenanceOfAll } from "./errors.ts";
import { evaluate } from "./evaluate.ts";

/** What is unknown may fail in Terraform, unless it is only a part of a value that was named and so is there already. */
const mayFail = (expr: Expr, value: HclValue): boolean =>
  expr.kind === "name" || expr.kind === "member" ? value.kind === "unknown" : gapIn(value) !== undefined;

function firstValid(parts: readonly Expr[], scope: Scope): HclValue {
  const candidates: HclValue[] = [];
  const failures: (Provenance | undefined)[] = [];
  for (const part of parts) {
    const outcome = attempt(() => evaluate(part, scope));
    if (outcome instanceof Invalid) failures.push(outcome.from);
    else if (candidates.push(outcome) && !mayFail(part, outcome)) {
      if (candidates.length === 1) return traced(outcome, ...failures);
      break;
    }
  }
  const gap = candidates[0] && gapIn(candidates[0]);
  if (gap) return traced(unknown(gap, "try", candidates), ...failures);
  throw new Invalid(joinProvenance(failures));
}

function isValid(part: Expr, scope: Scope): HclValue {
  const outcome = attempt(() => evaluate(part, scope));
  if (outcome instanceof Invalid) return traced(bool(false), outcome.from);
  const gap = gapIn(outcome);
  return gap && mayFail(part, outcome) ? unknown(gap, "can", [outcome]) : traced(bool(true), provenanceOf(outcome));
}

/** The functions that take expressions, not values. */
const SPECIAL = new Map<string, (parts: readonly Expr[], scope: Scope) => HclValue | undefined>([
  ["try", firstValid],
  ["can", ([part, extra], scope) => (part && !extra ? isValid(part, scope) : undefined)],
  [
    "convert",
    ([part, type, extra], scope) =>
      part && type && !extra ? convertCall(evaluate(part, scope), type, scope) : undefined,
  ],
]);

export function evaluateCall({ name, parts, spreads }: Expr & { kind: "call" }, scope: Scope): HclValue {
  const special = SPECIAL.get(name.replace(/^core::/, ""));
  if (special && !spreads) {
    const result = special(parts, scope);
    if (result) return result;
    throw new Invalid();
  }
  const written = parts.map((part) => evaluate(part, scope));
  const spread = spreads ? written.pop() : undefined;
  if (spread?.kind === "unknown") return unknown(spread.gap, `spread ${name}`, [...written, spread]);
  if (spread && !isSequence(spread)) throw new Invalid(spread.from);
  scope.spend(spread?.elements.length ?? 0);
  const given = spread ? [...written, ...elementsOf(spread)] : written;
  const result = dependingOn(
    () => joinProvenance([spread?.from, provenanceOfAll(given)]),
    () => scope.call?.(name, given) ?? callFunction(name, given, scope, evaluate),
  );
  return traced(result, spread?.from);
}
