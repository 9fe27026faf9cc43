import { LABELS } from "../messages/labels.ts";
import { sentences } from "../messages/message.ts";
import { losesData } from "../report/findings.ts";
import { hash } from "../common/hash.ts";
import { allChanges } from "../report/queries.ts";
import type { ChangeReport, OutputReport, PlanReport, Report } from "../report/schema.ts";
import type { ForgeSettings } from "../settings/settings.ts";
import { sameCommit } from "./comment/commit-order.ts";
import type { Published } from "./comment/publish.ts";
import type { Forge } from "./forge.ts";
import { isRefusal } from "./http/status.ts";

/** Teams filter and merge on these names, so they never change. */
const COLOURS = {
  blocked: "b60205",
  destroys: "d93f0b",
  changes: "fbca04",
  "only noise": "c5def5",
  "no changes": "0e8a16",
} as const;
type Result = keyof typeof COLOURS;

/** GitHub takes 50 characters and ignores their case. On GitLab, a comma separates labels. */
const PLAIN_KEY = /^[a-z\d_./-]{1,27}$/;

export function labelName(result: string, key: string): string {
  if (key === "default") return `plansift: ${result}`;
  const short = PLAIN_KEY.test(key) ? key : `${key.replace(/[^\w./-]+/g, "-").slice(0, 18)}-${hash(key).slice(0, 8)}`;
  return `plansift (${short}): ${result}`;
}

const isNoise = ({ verdict, confidence, differences }: ChangeReport | OutputReport): boolean =>
  verdict === "spurious" && confidence === "high" && differences.every((one) => one.verdict === "spurious");

/** A team may merge on the two mildest labels, so an incomplete plan or a doubt earns neither. */
function isHarmless({ complete, partial, hasChanges, changes, outputs, actions = [] }: PlanReport): boolean {
  const all = [...changes, ...outputs];
  return complete && !partial && actions.length === 0 && (all.length > 0 ? all.every(isNoise) : !hasChanges);
}

export function resultOf(report: Report): Result {
  if (report.blocked) return "blocked";
  if (allChanges(report).some((one) => losesData(one) || one.action === "delete" || one.action === "replace"))
    return "destroys";
  if (!report.plans.every(isHarmless)) return "changes";
  return report.plans.some(({ hasChanges }) => hasChanges) ? "only noise" : "no changes";
}

async function isOutdated(forge: Forge, pull: number, head: string, blocked: boolean): Promise<boolean> {
  try {
    return !(await forge.pulls.get(pull)).tips.some((tip) => sameCommit(tip, head));
  } catch (error) {
    // Where the head cannot be learnt, an outdated warning does less harm than an outdated all-clear.
    if (blocked) return false;
    throw error;
  }
}

/** Leaves the pull request with one label for this comment key. It never throws. */
export async function keepLabel(
  forge: Forge,
  report: Report,
  { commentKey: key, headSha }: ForgeSettings,
  findPull: () => Promise<number | undefined>,
): Promise<Published> {
  const result = resultOf(report);
  const label = labelName(result, key);
  const others = Object.keys(COLOURS).flatMap((one) => (one === result ? [] : labelName(one, key).toLowerCase()));
  try {
    const pull = await findPull();
    if (pull === undefined) return { note: LABELS.noPull };
    const present = await forge.labels.list(pull);
    const stale = present.filter((name) => others.includes(name.toLowerCase()));
    const isThere = present.some((name) => name.toLowerCase() === label.toLowerCase());
    if (isThere && stale.length === 0) return { note: LABELS.kept({ label }) };
    if (headSha !== undefined && (await isOutdated(forge, pull, headSha, report.blocked)))
      return { note: LABELS.laterCommit };
    // The old one goes first, so that a failure half-way leaves no outdated all-clear.
    for (const name of stale) await forge.labels.remove(pull, name);
    if (!isThere) await forge.labels.add(pull, label, COLOURS[result]);
    return { note: LABELS.set({ label }) };
  } catch (error) {
    const why = isRefusal(error) ? forge.labels.whyRefused : forge.whyUnread(error);
    return { warning: sentences(LABELS.notSet({ label }), why) };
  }
}
