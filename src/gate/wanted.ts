import { cached } from "../common/collections.ts";
import type { Report } from "../report/schema.ts";
import { scryptHash } from "../common/scrypt.ts";

/** A blocking change that the digits of an approval name. */
export interface Named {
  readonly fingerprint: string;
  /** Why the digits do not count: they could name another object too, or they leave out a weakening. */
  readonly flaw?: "ambiguous" | "outdated" | undefined;
}

/** What needs an approval. */
export interface Wanted {
  readonly fingerprints: readonly string[];
  /** One change, or all those of a finding. */
  named(digits: string): readonly Named[];
}

/** Anyone can post digits, and each try takes milliseconds. */
const MAX_STRETCHED = 1000;

export function wantedBy({ plans }: Report): Wanted {
  const fingerprints: string[] = [];
  const plain = new Map<string, Named>();
  const byFinding = new Map<string, Named[]>();
  const stretchedByPlan = new Map<string, Map<string, Named>>();
  for (const { name, changes, actions = [] } of plans) {
    for (const { blocking, fingerprint, approvalCode, former, earlier = [], outdated = [] } of changes) {
      if (!blocking || fingerprint === undefined) continue;
      fingerprints.push(fingerprint);
      if (approvalCode !== undefined) cached(byFinding, approvalCode, () => []).push({ fingerprint });
      for (const digits of outdated) plain.set(digits, { fingerprint, flaw: "outdated" });
      for (const digits of earlier) plain.set(digits, { fingerprint });
      const index = former?.stretched ? cached(stretchedByPlan, name, () => new Map<string, Named>()) : plain;
      const flaw = former?.outdated ? "outdated" : former?.ambiguous ? "ambiguous" : undefined;
      if (former) index.set(former.fingerprint, { fingerprint, flaw });
    }
    for (const { blocking, fingerprint } of actions) if (blocking && fingerprint) fingerprints.push(fingerprint);
  }
  for (const fingerprint of fingerprints) plain.set(fingerprint, { fingerprint });

  let tries = 0;
  function namedWhenStretched(digits: string): Named | undefined {
    for (const [name, index] of stretchedByPlan) {
      const named = tries++ < MAX_STRETCHED ? index.get(scryptHash(digits, name)) : undefined;
      if (named) return named;
    }
    return undefined;
  }
  return {
    fingerprints,
    named: (digits) => byFinding.get(digits) ?? [plain.get(digits) ?? namedWhenStretched(digits) ?? []].flat(),
  };
}
