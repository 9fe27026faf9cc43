import type { Expr } from "../hcl.ts";
import type { Scope } from "../scope.ts";
import { Invalid, type Gap, type HclValue } from "../values/value.ts";

/** Well below the longest string that JavaScript can hold. */
const MAX_TEXT_LENGTH = 2 ** 27;

export interface Parameter<T> {
  /** Converts an argument. Throws Invalid if Terraform would refuse it. */
  readonly read: (value: HclValue) => T;
  readonly allowsNull?: boolean;
  /** Which unknown values the function deals with itself. Any other makes the result unknown. */
  readonly allowsUnknown?: "members" | "whole";
}

export interface Call {
  readonly name: string;
  /** The arguments before conversion. */
  readonly given: readonly HclValue[];
  readonly scope: Scope;
  readonly evaluate: (expr: Expr, scope: Scope) => HclValue;
}

export interface BuiltIn {
  readonly parameters: readonly Parameter<unknown>[];
  readonly rest?: Parameter<unknown>;
  /** The function sets its result's provenance, and pays for its own work. */
  readonly isStructural?: boolean;
  readonly run: (values: readonly unknown[], call: Call) => HclValue;
}

export type Family = Readonly<Record<string, BuiltIn>>;

type Parameters<T extends readonly unknown[]> = { readonly [K in keyof T]: Parameter<T[K]> };

export function define<T extends readonly unknown[]>(
  parameters: readonly [...Parameters<T>],
  run: (values: T, call: Call) => HclValue,
): BuiltIn {
  return { parameters, run: (values, call) => run(values as T, call) };
}

export function variadic<T extends readonly unknown[], R>(
  parameters: readonly [...Parameters<T>],
  rest: Parameter<R>,
  run: (values: [...T, ...R[]], call: Call) => HclValue,
): BuiltIn {
  return { parameters, rest, run: (values, call) => run(values as [...T, ...R[]], call) };
}

export const structural = (builtIn: BuiltIn): BuiltIn => ({ ...builtIn, isStructural: true });

/** Terraform's answer cannot be told for certain, so the call gives an unknown value. */
export class Undecided extends Error {
  /** Without a gap, the function itself is named. */
  constructor(readonly gap?: Gap) {
    super();
  }
}

export function undecided(gap?: Gap): never {
  throw new Undecided(gap);
}

export function invalid(): never {
  throw new Invalid();
}

/** Pays for a text of this length, at the rate of `sizeOf`. */
export function spendOnText(scope: Scope, length: number): void {
  scope.spend(Math.floor(length / 64));
  if (length > MAX_TEXT_LENGTH) undecided({ cause: "limit" });
}

/** For a library that refuses some input which Terraform may accept. */
export function orUndecided<T>(work: () => T): T {
  try {
    return work();
  } catch {
    return undecided();
  }
}
