import { contentsOf, type Item } from "./contents.ts";
import { InputError } from "./errors.ts";
import { decode, unpacked } from "./input/bytes.ts";
import type { PlanFile } from "./input/files.ts";

export interface Opened {
  readonly items: readonly Item[];
  readonly binaryPlan: Uint8Array | undefined;
}

/** Turns a binary plan into what `show` prints for it. */
export type Show = (binaryPlan: Buffer) => Promise<Buffer>;

/** A zip, or 0.11's magic word and the version of its format. A log may start with that word too. */
function isBinaryPlan(bytes: Buffer): boolean {
  const start = bytes.toString("latin1", 0, 7);
  return start.startsWith("PK\x03\x04") || (start.startsWith("tfplan") && start.charCodeAt(6) < 9);
}

export function cannotShow(): never {
  throw new InputError("It is a binary plan. Run `terraform show -json tfplan > plan.json`.");
}

/** A function of its own, so that the bytes are let go before the text is parsed. */
async function textOf(file: PlanFile, show: Show): Promise<{ text: string; binaryPlan?: Buffer }> {
  const bytes = await unpacked(await file.read());
  return isBinaryPlan(bytes) ? { text: decode(await show(bytes)), binaryPlan: bytes } : { text: decode(bytes) };
}

/** Tells a file's format from its content alone. Throws InputError if it holds nothing to report on. */
export async function open(file: PlanFile, show: Show): Promise<Opened> {
  const { text, binaryPlan } = await textOf(file, show);
  return { items: await contentsOf(text), binaryPlan };
}
