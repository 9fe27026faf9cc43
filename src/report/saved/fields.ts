import * as z from "zod/mini";
import { InputError } from "../../errors.ts";
import { formatPath } from "../../plan/path.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { SAVED } from "../../messages/report.ts";
import { INPUT } from "../../messages/input.ts";

/** zod keeps every fault that it finds, so a long list of bad entries would fill the memory. */
const MAX_VALUES = 200_000;

/** A list whose entries are checked one by one. */
export const anyList = z.custom<unknown[]>(Array.isArray);

/** Whatever is not known to be proof is a doubt. */
export const confidence = z.catch(z.enum(["high", "low"]), "low");

export const refusal = (why: Message): InputError => new InputError(sentences(why, INPUT.makeReport));

/** Counts the entries of an object's lists, and of the lists in those. A report's parts go no deeper. */
function valuesIn(part: unknown, depth: number): number {
  if (typeof part !== "object" || part === null || depth === 0) return 1;
  const inner: unknown[] = Array.isArray(part) ? part : Object.values(part);
  return inner.reduce<number>((sum, value) => sum + valuesIn(value, depth - 1), 1);
}

/** The error names the field and never its value. `depth` is how far down the schema looks. */
export function checked<T>(schema: z.ZodMiniType<T>, raw: unknown, where: string, depth = 2): T {
  if (valuesIn(raw, depth) > MAX_VALUES)
    throw refusal(SAVED.tooManyValues({ field: where || "plans", max: MAX_VALUES }));
  const result = schema.safeParse(raw);
  if (result.success) return result.data;
  const path = formatPath((result.error.issues[0]?.path ?? []).filter((step) => typeof step !== "symbol"));
  const field = [where, path].filter((part) => part !== "").join(".");
  throw refusal(SAVED.badField({ field }));
}

/** An entry holds lists of differences, which hold lists of addresses. */
export const ENTRY_DEPTH = 4;

export function eachOf<T>(schema: z.ZodMiniType<T>, list: readonly unknown[], where: string): T[] {
  return list.map((raw, index) => checked(schema, raw, `${where}[${index}]`, ENTRY_DEPTH));
}
