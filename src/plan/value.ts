import { Decimal } from "./decimal.ts";

/** A value that Terraform will know only after the apply. */
export const UNKNOWN = Symbol("unknown");

export type Scalar = null | boolean | number | string | Decimal;
export interface ValueObject {
  readonly [key: string]: Value;
}
/** The only symbol is UNKNOWN. */
export type Value = Scalar | symbol | readonly Value[] | ValueObject;
/** Undefined stands for a key or an element that is not there. */
export type Maybe = Value | undefined;

export type Step = string | number;
export type Path = readonly Step[];

export function isList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}

export function isObject(value: unknown): value is ValueObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Decimal);
}

export function isScalar(value: Maybe): value is Scalar {
  return value !== undefined && value !== UNKNOWN && !isList(value) && !isObject(value);
}

export function child(value: Maybe, step: Step): Maybe {
  if (typeof value !== "object" || value === null) return undefined;
  if (isList(value)) return typeof step === "number" ? value[step] : undefined;
  return Object.hasOwn(value, step) && !(value instanceof Decimal) ? value[step] : undefined;
}

/** Everything beneath an unknown value is unknown. */
export function valueAt(value: Maybe, path: Path): Maybe {
  let found = value;
  for (const step of path) if (found !== UNKNOWN) found = child(found, step);
  return found;
}

export function stringAt(value: Maybe, ...path: Path): string | undefined {
  const found = valueAt(value, path);
  return typeof found === "string" ? found : undefined;
}

export function children(value: Maybe): readonly Value[] {
  if (isList(value)) return value;
  return isObject(value) ? Object.values(value) : [];
}

export function entries(value: Maybe): [Step, Value][] {
  if (isList(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

/** The attributes that either of two objects has. */
export function namesIn(a: Maybe, b: Maybe): string[] {
  const own = isObject(a) ? a : {};
  const names = Object.keys(own);
  // The two sides of a change mostly have the same names in the same order.
  const others = isObject(b)
    ? Object.keys(b).filter((name, at) => name !== names[at] && !Object.hasOwn(own, name))
    : [];
  return others.length === 0 ? names : names.concat(others);
}

/** An unknown value equals nothing, not even another one. */
export function equal(a: Maybe, b: Maybe): boolean {
  if (typeof a !== "object" || a === null) return a === b && a !== UNKNOWN;
  if (a instanceof Decimal) return b instanceof Decimal && a.text === b.text;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((element, index) => equal(element, b[index]));
  if (!isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
}

/** A text that two known values share exactly when they are equal. */
export function keyOf(value: Value): string {
  if (value === UNKNOWN) return "?";
  if (value instanceof Decimal) return value.text;
  if (isList(value)) return `[${value.map(keyOf).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${keyOf(inner)}`);
  return `{${pairs.sort().join()}}`;
}

export function isNull(value: Maybe): value is null | undefined {
  return value === null || value === undefined;
}

/** Absent, null, `""`, `[]` or `{}`. */
export function isEmpty(value: Maybe): boolean {
  return isNull(value) || value === "" || ((isList(value) || isObject(value)) && children(value).length === 0);
}

/** Empty, `0` or `false`: what the legacy provider SDK stores for an attribute that nobody set. */
export function isZero(value: Maybe): boolean {
  return value === 0 || value === false || isEmpty(value);
}

export function hasUnknown(value: Maybe): boolean {
  return value === UNKNOWN || children(value).some(hasUnknown);
}

/** The text of a string, number or boolean. */
export function textOf(value: Maybe): string | undefined {
  if (value instanceof Decimal) return value.text;
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean"
    ? String(value)
    : undefined;
}

/** Calls `visit` with everything in a value that is no list or object. */
export function eachLeaf(value: Maybe, visit: (leaf: Value, path: Path) => void, path: Path = []): void {
  if (isList(value) || isObject(value))
    for (const [step, inner] of entries(value)) eachLeaf(inner, visit, [...path, step]);
  else if (value !== undefined) visit(value, path);
}

/** The text of a scalar, or those of the scalars in a list. */
export const textsOf = (value: Maybe): string[] =>
  (isList(value) ? value : [value]).flatMap((one) => textOf(one) ?? []);
