import type { ResourceChange } from "../../plan/plan.ts";
import type { Remedy } from "../../report/schema.ts";
import type { FindRemedies, Judged } from "./remedy.ts";

/** Best first. */
const KINDS: readonly FindRemedies[] = [];

export function findRemedies(judged: Judged): (resource: ResourceChange) => Remedy[] {
  const found = KINDS.map((find) => find(judged));
  return (resource) => found.flatMap((remedies) => remedies.get(resource) ?? []);
}
