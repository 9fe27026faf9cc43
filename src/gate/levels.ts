import { isUnasked } from "../report/queries.ts";
import type { ChangeReport, FailOn } from "../report/schema.ts";

/** What each level blocks, besides the risky changes. */
const BLOCKS: Record<Exclude<FailOn, "never">, (change: ChangeReport) => boolean> = {
  risky: () => false,
  unasked: isUnasked,
  stateful: (change) => isUnasked(change) || change.loss !== undefined,
  safeguards: (change) => isUnasked(change) || Boolean(change.weakens?.length),
  spurious: (change) => change.verdict === "spurious",
  new: (change) => change.baseline !== "same",
};

export function blocks(failOn: readonly FailOn[], change: ChangeReport): boolean {
  return failOn.some((level) => level !== "never" && (change.risky || BLOCKS[level](change)));
}
