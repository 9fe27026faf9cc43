import { InputError } from "../../errors.ts";
import { ParseError } from "../../hcl/parse/scanner.ts";

/** Why a module, or one of its files, was not loaded. */
export interface Failure {
  /** A `missing` module has no files, and those of a `stale` one are not the ones that were planned. */
  readonly cause: "missing" | "stale" | "unreadable" | "too-large" | "unparsed";
  /** Its path, as in a location. Undefined where no one file is the cause. */
  readonly file?: string;
}

/** A file that is no source file, by its kind or its size. */
export class Refused extends Error {
  constructor(readonly why: "unreadable" | "too-large") {
    super(why);
  }
}

/** Throws again what is no error of the files. */
export function causeOf(error: unknown): Failure["cause"] {
  if (error instanceof Refused) return error.why;
  // JSON that nests too deeply is an InputError.
  if (error instanceof ParseError || error instanceof InputError) return "unparsed";
  throw error;
}
