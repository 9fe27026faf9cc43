import * as z from "zod/mini";
import type { Remote, Target } from "../base/remote.ts";
import { branchName } from "../base/targets.ts";
import { entryOf } from "../base/tree.ts";
import { once } from "../collections.ts";
import { InputError } from "../errors.ts";
import { statusOf } from "./api/faults.ts";
import { whyUnread, type Repository } from "./api/repository.ts";

type Open = () => Promise<Repository>;

const commit = z.string().check(z.regex(/^(?!0+$)[\da-f]{7,64}$/i));
const branch = z.optional(z.string());
const pull = z.object({
  base: z.object({ sha: commit, ref: branch }),
  head: z.object({ sha: commit }),
  merged: z.nullish(z.boolean()),
  merge_commit_sha: z.nullish(z.string()),
});
const pullRequest = z.object({ pull_request: pull });
const mergeGroup = z.object({ merge_group: z.object({ base_sha: commit, base_ref: branch }) });
const push = z.object({ before: commit, after: commit, ref: z.string(), forced: z.optional(z.boolean()) });
const repository = z.object({ repository: z.object({ default_branch: z.string() }) });
const schedule = z.object({ schedule: z.string() });

/** Each costs a request, and a workflow's token has 1,000 an hour. */
const MAX_FILES = 300;
const AT_ONCE = 8;
const FETCH = "Give the checkout `fetch-depth: 0` and no filter, so that git has the base.";

async function asking<T>(
  open: Open,
  ask: (repository: Repository) => Promise<T>,
  permission = "contents: read",
): Promise<T> {
  try {
    return await ask(await open());
  } catch (error) {
    throw new InputError(whyUnread(error, permission));
  }
}

function targetOfPull({ base, head, merged, merge_commit_sha: merge }: z.output<typeof pull>): Target {
  return { branch: base.ref, commit: base.sha, head: head.sha, merge: (merged && merge) || undefined };
}

function targetOfEvent(event: unknown): Target | undefined {
  const own = pullRequest.safeParse(event).data?.pull_request;
  if (own) return targetOfPull(own);
  const group = mergeGroup.safeParse(event).data?.merge_group;
  // `base_sha` is the entry ahead in the queue, which is not merged yet, and whose changes are in this plan too.
  if (group?.base_ref !== undefined) return { branch: branchName(group.base_ref) };
  if (group) return { commit: group.base_sha, isBehindTip: true };
  const pushed = push.safeParse(event).data;
  return pushed && { commit: pushed.before, tip: pushed.after, isBehindTip: pushed.forced !== true };
}

/** `tip` is the commit that the workflow runs on. `pullNumber` finds a pull request that the event does not describe. */
export function remoteOf(
  open: Open,
  event: unknown,
  tip: string | undefined,
  pullNumber: () => Promise<number | undefined>,
): Remote {
  async function target(): Promise<Target | undefined> {
    const named = targetOfEvent(event);
    if (named) return { tip, ...named };
    const number = await pullNumber().catch((error: unknown) => Promise.reject(new InputError(whyUnread(error))));
    if (number !== undefined) {
      const get = ({ client, at }: Repository): Promise<Target> =>
        client.pulls.get({ ...at, pull_number: number }).then(({ data }) => targetOfPull(data));
      return { tip, ...(await asking(open, get, "pull-requests: read")) };
    }
    const name = repository.safeParse(event).data?.repository.default_branch;
    if (name !== undefined) return { tip, branch: name, isDefault: true };
    // A schedule runs on the default branch, which its event may not name.
    return schedule.safeParse(event).success ? { tip, commit: tip, isBehindTip: true } : undefined;
  }

  let fetched = 0;
  const blob = (sha: string): Promise<[string, Buffer]> =>
    asking(open, async ({ client, at }) => {
      const { data } = await client.git.getBlob({ ...at, file_sha: sha });
      return [sha, Buffer.from(data.content, "base64")];
    });

  return {
    target: once(target),
    mergeBase: (ref, own) =>
      asking(open, ({ client, at }) =>
        client.repos.compareCommitsWithBasehead({ ...at, basehead: `${ref}...${own}`, per_page: 1 }).then(
          ({ data }) => data.merge_base_commit.sha,
          (error: unknown) => {
            if (statusOf(error) !== 404) throw error;
            return undefined;
          },
        ),
      ),
    async tree(sha) {
      const query = { tree_sha: sha, recursive: "1" };
      const { data } = await asking(open, ({ client, at }) => client.git.getTree({ ...at, ...query }));
      if (data.truncated) throw new InputError(`The repository has more files than GitHub lists. ${FETCH}`);
      const files = data.tree.filter(({ type }) => type !== "tree");
      return new Map(files.map((file) => [file.path, entryOf(file.mode, file.sha)]));
    },
    async blobs(shas) {
      if ((fetched += shas.length) > MAX_FILES)
        throw new InputError(`More than ${MAX_FILES} source files differ from the base. ${FETCH}`);
      const blobs: [string, Buffer][] = [];
      for (let at = 0; at < shas.length; at += AT_ONCE)
        blobs.push(...(await Promise.all(shas.slice(at, at + AT_ONCE).map(blob))));
      return new Map(blobs);
    },
  };
}
