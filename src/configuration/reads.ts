import type { Span } from "../hcl/hcl.ts";
import type { Provenance } from "../hcl/values/provenance.ts";
import { traced, type HclValue } from "../hcl/values/value.ts";

/** One thing that a value was made from. */
export type Read =
  /** A local, an input, an output, an assignment or a file. `id` names the same place in any commit. */
  | { readonly kind: "place"; readonly id: string; readonly title: string; readonly span: Span }
  /** A value that does not come from the repository. `name` is a variable's, or a call such as `get_env("STAGE")`. */
  | { readonly kind: "outside"; readonly name: string }
  /** A data source or one of Terragrunt's dependencies, by its address. */
  | { readonly kind: "lookup"; readonly address: string }
  /** An attribute that the plan changes, of the resource or the data source at an address. */
  | { readonly kind: "change"; readonly address: string; readonly attribute: string; readonly isUnknown: boolean };

export class ReadNode implements Provenance {
  constructor(
    readonly read: Read,
    /** What it gave. */
    readonly value: HclValue,
    readonly parts: readonly Provenance[],
  ) {}
}

/** The same value, recorded as coming from there. */
export function readFrom(value: HclValue, read: Read): HclValue {
  return traced({ ...value, from: undefined }, new ReadNode(read, value, value.from ? [value.from] : []));
}
