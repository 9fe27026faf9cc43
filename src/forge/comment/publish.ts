import type { ForgeSettings } from "../../settings/settings.ts";
import { allChanges } from "../../report/queries.ts";
import type { PlanReport, Report } from "../../report/schema.ts";
import { ensureComment, type Posted } from "./comment.ts";
import type { Forge } from "../forge.ts";
import { FORGE } from "../../messages/forge.ts";
import { sentences, type Message } from "../../messages/message.ts";

export interface Published {
  readonly url?: string;
  /** What was done, or why there was nothing to do. */
  readonly note?: Message;
  /** Why the comment is missing or out of date, and the fix. */
  readonly warning?: Message;
}

/** Whether a plan holds anything but allowed changes and the outputs that follow from them. */
function hasNews({ errored, hasChanges, notes, changes, outputs, swallowed, checks = [] }: PlanReport): boolean {
  if (errored || swallowed.length + checks.length > 0 || changes.some((change) => !change.allowed)) return true;
  if (changes.length === 0) return hasChanges;
  const allowed = new Set(changes.map(({ address }) => address));
  const follows = (roots: readonly string[]): boolean => roots.length > 0 && roots.every((root) => allowed.has(root));
  // A note tells of work that is no change, such as a provider's action.
  return notes.length > 0 || outputs.some(({ rootCauses }) => !follows(rootCauses));
}

const STARTS_COMMENT: Record<ForgeSettings["comment"], (report: Report) => boolean> = {
  "on-changes": ({ plans }) => plans.some(hasNews),
  "on-risk": (report) => report.blocked || allChanges(report).some((change) => change.loss !== undefined),
  always: () => true,
  never: () => false,
};

/** Keeps the pull request's comment true. It never throws: a comment that cannot be posted changes no verdict. */
export async function publish(
  report: Report,
  markdown: string,
  settings: ForgeSettings,
  forge: Forge,
): Promise<Published> {
  const { prNumber, commentKey: key, headSha } = settings;
  if (prNumber === undefined || settings.repo === undefined) return { note: FORGE.noPull };
  try {
    const draft = { markdown, starts: STARTS_COMMENT[settings.comment](report), blocked: report.blocked };
    const posted = await ensureComment(forge, { prNumber, key, headSha }, draft);
    if (!posted) return { note: FORGE.nothingToPost({ mode: settings.comment }) };
    return describe(posted);
  } catch (error) {
    return { warning: sentences(FORGE.notPosted, forge.whyNotPosted(error, prNumber)) };
  }
}

function describe({ did, url, laterSha, leftOver }: Posted): Published {
  const note = laterSha === undefined ? FORGE[did]({ url }) : FORGE.laterCommit({ commit: laterSha.slice(0, 7), url });
  if (leftOver.length === 0) return { url, note };
  return { url, note, warning: FORGE.notRemoved({ urls: leftOver.join(" ") }) };
}
