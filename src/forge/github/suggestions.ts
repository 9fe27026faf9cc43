import { createHash } from "node:crypto";
import { cached } from "../../common/collections.ts";
import { renderSuggestion } from "../../render/markdown.ts";
import { blockAround } from "../../report/queries.ts";
import type { Report, SuggestionReport } from "../../report/schema.ts";
import type { ForgeSettings } from "../../settings/settings.ts";
import { whyNotPosted } from "./api/errors.ts";
import { textAt, type Repository } from "./api/repository.ts";
import { sameCommit } from "../comment/commit-order.ts";
import { ownLogin } from "./api/identity.ts";
import { GITHUB } from "../../messages/github.ts";
import { format, sentences, type Message } from "../../messages/message.ts";

const MARKER = /^<!-- plansift:suggestion owner=(\w+) id=(\w+) -->/;

const digest = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);

/** Where the head has the very lines, in the same block. The checkout's numbers are those of the test merge. */
function lineAtHead({ old, block }: SuggestionReport, head: string): number | undefined {
  const lines = head.split(/\r?\n/);
  const found = lines.flatMap((_, at) =>
    old.every((text, index) => lines[at + index] === text) && blockAround(lines, at) === block ? at + 1 : [],
  );
  return found.length === 1 ? found[0] : undefined;
}

/** GitHub refuses a range that is not within one hunk. */
function isInDiff(patch: string, first: number, last: number): boolean {
  const hunks = [...patch.matchAll(/^@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@/gm)];
  return hunks.some(([, start, length = "1"]) => Number(start) <= first && last < Number(start) + Number(length));
}

async function keep(
  { client, at }: Repository,
  report: Report,
  { commentKey, headSha }: ForgeSettings,
  number: number,
): Promise<Message[]> {
  const pull = { ...at, pull_number: number };
  const judged = report.plans.filter(({ suggestions, error }) => suggestions && error === undefined);
  const owners = new Set(judged.map(({ name }) => digest(commentKey, name)));
  const wanted = new Map(
    judged.flatMap(({ name, suggestions = [] }) =>
      suggestions.map(
        (one) => [digest(one.file, one.block, one.old, one.new), { ...one, owner: digest(commentKey, name) }] as const,
      ),
    ),
  );
  const marked = (await client.paginate(client.pulls.listReviewComments, { ...pull, per_page: 100 })).filter(
    ({ body }) => MARKER.test(body),
  );
  if (wanted.size + marked.length === 0) return [];
  const head = (await client.pulls.get(pull)).data.head.sha;
  // The run for the later commit decides.
  if (headSha !== undefined && !sameCommit(head, headSha)) return [];

  const errors = new Map<string, Message>();
  const failing = (what: Message) => (error: unknown) => {
    const message = sentences(what, whyNotPosted(error, `#${number}`));
    errors.set(format(message), message);
  };
  const login = marked.length > 0 ? await ownLogin(client) : undefined;
  for (const { id, body, line } of marked.filter(({ user }) => user.login === login)) {
    const [, owner = "", own = ""] = MARKER.exec(body) ?? [];
    // One whose lines were edited since has no line, and cannot be applied.
    if ((typeof line === "number" && wanted.delete(own)) || !owners.has(owner)) continue;
    await client.pulls.deleteReviewComment({ ...at, comment_id: id }).catch(failing(GITHUB.suggestionNotRemoved));
  }
  const files = wanted.size > 0 ? await client.paginate(client.pulls.listFiles, { ...pull, per_page: 100 }) : [];
  const texts = new Map<string, Promise<string>>();
  const textOf = (path: string): Promise<string> => textAt({ client, at }, path, head);
  const offer = async (id: string, suggestion: SuggestionReport & { owner: string }): Promise<void> => {
    const { file: path, old, owner } = suggestion;
    const [patch, text] = [files.find(({ filename }) => filename === path)?.patch, renderSuggestion(suggestion)];
    if (!patch || !text) return;
    const first = lineAtHead(suggestion, await cached(texts, path, textOf));
    if (first === undefined) return;
    const line = first + old.length - 1;
    if (!isInDiff(patch, first, line)) return;
    const range = first < line ? ({ start_line: first, start_side: "RIGHT" } as const) : {};
    const body = `<!-- plansift:suggestion owner=${owner} id=${id} -->\n${text}`;
    await client.pulls.createReviewComment({ ...pull, commit_id: head, path, body, side: "RIGHT", line, ...range });
  };
  for (const [id, one] of wanted) await offer(id, one).catch(failing(GITHUB.suggestionNotPosted({ file: one.file })));
  return [...errors.values()];
}

/** Makes the pull request's suggestions those of the report. Says what GitHub refused, and never throws. */
export async function suggest(
  open: () => Promise<Repository>,
  report: Report,
  settings: ForgeSettings,
): Promise<Message[]> {
  const { prNumber } = settings;
  if (prNumber === undefined || !report.plans.some(({ suggestions }) => suggestions)) return [];
  try {
    return await keep(await open(), report, settings, prNumber);
  } catch (error) {
    return [sentences(GITHUB.noSuggestions, whyNotPosted(error, `#${prNumber}`))];
  }
}
