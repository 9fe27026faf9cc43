import { InputError } from "../errors.ts";
import { INPUT } from "../messages/input.ts";
import { binaryKind } from "./binary/kind.ts";
import { showBinaryPlan, type Provenance, type ShowRequest } from "./binary/show.ts";
import { decode, release, unpacked } from "./bytes.ts";
import type { PlanFile } from "./files.ts";
import { readDocument, type Item } from "./item.ts";
import { checkBulk } from "./json/bulk.ts";
import { logContents } from "./log/contents.ts";
import { noPlan } from "./not-a-plan.ts";

export interface Opened {
  readonly items: readonly Item[];
  /** Only a binary plan has one. */
  readonly provenance: Provenance | undefined;
}

/** The keys of a `-json` stream start with `@`. */
const STARTS_AS_JSON = /^\s*(?:\[\s*)?\{\s*(?:"[^@]|\})/;

const isTar = (bytes: Buffer): boolean => /^ustar(?: {2})?\0/.test(bytes.toString("latin1", 257, 265));

/** The plans and saved reports in a text, and at least one item. Throws an InputError if there is none. */
export function itemsIn(text: string): Item[] {
  if (!/\S/.test(text)) throw noPlan(text);
  if (!STARTS_AS_JSON.test(text)) return logContents(text);
  checkBulk([text]);
  const item = readDocument(text);
  return item ? [item] : logContents(text);
}

/** Tells a file's format from its content alone. Throws InputError if it holds nothing to report on. */
export async function open(file: PlanFile, request: ShowRequest): Promise<Opened> {
  const bytes = unpacked(await file.read());
  if (isTar(bytes)) throw new InputError(INPUT.tar);
  const shown = binaryKind(bytes) === undefined ? undefined : await showBinaryPlan(bytes, request);
  const text = decode(shown?.json ?? bytes);
  // A binary plan's provenance reads its state from these bytes later.
  if (shown === undefined) release(bytes);
  return { items: itemsIn(text), provenance: shown?.provenance };
}
