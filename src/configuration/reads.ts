import { cached } from "../common/collections.ts";
import type { Span } from "../hcl/hcl.ts";
import type { Provenance } from "../hcl/values/provenance.ts";
import type { HclValue } from "../hcl/values/value.ts";
import type { ResourceChange } from "../plan/plan.ts";

/** What a place is called, such as `local.name`, and the block or file that it is in. */
export interface Title {
  readonly name: string;
  readonly within?: string;
}

/** One thing that a value was made from. */
export type Read =
  /** A local, an input, an output, an assignment or a file.  */
  | { readonly kind: "place"; readonly title: Title; readonly span: Span }
  /** A value that does not come from the repository. `name` is a variable's, or a call such as `get_env("STAGE")`. */
  | { readonly kind: "outside"; readonly name: string }
  /** A root variable whose value at the base the head still assigns at `place`, where no variable gets it. */
  | { readonly kind: "unread"; readonly name: string; readonly place: string }
  /** A variable's value, before and after its type is applied. */
  | { readonly kind: "conversion"; readonly name: string; readonly given: HclValue; readonly converted: HclValue }
  | { readonly kind: "workspace" }
  /** An output of the module at an address without keys. */
  | { readonly kind: "module"; readonly address: string }
  /** A data source or one of Terragrunt's dependencies, by its address. */
  | { readonly kind: "lookup"; readonly address: string }
  /** An attribute that the plan changes, or leaves unknown. */
  | {
      readonly kind: "change";
      readonly resource: ResourceChange;
      readonly attribute: string;
      readonly isUnknown: boolean;
    };

class ReadNode implements Provenance {
  constructor(
    readonly read: Read,
    readonly parts: readonly Provenance[],
  ) {}
}

/** The same value, recorded as coming from there. */
export function readFrom(value: HclValue, read: Read): HclValue {
  return { ...value, from: new ReadNode(read, value.from ? [value.from] : []) };
}

/** Makes a function that sums up all that a value was made from. Each node is looked at once, for all values. */
export function summarizer<T>(
  summarize: (read: Read | undefined, parts: readonly T[]) => T,
): (from: Provenance | undefined) => T {
  const known = new WeakMap<Provenance, T>();
  const summaryOf = (node: Provenance): T =>
    cached(known, node, () => summarize(node instanceof ReadNode ? node.read : undefined, node.parts.map(summaryOf)));
  return (from) => (from ? summaryOf(from) : summarize(undefined, []));
}
