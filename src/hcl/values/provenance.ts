/**
 * What a value was made from. The evaluator only joins these, and whoever gives a name its value adds the nodes that
 * mean something. Nodes are shared, so a join takes the same time however much lies behind it.
 */
export interface Provenance {
  readonly parts: readonly Provenance[];
}

export function joinProvenance(all: readonly (Provenance | undefined)[]): Provenance | undefined {
  const parts = [...new Set(all)].filter((part) => part !== undefined);
  return parts.length < 2 ? parts[0] : { parts };
}
