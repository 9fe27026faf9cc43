import type { HclValue } from "./values/value.ts";

/** An object whose members are worked out only when they are named, such as `local` or a module's outputs. */
export interface Namespace {
  readonly kind: "namespace";
  /** Throws Invalid if there is no such member. The index of an instance comes as its digits. */
  member(key: string): HclValue | Namespace;
  whole(): HclValue;
}

/** An evaluation has taken too many steps or too much memory. Nothing in the evaluator catches it. */
export class LimitReached extends Error {}

/** The files that the file functions may read. Paths are as the expression gives them. */
export interface FileAccess {
  /** The bytes, "missing" if there is no such file, or "refused" if it may not or cannot be read. */
  read(path: string): Uint8Array | "missing" | "refused";
  /** Every file under a folder, at any depth, by its path from there with forward slashes. */
  walk(folder: string): readonly string[] | "refused";
  /** Records that a value is made from the file or the folder at a path. */
  traced(value: HclValue, path: string): HclValue;
}

/** What the names in an expression stand for. */
export interface Scope {
  /** The value of a name at the start of a reference: `var`, `each`, `aws_instance`. */
  readonly resolve: (name: string) => HclValue | Namespace;
  /** Throws LimitReached once too much has been done. Large work is paid for before it is done. */
  readonly spend: (steps: number) => void;
  /** Without it, the file functions give unknown values. */
  readonly files?: FileAccess | undefined;
  /** Functions besides Terraform's, which come first. Undefined for any other name. */
  readonly call?: ((name: string, given: readonly HclValue[]) => HclValue | undefined) | undefined;
  /** How many loops over unknown collections are around the expression. A scope made from another must keep it. */
  readonly depth?: number | undefined;
}

/** A scope with more names, which hide those of the outer one. */
export function withNames(outer: Scope, names: ReadonlyMap<string, HclValue | Namespace>): Scope {
  return { ...outer, resolve: (name) => names.get(name) ?? outer.resolve(name) };
}
