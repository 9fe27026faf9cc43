import { groupBy } from "../common/collections.ts";
import { format } from "../messages/message.ts";
import { GATE } from "../messages/gate.ts";
import type { ChangeReport, FailOn, PlanReport } from "../report/schema.ts";
import { blocks } from "./levels.ts";

function asIfAsked(change: ChangeReport): ChangeReport {
  const weakens = change.weakens?.map((weakening) => ({ ...weakening, origin: "edit" as const }));
  return { ...change, origin: { kind: "edit", summary: "" }, weakens };
}

function whyNoOrigins({ format: kind = "json", base, noBase }: PlanReport): string | undefined {
  if (kind !== "json") return format(GATE.onlyText);
  return base === undefined ? (noBase ?? format(GATE.noBase)) : undefined;
}

/** Prose on the gated plans that have no origins, but only where an origin could let a blocked change pass. */
export function notesOnBase(plans: readonly PlanReport[], failOn: readonly FailOn[]): string[] {
  const needsOrigin = (change: ChangeReport): boolean =>
    change.blocking && !change.required && !blocks(failOn, asIfAsked(change));
  const affected = plans.filter(({ changes }) => changes.some(needsOrigin));
  return [...groupBy(affected, whyNoOrigins)].flatMap(([why, group]) => {
    if (why === undefined) return [];
    const lead = plans.length > 1 ? GATE.noOriginsIn({ plans: group.map(({ name }) => name) }) : GATE.noOrigins;
    return `${format(lead)} ${why}`;
  });
}
