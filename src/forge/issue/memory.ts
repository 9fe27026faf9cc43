import { hash } from "../../common/hash.ts";
import { unique } from "../../common/collections.ts";
import { needsAttention, outputsNeedingAttention } from "../../report/queries.ts";
import type { PlanReport } from "../../report/schema.ts";
import { markerStart } from "../comment/marker.ts";

/** What an issue's hidden marker keeps from one run to the next, as short hashes. */
export interface Memory {
  readonly text: string;
  /** Those of which people have been told. */
  readonly findings: readonly string[];
  /** The plans that had them. */
  readonly plans: readonly string[];
}

export interface Finding {
  readonly id: string;
  /** An address, or the name of a plan that failed. */
  readonly name: string;
}

const ID_LENGTH = 10;
const MAX_IDS = 500;
/** What the two lists may take of the description's limit. */
export const MEMORY_SIZE = 2 * MAX_IDS * (ID_LENGTH + 1) + 100;

export const idOf = (...parts: unknown[]): string => hash(parts).slice(0, ID_LENGTH);

/** Sorted, so that the same findings always keep the same ids. */
export const keptIds = (ids: readonly string[]): string[] => unique(ids).sort().slice(0, MAX_IDS);

/** One for each attribute, whatever its values: a number that keeps moving is news only once. */
export function findingsIn(plan: PlanReport): Finding[] {
  const changes = plan.changes.filter(needsAttention).flatMap(({ address, deposed, action, risky, differences }) => {
    const paths = differences.flatMap(({ verdict, path }) => (verdict === "real" ? path : []));
    return ["", ...paths].map((path) => ({
      id: idOf(plan.name, address, deposed, action, risky, path),
      name: address,
    }));
  });
  const outputs = outputsNeedingAttention(plan).map(({ name }) => `output.${name}`);
  const others = [...(plan.errored ? [plan.name] : []), ...outputs];
  return [...changes, ...others.map((name) => ({ id: idOf(plan.name, name), name }))];
}

export function markerOf(key: string, { text, findings, plans }: Memory): string {
  return `${markerStart(key)}text=${text} findings=${findings.join()} plans=${plans.join()} -->`;
}

export function memoryIn(body: string): Memory {
  const [marker = ""] = body.split("\n", 1);
  const field = (name: string): string[] =>
    new RegExp(String.raw` ${name}=([\da-f,]+) `).exec(marker)?.[1]?.split(",") ?? [];
  return { text: field("text").join(), findings: field("findings"), plans: field("plans") };
}
