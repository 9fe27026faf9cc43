import { hash } from "../common/hash.ts";
import { cached } from "../common/collections.ts";
import { FORGE } from "../messages/forge.ts";
import { format, sentences, type Message } from "../messages/message.ts";
import { renderSuggestion } from "../render/markdown.ts";
import { blockAround } from "../report/queries.ts";
import type { Report, SuggestionReport } from "../report/schema.ts";
import type { ForgeSettings } from "../settings/settings.ts";
import { sameCommit } from "./comment/commit-order.ts";

interface ChangedFile {
  readonly path: string;
  readonly oldPath: string;
  /** Empty where the forge gives none. */
  readonly patch: string;
}

/** One pull request's diff, and the comments on its lines. */
export interface Review {
  comments(): Promise<{ id: number; body: string; login: string | undefined; appliesTo: (head: string) => boolean }[]>;
  head(): Promise<string>;
  ownLogin(): Promise<string>;
  delete(id: number): Promise<unknown>;
  files(): Promise<ChangedFile[]>;
  textAt(path: string, head: string): Promise<string>;
  /** What follows the opening fence of a suggestion that replaces so many lines. Undefined if they are too many. */
  fence(lines: number): string | undefined;
  post(comment: { file: ChangedFile; first: number; last: number; head: string; body: string }): Promise<unknown>;
}

const MARKER = /^<!-- plansift:suggestion owner=(\w+) id=(\w+) -->/;

const digest = (...parts: unknown[]): string => hash(parts).slice(0, 12);

/** Where the head has the very lines, in the same block. The checkout's numbers are those of the test merge. */
function lineAtHead({ old, block }: SuggestionReport, head: string): number | undefined {
  const lines = head.split(/\r?\n/);
  const found = lines.flatMap((_, at) =>
    old.every((text, index) => lines[at + index] === text) && blockAround(lines, at) === block ? at + 1 : [],
  );
  return found.length === 1 ? found[0] : undefined;
}

/** A forge may refuse a range that is not within one hunk. */
function isInDiff(patch: string, first: number, last: number): boolean {
  const hunks = [...patch.matchAll(/^@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@/gm)];
  return hunks.some(([, start, length = "1"]) => Number(start) <= first && last < Number(start) + Number(length));
}

async function keep(
  review: Review,
  why: (error: unknown) => Message,
  report: Report,
  { commentKey, headSha }: ForgeSettings,
): Promise<Message[]> {
  const judged = report.plans.filter(({ suggestions, error }) => suggestions && error === undefined);
  const owners = new Set(judged.map(({ name }) => digest(commentKey, name)));
  const wanted = new Map(
    judged.flatMap(({ name, suggestions = [] }) =>
      suggestions.map(
        (one) => [digest(one.file, one.block, one.old, one.new), { ...one, owner: digest(commentKey, name) }] as const,
      ),
    ),
  );
  const marked = (await review.comments()).filter(({ body }) => MARKER.test(body));
  if (wanted.size + marked.length === 0) return [];
  const head = await review.head();
  // The run for the later commit decides.
  if (headSha !== undefined && !sameCommit(head, headSha)) return [];

  const errors = new Map<string, Message>();
  const failing = (what: Message) => (error: unknown) => {
    const message = sentences(what, why(error));
    errors.set(format(message), message);
  };
  const ownLogin = marked.length > 0 ? await review.ownLogin() : undefined;
  for (const { id, body, appliesTo } of marked.filter(({ login }) => login === ownLogin)) {
    const [, owner = "", own = ""] = MARKER.exec(body) ?? [];
    if ((appliesTo(head) && wanted.delete(own)) || !owners.has(owner)) continue;
    await review.delete(id).catch(failing(FORGE.suggestionNotRemoved));
  }
  const files = wanted.size > 0 ? await review.files() : [];
  const texts = new Map<string, Promise<string>>();
  const offer = async (id: string, suggestion: SuggestionReport & { owner: string }): Promise<void> => {
    const { file: path, old, owner } = suggestion;
    const [file, fence] = [files.find((one) => one.path === path), review.fence(old.length)];
    const text = fence && renderSuggestion(suggestion, fence);
    if (!file?.patch || !text) return;
    const first = lineAtHead(suggestion, await cached(texts, path, () => review.textAt(path, head)));
    if (first === undefined) return;
    const last = first + old.length - 1;
    if (!isInDiff(file.patch, first, last)) return;
    await review.post({
      file,
      first,
      last,
      head,
      body: `<!-- plansift:suggestion owner=${owner} id=${id} -->\n${text}`,
    });
  };
  for (const [id, one] of wanted) await offer(id, one).catch(failing(FORGE.suggestionNotPosted({ file: one.file })));
  return [...errors.values()];
}

/** Makes the pull request's suggestions those of the report. Says what the forge refused, and never throws. */
export async function suggest(
  open: (pull: number) => Review | Promise<Review>,
  whyNotPosted: (error: unknown, pull: number) => Message,
  report: Report,
  settings: ForgeSettings,
): Promise<Message[]> {
  const { prNumber } = settings;
  if (prNumber === undefined || !report.plans.some(({ suggestions }) => suggestions)) return [];
  const why = (error: unknown): Message => whyNotPosted(error, prNumber);
  try {
    return await keep(await open(prNumber), why, report, settings);
  } catch (error) {
    return [sentences(FORGE.suggestionsNotPosted, why(error))];
  }
}
