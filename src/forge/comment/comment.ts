import { InputError } from "../../errors.ts";
import type { Comment, Forge } from "../forge.ts";
import { isRefusal, statusOf } from "../http/status.ts";
import { isLater, sameCommit } from "./commit-order.ts";
import { markedSha, markerStart, withMarker, withoutMarker } from "./marker.ts";

export interface CommentTarget {
  readonly prNumber: number;
  readonly key: string;
  readonly headSha?: string;
}

export interface Draft {
  readonly markdown: string;
  /** Whether to post a comment where there is none. */
  readonly starts: boolean;
  readonly blocked: boolean;
}

export interface Posted {
  readonly did: "posted" | "updated" | "kept";
  readonly url: string;
  /** The later commit whose report the comment holds instead of this run's. */
  readonly laterSha?: string;
  /** The addresses of other comments of ours that could not be edited or deleted. */
  readonly leftOver: readonly string[];
}

/** Makes our one comment on the pull request say what the draft does, unless it tells of a later commit. */
export async function ensureComment(forge: Forge, target: CommentTarget, draft: Draft): Promise<Posted | undefined> {
  const { prNumber, key, headSha } = target;
  const body = withMarker(draft.markdown, key, headSha);
  let failure: { error: unknown; final: boolean } | undefined;

  for (let retries = 0; ; retries++) {
    const ours = await findOurs(forge, target);
    const settled = await settle(forge, target, draft, ours);
    if (settled) return failure && settled.did === "kept" ? { ...settled, did: "posted" } : settled;
    if (failure?.final) throw failure.error;
    if (ours.length === 0 && !draft.starts) return undefined;
    try {
      return await afterPosting(forge, target, draft, await forge.comments.create(prNumber, body));
    } catch (error) {
      if (error instanceof InputError || (statusOf(error) ?? 500) < 500) throw error;
      // It may have taken effect all the same, which only another look can tell.
      failure = { error, final: !(await forge.beforeRetry(retries)) };
    }
  }
}

/** Another job may have posted between our look and our post. */
async function afterPosting(forge: Forge, target: CommentTarget, draft: Draft, created: Comment): Promise<Posted> {
  const posted: Posted = { did: "posted", url: created.url, leftOver: [] };
  try {
    const ours = await findOurs(forge, target, created.author?.login);
    return { ...posted, ...(await settle(forge, target, draft, ours)), did: "posted" };
  } catch {
    // The comment is there, and the next run removes any twin.
    return posted;
  }
}

/** Oldest first. Anyone can paste a marker, so the author has to match too. */
async function findOurs(forge: Forge, target: CommentTarget, login?: string): Promise<Comment[]> {
  const comments = await forge.comments.list(target.prNumber);
  const marked = comments.filter(({ body }) => body.startsWith(markerStart(target.key)));
  if (marked.length === 0) return [];
  const author = login ?? (await forge.comments.ownLogin());
  // Pages shift when a comment is added or deleted, and one listed twice must not be deleted as its own twin.
  return [...new Map(marked.filter((one) => one.author?.login === author).map((own) => [own.id, own])).values()];
}

/**
 * Leaves the right text in the oldest comment that we may edit, a visible one first, and deletes the rest. Racing jobs
 * choose the same one, so they never delete each other's. Undefined if none could take the text.
 */
async function settle(forge: Forge, target: CommentTarget, draft: Draft, ours: Comment[]): Promise<Posted | undefined> {
  const { body, laterSha } = await rightBody(forge, target, draft, ours);
  const mustBeSeen = draft.blocked && laterSha === undefined;
  for (const comment of [
    ...ours.filter((own) => !own.isHidden),
    ...(mustBeSeen ? [] : ours.filter((own) => own.isHidden)),
  ]) {
    const kept = says(comment, body);
    try {
      if (!kept) await forge.comments.update(target.prNumber, comment.id, body);
    } catch (error) {
      if (isRefusal(error)) continue;
      throw error;
    }
    const leftOver = [];
    for (const { id, url } of ours.filter((other) => other !== comment)) {
      try {
        await forge.comments.delete(target.prNumber, id);
      } catch (error) {
        if (statusOf(error) !== 404) leftOver.push(url);
      }
    }
    return { did: kept ? "kept" : "updated", url: comment.url, laterSha, leftOver };
  }
  return undefined;
}

/** A new commit alone is a change: the marker is how a later re-run of the old commit knows to leave the text. */
function says({ body: present }: Comment, body: string): boolean {
  const [was, is] = [markedSha(present), markedSha(body)];
  const sameSha = is === undefined || (was !== undefined && sameCommit(was, is));
  return sameSha && withoutMarker(present) === withoutMarker(body);
}

/** This run's text, or that of the comment about the latest commit. */
async function rightBody(
  forge: Forge,
  target: CommentTarget,
  draft: Draft,
  ours: Comment[],
): Promise<{ body: string; laterSha?: string }> {
  let right: { body: string; laterSha?: string } = { body: withMarker(draft.markdown, target.key, target.headSha) };
  for (const { body } of ours) {
    const [theirs, latest] = [markedSha(body), markedSha(right.body)];
    if (theirs === undefined || latest === undefined) continue;
    try {
      if (await isLater(forge.pulls, target.prNumber, theirs, latest)) right = { body, laterSha: theirs };
    } catch (error) {
      // Where the order cannot be learnt, an outdated warning does less harm than an outdated all-clear.
      if (!draft.blocked) throw error;
    }
  }
  return right;
}
