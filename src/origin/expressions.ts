import { unique } from "../collections.ts";
import { partsOf, type Expr, type ForExpr } from "../hcl/hcl.ts";
import { equal, textOf, type Step } from "../plan/value.ts";
import { both, valueOf, withName, type Pair, type Scope } from "./scope.ts";
import { joined, loosely, NOTHING, unedited, unknown, type Keys, type Trail } from "./trail.ts";

/** Walks the two syntax trees of one expression together, only as far as the wanted part of its value reads them. */

/** The argument that holds the expression gives it its summary. */
const HERE: Trail = { edit: { summary: "", isExact: true } };
/** No collection has this key, so only whether its parent is there counts. */
const PRESENCE = "\0";

/** Their result has the shape of an argument. */
const KEEPS_SHAPE = /^(merge|try|coalesce|tomap|sensitive|nonsensitive)$/;
/** Their result changes with any part of an argument. */
const FAITHFUL =
  /^((json|yaml|base64|url)encode|base64gzip|format|join|concat|lower|upper|chomp|trimspace|md5|(base64)?sha\d+|to(set|list|map|string|number|bool)|(non)?sensitive|cidr(subnet|host)|templatefile|file\w*)$/;

/** The members of a list or an object that is written out. Nothing has none. */
function membersOf(expr: Expr | undefined): Map<string, Expr> | undefined {
  if (expr === undefined) return new Map();
  if (expr.kind === "tuple") return new Map(expr.parts.map((part, index) => [String(index), part]));
  if (expr.kind !== "object" || expr.entries.some(([key]) => key.kind !== "literal")) return undefined;
  return new Map(expr.entries.map(([key, value]) => [(key.kind === "literal" && textOf(key.value)) || "", value]));
}

/** All of a node but the expressions inside it. */
function shapeOf(expr: Expr): string {
  if (expr.kind === "literal") return JSON.stringify([typeof expr.value, textOf(expr.value)?.replaceAll("\r\n", "\n")]);
  const own =
    "name" in expr ? expr.name : "operator" in expr ? expr.operator : "names" in expr ? expr.names.join() : "";
  return [expr.kind, own, "spreads" in expr && expr.spreads, partsOf(expr).map(Boolean)].join();
}

function ofMembers(head: Map<string, Expr>, base: Map<string, Expr>, keys: Keys, scope: Scope): Trail {
  const [key, ...rest] = keys;
  const at = (name: string): Trail => {
    const isLone = (key ?? null) === null && head.has(name) !== base.has(name);
    const trail = joined([
      isLone ? HERE : NOTHING,
      compare({ head: head.get(name), base: base.get(name) }, rest, scope),
    ]);
    return trail.edit?.summary === "" ? { ...trail, edit: { ...trail.edit, key: trail.edit.key ?? name } } : trail;
  };
  if (key !== undefined && key !== null) return at(String(key));
  const all = joined(unique([...head.keys(), ...base.keys()]).map(at));
  return key === null ? loosely(all) : all;
}

/** A key's value, if it is the same on both sides, and what it reads. */
function stepOf(key: Pair<Expr>, scope: Scope): [Step | null, Trail] {
  const { head, base } = both((side) => {
    const expr = key[side];
    return expr?.kind === "literal" ? expr.value : valueOf(scope, side, expr);
  });
  const trail = compare(key, [], scope);
  const step = typeof head === "string" || typeof head === "number" ? head : null;
  return [step, step !== null && equal(head, base) ? unedited(trail) : loosely(trail)];
}

function ofFor(head: ForExpr, base: ForExpr, keys: Keys, scope: Scope): Trail {
  const collection = { head: head.collection, base: base.collection };
  const [keyName, valueName = ""] = head.names.length > 1 ? head.names : [undefined, ...head.names];
  const [wanted = null, ...rest] = keys;
  const step = head.key?.kind === "name" && head.key.name === keyName ? wanted : null;
  const element = withName(scope, valueName, (inner) => compare(collection, [step, ...inner], scope));
  const inner = keyName === undefined ? element : withName(element, keyName, () => NOTHING);
  const part = (name: "key" | "value" | "condition", own: Keys): Trail =>
    compare({ head: head[name], base: base[name] }, own, inner);
  const members = compare(collection, [step, PRESENCE], scope);
  return loosely(joined([part("value", head.groups ? [] : rest), part("key", []), part("condition", []), members]));
}

function ofSameShape(head: Expr, base: Expr, keys: Keys, scope: Scope): Trail {
  const [own, old] = [partsOf(head), partsOf(base)];
  const pairAt = (index: number): Pair<Expr> => ({ head: own[index], base: old[index] });
  const each = (inner: Keys, from = 0): Trail =>
    joined(own.slice(from).map((_, index) => compare(pairAt(from + index), inner, scope)));
  const name = "name" in head ? head.name : "";
  if (head.kind === "name") return scope.follow(name, keys);
  if (head.kind === "for" && base.kind === "for") return ofFor(head, base, keys, scope);
  if (head.kind === "member" || name === "lookup") {
    const [step, trail] = stepOf(pairAt(1), scope);
    return joined([compare(pairAt(0), [step, ...keys], scope), trail, loosely(each(keys, 2))]);
  }
  if (head.kind === "splat") {
    const steps = head.keys.map((_, index) => stepOf(pairAt(index + 1), scope));
    return joined([
      compare(pairAt(0), [null, ...steps.map(([step]) => step)], scope),
      ...steps.map(([, trail]) => trail),
    ]);
  }
  if (head.kind === "operation" && head.operator === "?") {
    const [condition, test] = [compare(pairAt(0), [], scope), both((side) => valueOf(scope, side, pairAt(0)[side]))];
    const isSettled = typeof test.head === "boolean" && test.head === test.base;
    return isSettled
      ? joined([compare(pairAt(test.head ? 1 : 2), keys, scope), unedited(condition)])
      : loosely(joined([condition, each(keys, 1)]));
  }
  if (head.kind === "opaque" && own.length === 0)
    return unknown("It reads an expression whose syntax plansift does not know.");
  const outside = scope.outside(head, keys) ?? NOTHING;
  const trail = joined([outside, each(KEEPS_SHAPE.test(name) ? keys : [])]);
  const isFaithful =
    head.kind === "template" || (head.kind === "operation" && head.operator === "join") || FAITHFUL.test(name);
  return (isFaithful && keys.length === 0) || name === "read_terragrunt_config" ? trail : loosely(trail);
}

export function compare({ head, base }: Pair<Expr>, keys: Keys, scope: Scope): Trail {
  if (head === undefined && base === undefined) return NOTHING;
  const [own, old] = [membersOf(head), membersOf(base)];
  if (own && old)
    return joined([keys.length === 0 && head?.kind !== base?.kind ? HERE : NOTHING, ofMembers(own, old, keys, scope)]);
  if (head && base && (head === base || shapeOf(head) === shapeOf(base)))
    return head.kind === "literal" ? NOTHING : ofSameShape(head, base, keys, scope);
  return joined([keys.length === 0 ? HERE : loosely(HERE), compare({ head, base: head }, keys, scope)]);
}
