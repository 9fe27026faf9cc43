import { inModule, keyValue, parseAddress } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import type { Path, Value } from "../../plan/value.ts";

/** An instance in the state, and what to write into it. */
export interface StoredInstance {
  readonly address: string;
  readonly edits: readonly { readonly path: Path; readonly from: Value; readonly to: Value }[];
}

/** The address with its last key as JSON. A move is not in the state until it is applied. */
export function storedAddress({ address, previousAddress }: ResourceChange): string {
  const { module, resource, key } = parseAddress(previousAddress ?? address);
  return inModule(module, resource) + (key === "" ? "" : JSON.stringify([keyValue(key) ?? key]));
}
