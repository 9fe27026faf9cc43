import { unique } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { ISSUE, ISSUE_LOG } from "../../messages/issue.ts";
import { format, sentences, type Message } from "../../messages/message.ts";
import { renderIssue, renderIssueComment } from "../../render/issue.ts";
import type { Report } from "../../report/schema.ts";
import type { Environment, ForgeSettings } from "../../settings/settings.ts";
import { markerStart } from "../comment/marker.ts";
import type { Published } from "../comment/publish.ts";
import type { Forge, Issue } from "../forge.ts";
import { statusOf } from "../http/status.ts";
import { isOnDefaultBranch } from "./branch.ts";
import { findingsIn, idOf, keptIds, markerOf, memoryIn, MEMORY_SIZE, type Memory } from "./memory.ts";

/** Oldest first. Anyone can paste a marker, so the author has to match too. */
async function findOurs({ issues, comments }: Forge, key: string): Promise<Issue[]> {
  const marked = (await issues.listOpen()).filter(({ body }) => body.startsWith(markerStart(key)));
  if (marked.length === 0) return [];
  const login = await comments.ownLogin();
  // Pages shift when an issue is opened, and one listed twice must not be closed as its own twin.
  const byNumber = new Map(marked.filter(({ author }) => author === login).map((one) => [one.number, one]));
  return [...byNumber.values()].sort((a, b) => a.number - b.number);
}

/** Whether what the plans do not show is really gone. A list of expected plans may drop a root that was removed. */
function isWhole({ plans }: Report, { expectedPlans }: ForgeSettings, earlier: Memory): boolean {
  const present = new Set(plans.map(({ name }) => idOf(name)));
  const hasAll = expectedPlans !== undefined || earlier.plans.every((id) => present.has(id));
  return (
    plans.length > 0 && hasAll && plans.every(({ errored, complete, partial }) => complete && !partial && !errored)
  );
}

/** `carried` is what this run cannot show to be gone. */
function describe(forge: Forge, report: Report, settings: ForgeSettings, carried?: Memory): Memory & { body: string } {
  const { dialect, sourceUrl } = forge;
  const limit = { ...dialect.limit, max: dialect.limit.max - MEMORY_SIZE };
  // A plan that was not read may be named after a pattern, which no later plan will be.
  const troubled = report.plans.filter((plan) => plan.error === undefined && findingsIn(plan).length > 0);
  const memory = {
    // Without the links, which name the commit and the run.
    text: idOf(renderIssue(report, { limit })),
    findings: keptIds([...report.plans.flatMap(findingsIn).map(({ id }) => id), ...(carried?.findings ?? [])]),
    plans: keptIds([...troubled.map(({ name }) => idOf(name)), ...(carried?.plans ?? [])]),
  };
  const markdown = renderIssue(report, { ...settings, sourceUrl, limit }).trimEnd();
  return { ...memory, body: `${markerOf(settings.commentKey, memory)}\n${dialect.adapt?.(markdown) ?? markdown}` };
}

async function bringUpToDate(forge: Forge, report: Report, settings: ForgeSettings, issue: Issue): Promise<Message> {
  const [{ issues }, { number, url }] = [forge, issue];
  const earlier = memoryIn(issue.body);
  const whole = isWhole(report, settings, earlier);
  const findings = report.plans.flatMap(findingsIn);
  if (findings.length === 0 && !whole) return ISSUE_LOG.staysOpen({ url });
  if (findings.length === 0) {
    // The description stays, as the record of what was wrong.
    await issues.close(number);
    await issues.comment(number, renderIssueComment(ISSUE.settled));
    return ISSUE_LOG.closed({ url });
  }
  const now = describe(forge, report, settings, whole ? undefined : earlier);
  if (issue.body.startsWith(markerOf(settings.commentKey, now))) return ISSUE_LOG.kept({ url });
  await issues.update(number, now.body);
  const news = findings.filter(({ id }) => now.findings.includes(id) && !earlier.findings.includes(id));
  const names = unique(news.map(({ name }) => name));
  if (names.length > 0) await issues.comment(number, renderIssueComment(ISSUE.news({ names })));
  return ISSUE_LOG.updated({ url });
}

async function ensureIssue(forge: Forge, report: Report, settings: ForgeSettings): Promise<Message> {
  const key = settings.commentKey;
  const title = format(key === "default" ? ISSUE.title : ISSUE.titleWithKey({ key }));
  for (let retries = 0; ; retries++) {
    const [issue, ...twins] = await findOurs(forge, key);
    if (issue) {
      const done = await bringUpToDate(forge, report, settings, issue);
      // Two jobs may each have opened one.
      for (const { number } of twins) await forge.issues.close(number);
      return done;
    }
    if (report.plans.every((plan) => findingsIn(plan).length === 0)) return ISSUE_LOG.nothing;
    try {
      return ISSUE_LOG.opened(await forge.issues.create(title, describe(forge, report, settings).body));
    } catch (error) {
      // After a 5xx or a lost connection it may have taken effect, which only another look can tell.
      const isFinal = error instanceof InputError || (statusOf(error) ?? 500) < 500;
      if (isFinal || !(await forge.beforeRetry(retries))) throw error;
    }
  }
}

/** Keeps one open issue for as long as the default branch's plans need attention. It never throws. */
export async function keepIssue(
  forge: Forge,
  report: Report,
  settings: ForgeSettings,
  { env, cwd }: { env: Environment; cwd: string },
): Promise<Published> {
  try {
    const isDefault = await isOnDefaultBranch(forge.issues, settings, env, cwd);
    if (isDefault === undefined) return { warning: ISSUE_LOG.unknownBranch };
    return { note: isDefault ? await ensureIssue(forge, report, settings) : ISSUE_LOG.otherBranch };
  } catch (error) {
    const status = statusOf(error) ?? 0;
    // GitHub answers 410 where issues are turned off.
    const why = [403, 404, 410].includes(status) ? forge.issues.whyRefused({ status }) : forge.whyUnread(error);
    return { warning: sentences(ISSUE_LOG.failed, why) };
  }
}
