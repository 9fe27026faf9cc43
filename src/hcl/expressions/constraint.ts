import { cached } from "../../common/collections.ts";
import type { Expr } from "../hcl.ts";
import type { Scope } from "../scope.ts";
import { convert } from "../values/convert.ts";
import { holdsKind, memberTypes, typeOf, typeText } from "../values/types.ts";
import {
  ANY,
  identityOf,
  Invalid,
  isMapping,
  isSequence,
  object,
  opaque,
  provenanceOf,
  sizeOf,
  traced,
  tuple,
  unknown,
} from "../values/value.ts";
import type { HclValue, Type } from "../values/value.ts";
import { dependingOn } from "./errors.ts";
import { evaluate } from "./evaluate.ts";

interface Constraint {
  readonly type: Type;
  /** By attribute or index. The elements of a list, a set or a map are under "". */
  readonly members: ReadonlyMap<string, Constraint>;
  /** The default of an optional attribute. */
  readonly fallback?: HclValue;
  /** Stands for all the defaults within it, and is empty if there is none. */
  readonly defaults: string;
}

function constraint(type: Type, members: readonly (readonly [string, Constraint])[] = []): Constraint {
  const defaults = members
    .filter(([, member]) => member.fallback ?? member.defaults)
    .map(
      ([name, member]) =>
        `${JSON.stringify(name)}(${member.fallback ? identityOf(tuple([member.fallback])) : ""},${member.defaults})`,
    );
  return { type, members: new Map(members), defaults: defaults.sort().join() };
}

function notAType(): never {
  throw new Invalid();
}

function readObject(entries: readonly (readonly [Expr, Expr])[], scope: Scope): Constraint {
  const optional = new Set<string>();
  const members = entries.map(([key, expr]): [string, Constraint] => {
    const name = key.kind === "literal" && typeof key.value === "string" ? key.value : notAType();
    if (expr.kind !== "call" || expr.name !== "optional") return [name, read(expr, scope)];
    optional.add(name);
    const [type, fallback] = expr.parts;
    const member = read(type ?? notAType(), scope);
    return [name, fallback ? { ...member, fallback: convert(evaluate(fallback, scope), member.type) } : member];
  });
  return constraint(
    { kind: "object", attributes: new Map(members.map(([name, { type }]) => [name, type])), optional },
    members,
  );
}

function read(expr: Expr, scope: Scope): Constraint {
  const word = expr.kind === "name" ? expr.name : expr.kind === "literal" ? expr.value : undefined;
  if (word === "string" || word === "number" || word === "bool" || word === "any") return constraint({ kind: word });
  if (word === "list" || word === "map") return constraint({ kind: word, element: ANY });
  if (expr.kind !== "call" || expr.parts.length !== 1) return notAType();
  const {
    name,
    parts: [inner = notAType()],
  } = expr;
  if (name === "list" || name === "set" || name === "map") {
    const element = read(inner, scope);
    return constraint({ kind: name, element: element.type }, [["", element]]);
  }
  if (name === "object" && inner.kind === "object") return readObject(inner.entries, scope);
  if (name !== "tuple" || inner.kind !== "tuple") return notAType();
  const elements = inner.parts.map((part) => read(part, scope));
  return constraint(
    { kind: "tuple", elements: elements.map(({ type }) => type) },
    elements.map((one, index) => [String(index), one]),
  );
}

function withDefaults(given: HclValue, own: Constraint | undefined, scope: Scope): HclValue {
  if (own === undefined) return given;
  const { type, members, fallback, defaults } = own;
  if (given.kind === "unknown" && (fallback ?? defaults))
    return unknown(given.gap, `defaults ${defaults}`, fallback ? [given, fallback] : [given]);
  const value = given.kind === "null" && fallback ? traced(fallback, given.from) : given;
  if (value !== given) scope.spend(sizeOf(value));
  if (defaults === "") return value;
  const inner = (one: HclValue, key: string): HclValue =>
    withDefaults(one, members.get("element" in type ? "" : key), scope);
  if (isSequence(value) && (value.kind === "tuple" || type.kind !== "tuple"))
    return traced(tuple(value.elements.map((one, index) => inner(one, String(index)))), value.from);
  if (!isMapping(value)) return value;
  const missing = [...members].filter(([name, member]) => member.fallback && !value.attributes.has(name));
  const all = [
    ...value.attributes,
    ...missing.map(([name]): [string, HclValue] => [name, { kind: "null", type: ANY }]),
  ];
  return traced(object(all.map(([name, one]) => [name, inner(one, name)])), value.from);
}

/** A default may refer to nothing, so a constraint is the same in every scope. */
const constraints = new WeakMap<Expr, Constraint>();

/** A value as a variable of that `type` holds it. Throws Invalid if it does not fit. */
export function applyConstraint(value: HclValue, typeExpr: Expr | undefined, scope: Scope): HclValue {
  if (typeExpr === undefined) return value;
  if (typeExpr.kind === "opaque") return traced(opaque({ cause: "syntax" }), provenanceOf(value));
  const own = cached(constraints, typeExpr, () => read(typeExpr, scope));
  if (own.type.kind === "any") return value;
  scope.spend(sizeOf(value));
  return dependingOn(
    () => provenanceOf(value),
    () => convert(withDefaults(value, own, scope), own.type),
  );
}

const nestsOptional = (type: Type, isWithin = false): boolean =>
  type.kind === "object"
    ? [...type.attributes].some(([name, one]) =>
        type.optional?.has(name) ? isWithin || nestsOptional(one, true) : nestsOptional(one, isWithin),
      )
    : memberTypes(type).some((one) => nestsOptional(one, isWithin));

/** The function `convert`. Unlike a variable, it also requires the value to fit without the defaults. */
export function convertCall(value: HclValue, typeExpr: Expr, scope: Scope): HclValue {
  const result = applyConstraint(value, typeExpr, scope);
  const type = constraints.get(typeExpr)?.type ?? ANY;
  dependingOn(
    () => provenanceOf(value),
    () => convert(value, type),
  );
  // Terraform's check then fails for some maps that do fit.
  const isUnsure =
    (nestsOptional(type) || (holdsKind(type, "object") && holdsKind(type, "any"))) && holdsKind(typeOf(value), "map");
  return isUnsure
    ? unknown({ cause: "function", name: "convert" }, `convert ${typeText(type)}`, [value, result])
    : result;
}
