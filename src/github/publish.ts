import type { Settings } from "../config/settings.ts";
import { allChanges } from "../report/queries.ts";
import type { PlanReport, Report } from "../report/schema.ts";
import { ensureComment } from "./comment.ts";

export interface Published {
  readonly url?: string;
  /** Prose: what was done, or why there was nothing to do. */
  readonly note?: string;
  /** Prose: why the comment is missing or out of date, and the fix. */
  readonly warning?: string;
}

/** Whether a plan holds anything but allowed changes and the outputs that follow from them. */
function hasNews({ errored, hasChanges, notes, changes, outputs, swallowed }: PlanReport): boolean {
  if (errored || swallowed.length > 0 || changes.some((change) => !change.allowed)) return true;
  if (changes.length === 0) return hasChanges;
  const allowed = new Set(changes.map(({ address }) => address));
  const follows = (roots: readonly string[]): boolean => roots.length > 0 && roots.every((root) => allowed.has(root));
  // A note tells of work that is no change, such as a provider's action.
  return notes.length > 0 || outputs.some(({ rootCauses }) => !follows(rootCauses));
}

const STARTS_COMMENT: Record<Settings["comment"], (report: Report) => boolean> = {
  "on-changes": ({ plans }) => plans.some(hasNews),
  "on-risk": (report) => report.blocked || allChanges(report).some((change) => change.loss !== undefined),
  always: () => true,
  never: () => false,
};

/** Keeps the pull request's comment true. It never throws: a comment that cannot be posted changes no verdict. */
export async function publish(report: Report, markdown: string, settings: Settings): Promise<Published> {
  const { prNumber, token, apiUrl, commentKey: key, headSha } = settings;
  const [owner, repo] = settings.repo?.split("/") ?? [];
  if (prNumber === undefined || owner === undefined || repo === undefined) {
    return { note: "This run has no pull request, so there is no comment. Set `pr-number` to name one." };
  }
  if (token === undefined) {
    return notPosted("There is no token. Set `GITHUB_TOKEN` for the CLI, or `github-token` for the action.");
  }
  try {
    const client = (await import("./client.ts")).createClient(token, apiUrl);
    const start = STARTS_COMMENT[settings.comment](report);
    const posted = await ensureComment(client, { owner, repo, prNumber, key, headSha }, markdown, start);
    if (!posted) return { note: `Nothing here starts a comment in the mode ${settings.comment}.` };
    return { url: posted.url, note: `${posted.did} the comment: ${posted.url}` };
  } catch (error) {
    return notPosted(advice(error, `${owner}/${repo}#${prNumber}`));
  }
}

function notPosted(why: string): Published {
  return { warning: `The comment was not posted; the verdict stands. ${why}` };
}

/** The server's own words are not repeated: they could echo the request, and with it the token. */
function advice(error: unknown, pullRequest: string): string {
  const { response, message } = error as { response?: { status: number }; message?: string };
  if (!response) return "GitHub could not be reached. Check `GITHUB_API_URL` and the network, then run the job again.";
  const { status } = response;
  const answer = `GitHub answered ${status}`;
  if (status === 429 || /rate limit/i.test(message ?? "")) return `${answer}, a rate limit. Run the job again later.`;
  switch (status) {
    case 401:
      return `${answer}: the token is wrong or has expired. Give a valid one.`;
    case 403:
      return (
        `${answer}: the token may not write. Add \`pull-requests: write\` to the job's \`permissions\`. ` +
        "A pull request from a fork always has a read-only token; its report is in the job summary."
      );
    case 404:
      return `${answer}. Check that ${pullRequest} exists, and that the token has \`pull-requests: write\` there.`;
    case 422:
      return `${answer}, as it does when a comment is too long. Read the report in the job's log.`;
    default:
      return `${answer}. Run the job again.`;
  }
}
