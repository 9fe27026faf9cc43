import { contentsOf } from "./contents.ts";
import type { Item } from "./item.ts";
import { binaryKind } from "../input/binary/kind.ts";
import type { Provenance, ShowRequest } from "../input/binary/show.ts";
import { decode, unpacked } from "../input/bytes.ts";
import type { PlanFile } from "../input/files.ts";

export interface Opened {
  readonly items: readonly Item[];
  /** Only a binary plan has one. */
  readonly provenance: Provenance | undefined;
}

/** A function of its own, so that the bytes are let go before the text is parsed. */
async function textOf(file: PlanFile, request: ShowRequest): Promise<{ text: string; provenance?: Provenance }> {
  const bytes = await unpacked(await file.read());
  if (binaryKind(bytes) === undefined) return { text: decode(bytes) };
  const { json, provenance } = await (await import("../input/binary/show.ts")).showBinaryPlan(bytes, request);
  return { text: decode(json), provenance };
}

/** Tells a file's format from its content alone. Throws InputError if it holds nothing to report on. */
export async function open(file: PlanFile, request: ShowRequest): Promise<Opened> {
  const { text, provenance } = await textOf(file, request);
  return { items: await contentsOf(text), provenance };
}
