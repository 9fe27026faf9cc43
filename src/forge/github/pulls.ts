import type { Pulls } from "../forge.ts";
import { InputError } from "../../errors.ts";
import type { Trigger } from "../../ci/actions/event.ts";
import { whyUnread } from "./api/errors.ts";
import type { Repository } from "./api/repository.ts";
import { GITHUB } from "../../messages/github.ts";
import { sentences } from "../../messages/message.ts";

type Of<Kind> = Extract<Trigger, { kind: Kind }>;

const QUEUE_REF = /^(?:refs\/heads\/)?gh-readonly-queue\/(.+)\/pr-(\d+)-([\da-f]+)$/;
/** Each costs a request, and a workflow's token has 1,000 an hour. */
const MAX_COMMITS = 100;

export function pullsOf(open: () => Promise<Repository>): Pulls {
  return {
    async get(pull) {
      const { client, at } = await open();
      const { user, head, merge_commit_sha: merge } = (await client.pulls.get({ ...at, pull_number: pull })).data;
      return { author: user.login, tips: merge ? [head.sha, merge] : [head.sha] };
    },
    async commits(pull) {
      const { client, at } = await open();
      const commits = await client.paginate(client.pulls.listCommits, { ...at, pull_number: pull, per_page: 100 });
      return commits.map(({ sha }) => sha);
    },
  };
}

/** The open pull request whose head is exactly this commit, of this branch, in this repository or fork. */
export async function pullOfHead({ client, at }: Repository, head: Of<"head">): Promise<number | undefined> {
  const label = `${head.repo.replace(/\/.*/, "")}:${head.branch}`;
  const pulls = await client.paginate(client.pulls.list, { ...at, head: label, state: "open", per_page: 100 });
  return pulls.find((pull) => pull.head.sha === head.headSha)?.number;
}

/** A merge queue can push several pull requests at once. */
export async function* pullsOfPush({ client, at }: Repository, push: Of<"push">): AsyncGenerator<number> {
  for (const sha of push.commits.slice(0, MAX_COMMITS)) {
    const query = { ...at, commit_sha: sha, per_page: 100 };
    for (const pull of await client.paginate(client.repos.listPullRequestsAssociatedWithCommit, query)) {
      // Anyone can open a pull request that holds the same commit.
      if (pull.merged_at && pull.base.ref === (push.branch ?? pull.base.ref)) yield pull.number;
    }
  }
}

/**
 * The payload names no pull request. But the queue keeps a branch for each, named after its number and the commit that
 * it is built on, which is the head of the branch ahead of it.
 */
export async function* pullsOfQueue(repository: Repository, { ref, formedAt }: Of<"queue">): AsyncGenerator<number> {
  const [, base, last, builtOn] = QUEUE_REF.exec(ref) ?? [];
  if (base === undefined || builtOn === undefined) throw new InputError(GITHUB.queueWithoutPull);
  yield Number(last);

  const entries = await queueBranches(repository, base);
  let parent = builtOn;
  for (let name = entries.get(parent); name !== undefined; name = entries.get(parent)) {
    entries.delete(parent);
    const [, , number, next] = QUEUE_REF.exec(name) ?? [];
    if (next === undefined) break;
    yield Number(number);
    parent = next;
  }
  if (formedAt !== undefined) yield* await mergedMeanwhile(repository, base, parent, formedAt);
}

/** The name of each of the queue's branches, by its head. */
async function queueBranches({ client, at }: Repository, base: string): Promise<Map<string, string>> {
  try {
    const refs = await client.paginate(client.git.listMatchingRefs, { ...at, ref: `heads/gh-readonly-queue/${base}/` });
    return new Map(refs.map(({ ref, object }) => [object.sha, ref]));
  } catch (error) {
    throw new InputError(sentences(GITHUB.queueNotListed, whyUnread(error, "contents: read")));
  }
}

/** Those ahead in the group lose their branches when they merge, which may be while this job plans. */
async function mergedMeanwhile(
  { client, at }: Repository,
  base: string,
  tip: string,
  since: string,
): Promise<number[]> {
  const query = { ...at, base, state: "closed", sort: "updated", direction: "desc", per_page: 100 } as const;
  const { data: pulls } = await client.pulls.list(query);
  const time = (pull?: { merged_at: string | null }): number => Date.parse(pull?.merged_at ?? "");
  const until = time(pulls.find((pull) => pull.merge_commit_sha === tip));
  return pulls.filter((pull) => Date.parse(since) < time(pull) && time(pull) <= until).map(({ number }) => number);
}
