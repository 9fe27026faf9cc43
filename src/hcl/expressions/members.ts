import { ELEMENT, type Expr } from "../hcl.ts";
import type { Namespace, Scope } from "../scope.ts";
import { integerOf, stringOf } from "../values/convert.ts";
import { joinProvenance, type Provenance } from "../values/provenance.ts";
import { memberType, typeOf } from "../values/types.ts";
import {
  ANY,
  elementsOf,
  gapIn,
  Invalid,
  isMapping,
  isSequence,
  sequence,
  traced,
  tuple,
  unknown,
} from "../values/value.ts";
import type { HclValue, Type } from "../values/value.ts";
import { dependingOn, orUnknown } from "./errors.ts";
import { evaluate } from "./evaluate.ts";
import { anyElement } from "./loops.ts";

export const wholeOf = (found: HclValue | Namespace): HclValue => (found.kind === "namespace" ? found.whole() : found);

function tracedMember(found: HclValue | Namespace, from: Provenance | undefined): HclValue | Namespace {
  if (from === undefined) return found;
  if (found.kind !== "namespace") return traced(found, from);
  return {
    kind: "namespace",
    member: (key) =>
      tracedMember(
        dependingOn(
          () => from,
          () => found.member(key),
        ),
        from,
      ),
    whole: () => traced(found.whole(), from),
  };
}

function lookUp(of: HclValue, key: HclValue): HclValue {
  if (key.kind === "null" || !(isMapping(of) || ["tuple", "list", "unknown"].includes(of.kind))) throw new Invalid();
  if (of.kind === "unknown") return unknown(of.gap, "member", [of, key]);
  if (key.kind === "unknown") return unknown(key.gap, "member", [of, key]);
  const member = isMapping(of) ? of.attributes.get(stringOf(key)) : isSequence(of) && of.elements[integerOf(key)];
  if (!member) throw new Invalid();
  return traced(member, of.from, key.from);
}

export function memberOf(of: HclValue | Namespace, key: HclValue): HclValue | Namespace {
  if (of.kind === "namespace" && key.kind !== "unknown")
    return tracedMember(
      dependingOn(
        () => key.from,
        () => of.member(stringOf(key)),
      ),
      key.from,
    );
  const whole = wholeOf(of);
  return dependingOn(
    () => joinProvenance([whole.from, key.from]),
    () => lookUp(whole, key),
  );
}

function follow(element: HclValue, keys: readonly Expr[], scope: Scope): HclValue {
  return keys.reduce(
    (value, key) =>
      key.kind === "splat" && key.of === ELEMENT
        ? splat(value, key.keys, scope)
        : wholeOf(memberOf(value, evaluate(key, scope))),
    element,
  );
}

/** An empty list has no element to show it. */
function typeAfter(type: Type, keys: readonly Expr[]): Type {
  return keys.reduce((inner, key) => {
    if (inner.kind === "any") return ANY;
    if (key.kind === "splat" && key.of === ELEMENT) {
      if ("element" in inner && inner.kind !== "map")
        return { kind: "list", element: typeAfter(inner.element, key.keys) };
      return {
        kind: "tuple",
        elements: (inner.kind === "tuple" ? inner.elements : [inner]).map((one) => typeAfter(one, key.keys)),
      };
    }
    if (key.kind !== "literal" || (typeof key.value !== "string" && typeof key.value !== "number")) return ANY;
    const member = memberType(inner, key.value);
    if (member) return member;
    throw new Invalid();
  }, type);
}

export function splat(source: HclValue, keys: readonly Expr[], scope: Scope): HclValue {
  if (source.kind === "unknown") {
    const { value, inner } = anyElement(source, scope);
    return unknown(source.gap, "splat", [source, orUnknown(() => follow(value, keys, inner))]);
  }
  if (source.kind === "null") {
    if (["tuple", "list", "set"].includes(source.type.kind)) throw new Invalid(source.from);
    return traced(tuple([]), source.from);
  }
  const elements = isSequence(source) ? elementsOf(source) : [source];
  scope.spend(elements.length);
  const results = elements.map((element) => follow(element, keys, scope));
  if (source.kind !== "list" && source.kind !== "set") return traced(tuple(results), source.from);
  const sample = results.find((one) => !gapIn(one));
  return traced(
    sequence("list", results, sample ? typeOf(sample) : typeAfter(source.elementType ?? ANY, keys)),
    source.from,
  );
}
