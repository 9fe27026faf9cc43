import type { Splice } from "../patch.ts";
import type { Obstacle } from "../proof/proof.ts";
import type { Checks } from "./best-edit.ts";
import { goalOf, type Purpose } from "./goal.ts";

/** Edits that are proven one by one. Two can still fail together, as when each adds the same final dot. */
export interface Proven {
  readonly checks: Checks;
  readonly purposes: readonly Purpose[];
  readonly splices: readonly Splice[];
}

/** `own` are the edits of one plan, and `beside` those that other plans make at the same time. */
export function obstacleTogether(own: readonly Proven[], beside: readonly Proven[] = []): Obstacle | undefined {
  const [purposes, splices] = [own.flatMap((one) => one.purposes), own.flatMap((one) => one.splices)];
  if (own[0] === undefined || purposes.length + beside.length < 2) return undefined;
  const { lookup, candidates, prover } = own[0].checks;
  const others = beside.flatMap((one) => one.splices);
  return prover()?.obstacleTo(splices, goalOf(lookup, candidates, purposes), others);
}
