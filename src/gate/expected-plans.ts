import { posix } from "node:path";
import { groupBy, unique } from "../common/collections.ts";
import { format } from "../messages/message.ts";
import { GATE } from "../messages/gate.ts";
import { code } from "../messages/prose.ts";
import { unreadablePlan } from "../report/queries.ts";
import type { PlanReport } from "../report/schema.ts";

/** A saved report keeps only its plans' names, and `envs/prod/eu` may as well be a `plan-name` as a file. */
const LIKE_A_FILE = /\.(?:jsonl?|ndjson|txt|log|gz|out|bin|binary|(?:tf|tofu)?plan)$|(?:^|\/)(?:tf|tofu)?plan$/i;

/** A plan's name, and what else is known of it if this run read it. */
export interface Named {
  readonly name: string;
  readonly isNamedAfterFile?: boolean | undefined;
  /** Its Terragrunt unit. */
  readonly label?: string | undefined;
}

/** One of several plans in a file is named `file#label`, `file#2` or `file#label#2`. */
function aliasesOf({ name, isNamedAfterFile, label }: Named): string[] {
  const [file = name, part = ""] = LIKE_A_FILE.test(name) ? [] : name.split("#");
  const unit = label ?? (/^\d*$/.test(part) ? undefined : part);
  const folder = isNamedAfterFile === true || LIKE_A_FILE.test(file) ? posix.dirname(file) : undefined;
  return [unit, file, folder].filter((alias) => alias !== undefined);
}

/**
 * The expected names that no plan answers to. A plan answers to one name: its own, or else that of its unit, of its file
 * or of that file's folder, which is what a matrix lists.
 */
export function missingNames(expected: readonly string[], plans: readonly Named[]): string[] {
  const wanted = new Set(expected);
  const answered = new Set(plans.map((plan) => [plan.name, ...aliasesOf(plan)].find((name) => wanted.has(name))));
  return [...wanted].filter((name) => !answered.has(name));
}

export interface PlanEntry extends Named {
  readonly plan: PlanReport;
  readonly file: string;
}

/** The plans, with an error for each that is missing, and for a second of one name, which its approvals would cover. */
export function checkExpectedPlans(
  entries: readonly PlanEntry[],
  expected: readonly string[],
  logError: (prose: string) => void,
): PlanReport[] {
  const byName = groupBy(entries, ({ name }) => name);
  const present = entries.map((entry) => {
    const { plan, file } = entry;
    const [first = entry] = byName.get(plan.name) ?? [];
    if (first === entry) return plan;
    const why = format(GATE.sameName({ files: unique([first.file, file]) }));
    logError(`${code(plan.name)}: ${why}`);
    return { ...plan, errored: true, error: plan.error === undefined ? why : `${plan.error} ${why}` };
  });
  const why = format(GATE.missingPlan({ names: [...byName.keys()] }));
  const missing = missingNames(expected, entries);
  for (const name of missing) logError(`${code(name)}: ${why}`);
  return [...present, ...missing.map((name) => unreadablePlan(name, why))];
}
