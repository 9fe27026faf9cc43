import { groupBy } from "../common/collections.ts";
import { codeList } from "../messages/prose.ts";
import type { ChangeReport, FailOn, PlanReport } from "../report/schema.ts";
import { blocks } from "./levels.ts";

const NO_BASE = "There was no base to compare the source with.";
const GIVE_A_BASE = "To give a base, set `base-ref` or `--base-ref` in the job that reads the plan.";
const ONLY_TEXT = "A text plan or a `plan -json` stream has too little detail to be compared with the source.";
const GIVE_A_PLAN = "Pass the binary plan, or the output of `terraform show -json`, from a checkout that has the base.";

function asIfAsked(change: ChangeReport): ChangeReport {
  const weakens = change.weakens?.map((weakening) => ({ ...weakening, origin: "edit" as const }));
  return { ...change, origin: { kind: "edit", summary: "" }, weakens };
}

function whyNoOrigins({ format = "json", base, noBase = NO_BASE }: PlanReport): string | undefined {
  if (format !== "json") return `${ONLY_TEXT} ${GIVE_A_PLAN}`;
  if (base !== undefined) return undefined;
  return noBase.includes("base-ref") ? noBase : `${noBase} ${GIVE_A_BASE}`;
}

/** Prose on the gated plans that have no origins, but only where an origin could let a blocked change pass. */
export function notesOnBase(plans: readonly PlanReport[], failOn: readonly FailOn[]): string[] {
  const needsOrigin = (change: ChangeReport): boolean => change.blocking && !blocks(failOn, asIfAsked(change));
  const affected = plans.filter(({ changes }) => changes.some(needsOrigin));
  return [...groupBy(affected, whyNoOrigins)].flatMap(([why, group]) => {
    if (why === undefined) return [];
    const where = plans.length > 1 ? ` in ${codeList(group.map(({ name }) => name))}` : "";
    return `Every loss and weakened safeguard${where} blocks, because plansift cannot tell who asked for it. ${why}`;
  });
}
