import * as z from "zod/mini";
import type { Remote, Target } from "../../base/remote.ts";
import { entryOf, isBlobOf, type Tree } from "../../base/tree.ts";
import { defaultTarget, targetOfEvent, targetOfPull } from "../../ci/actions/target.ts";
import { once, unique } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { BASE } from "../../messages/base.ts";
import { GITEA } from "../../messages/gitea.ts";
import { sentences } from "../../messages/message.ts";
import type { ForgeSettings } from "../../settings/settings.ts";
import { blobReader } from "../blobs.ts";
import { allPages, noneIf, type Client } from "./client.ts";
import { whyUnread } from "./errors.ts";
import { commit, getPull, HASHES_ONLY } from "./pulls.ts";

const withParents = z.extend(commit, { parents: z.nullish(z.array(commit)) });
const entry = z.object({ path: z.string(), mode: z.string(), type: z.string(), sha: z.string() });
const treePage = z.object({ tree: z.nullable(z.array(entry)) });
const blob = z.object({ content: z.nullish(z.string()) });

const explained = <T>(answer: Promise<T>): Promise<T> =>
  answer.catch((error: unknown) => Promise.reject(new InputError(whyUnread(error))));

const commitsPath = (client: Client, query: Readonly<Record<string, string>>): string =>
  `${client.repo}/commits?${String(new URLSearchParams({ ...HASHES_ONLY, ...query, limit: "1" }))}`;

/**
 * Gitea's comparison names no merge base, and the pull request's is about its newest head. So this lists the commits
 * that `ref` lacks, and takes the latest of the parents at which they end.
 */
async function mergeBaseOf(client: Client, ref: string, own: string): Promise<string | undefined> {
  const resolve = (name: string): Promise<{ sha: string } | undefined> =>
    client
      .get(commit, `${client.repo}/git/commits/${encodeURIComponent(name)}?${String(new URLSearchParams(HASHES_ONLY))}`)
      .catch(noneIf(422))
      .catch(noneIf(404));
  const [target, head] = await Promise.all([resolve(ref), resolve(own)]);
  if (!target || !head) return undefined;
  const ahead = await client.list(withParents, `${client.repo}/commits`, { ...HASHES_ONLY, sha: own, not: target.sha });
  if (ahead.length === 0) return own;
  const listed = new Set(ahead.map(({ sha }) => sha));
  const ends = ahead.flatMap(({ parents }) => parents ?? []).filter(({ sha }) => !listed.has(sha));
  let latest: string | undefined;
  for (const sha of unique(ends.map((end) => end.sha))) {
    const beyond = latest && (await client.get(z.array(commit), commitsPath(client, { sha: latest, not: sha })));
    if (!beyond || beyond.length === 0) latest = sha;
  }
  return latest;
}

async function treeOf(client: Client, sha: string): Promise<Tree> {
  const path = `${client.repo}/git/trees/${sha}?recursive=true`;
  const entries = await allPages(async (page) => (await client.get(treePage, `${path}&page=${page}`)).tree ?? []);
  return new Map(
    entries.filter(({ type }) => type !== "tree").map((file) => [file.path, entryOf(file.mode, file.sha)]),
  );
}

async function blobOf(client: Client, sha: string): Promise<Buffer> {
  const bytes = Buffer.from((await client.get(blob, `${client.repo}/git/blobs/${sha}`)).content ?? "", "base64");
  // Gitea leaves out the content of a large file, and says nothing.
  if (!isBlobOf(sha, bytes)) throw new InputError(sentences(GITEA.fileTooLarge, BASE.fetch));
  return bytes;
}

/** `tip` is the commit that the workflow runs on. */
export function remoteOf(client: Client, { event, prNumber }: ForgeSettings, tip: string | undefined): Remote {
  async function target(): Promise<Target | undefined> {
    const named = targetOfEvent(event, tip);
    if (named || prNumber === undefined) return named ?? defaultTarget(event, tip);
    const pull = await getPull(client, prNumber);
    // `base.sha` follows the branch, which after the merge holds the change itself.
    return { tip, ...targetOfPull(pull), ...(pull.merged && { commit: pull.merge_base }) };
  }

  return {
    target: once(() => explained(target())),
    mergeBase: (ref, own) => explained(mergeBaseOf(client, ref, own)),
    tree: (sha) => explained(treeOf(client, sha)),
    blobs: blobReader((sha) => explained(blobOf(client, sha))),
  };
}
