import { groupBy } from "../../common/collections.ts";
import { literal, type ForExpr } from "../hcl.ts";
import { withNames, type Scope } from "../scope.ts";
import { stringOf } from "../values/convert.ts";
import { joinProvenance } from "../values/provenance.ts";
import {
  bool,
  elementsOf,
  entriesOf,
  gapIn,
  integer,
  Invalid,
  isMapping,
  isSequence,
  NULL,
  object,
  opaque,
  sizeOf,
  string,
  traced,
  tuple,
  unknown,
} from "../values/value.ts";
import type { HclValue, Unknown } from "../values/value.ts";
import { dependingOn, orUnknown } from "./errors.ts";
import { evaluate } from "./evaluate.ts";
import { required } from "./operators.ts";

export interface Element {
  readonly key: HclValue;
  readonly value: HclValue;
}

/** Stands for every element of an unknown collection. The depth tells two loops over one collection apart. */
export function anyElement(collection: Unknown, scope: Scope): Element & { inner: Scope } {
  const depth = (scope.depth ?? 0) + 1;
  const part = (name: string): Unknown => unknown(collection.gap, `each ${name} ${depth}`, [collection]);
  return { key: part("key"), value: part("value"), inner: { ...scope, depth } };
}

export function elementsIn(collection: HclValue, scope: Scope): Element[] {
  const { from } = collection;
  if (isMapping(collection)) {
    scope.spend(collection.attributes.size);
    return entriesOf(collection).map(([name, value]) => ({ key: traced(string(name), from), value }));
  }
  if (!isSequence(collection)) throw new Invalid(from);
  scope.spend(collection.elements.length);
  return elementsOf(collection).map((value, index) => ({
    key: collection.kind === "set" ? value : traced(integer(index), from),
    value,
  }));
}

/** What a `for` makes of one element. */
interface Row extends Element {
  readonly condition: HclValue;
}

const isLeftOut = (condition: HclValue): boolean => condition.kind === "bool" && !condition.value;
const cellsOf = ({ condition, key, value }: Row): HclValue[] => [condition, key, value];

function rowOf(expr: ForExpr, element: Element, outer: Scope): Row {
  const [first = "", second] = expr.names;
  const names =
    second === undefined
      ? new Map([[first, element.value]])
      : new Map([
          [first, element.key],
          [second, element.value],
        ]);
  const scope = withNames(outer, names);
  const condition = expr.condition ? required(evaluate(expr.condition, scope), "bool") : bool(true);
  if (isLeftOut(condition)) return { condition, key: NULL, value: NULL };
  const run = (work: () => HclValue): HclValue =>
    condition.kind === "unknown" ? orUnknown(work) : dependingOn(() => condition.from, work);
  const { key: keyExpr } = expr;
  const key = keyExpr ? run(() => required(evaluate(keyExpr, scope), "string")) : NULL;
  const value = run(() => evaluate(expr.value, scope));
  scope.spend(sizeOf(value));
  return { condition, key, value };
}

function objectOf(rows: readonly Row[], groups: boolean): HclValue {
  const entries = [...groupBy(rows, ({ key }) => stringOf(key))].map(([name, own]): [string, HclValue] => {
    const values = own.map(({ value }) => value);
    if (!groups && own.length > 1) throw new Invalid();
    return [name, groups ? tuple(values) : (values[0] ?? NULL)];
  });
  return object(entries);
}

export function evaluateFor(expr: ForExpr, scope: Scope): HclValue {
  const collection = evaluate(expr.collection, scope);
  const form = expr.key ? (expr.groups ? "groups" : "object") : "tuple";
  if (collection.kind === "unknown") {
    const element = anyElement(collection, scope);
    const row = orUnknown(() => tuple(cellsOf(rowOf(expr, element, element.inner))));
    return unknown(collection.gap, `for ${form}`, [collection, row]);
  }
  const elements = elementsIn(collection, scope);
  // Terraform tries the condition once before it has an element.
  if (elements.length === 0 && expr.condition) {
    const element = anyElement(opaque({ cause: "error" }), scope);
    rowOf({ ...expr, key: undefined, value: literal(null) }, element, element.inner);
  }
  const rows = dependingOn(
    () => collection.from,
    () => elements.map((element) => rowOf(expr, element, scope)),
  );
  const from = joinProvenance([collection.from, ...rows.flatMap(({ condition, key }) => [condition.from, key.from])]);
  const kept = rows.filter(({ condition }) => !isLeftOut(condition));
  const gap = kept.map(({ condition, key }) => gapIn(condition) ?? gapIn(key)).find(Boolean);
  if (gap) return traced(unknown(gap, `rows ${form}`, kept.flatMap(cellsOf)), from);
  if (expr.key)
    return traced(
      dependingOn(
        () => from,
        () => objectOf(kept, expr.groups),
      ),
      from,
    );
  return traced(tuple(kept.map(({ value }) => value)), from);
}
