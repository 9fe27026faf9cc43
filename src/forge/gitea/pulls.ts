import * as z from "zod/mini";
import type { Trigger } from "../../ci/actions/event.ts";
import type { Pulls } from "../forge.ts";
import { noneIf, type Client } from "./client.ts";

/** Each costs a request. */
const MAX_COMMITS = 100;

/** Gitea otherwise works out each commit's diff and signature. */
export const HASHES_ONLY = { stat: "false", files: "false", verification: "false" };

export const commit = z.object({ sha: z.string() });
const pull = z.object({
  number: z.int(),
  user: z.object({ login: z.string() }),
  base: z.object({ sha: z.string(), ref: z.string() }),
  head: commit,
  merged: z.boolean(),
  merge_base: z.string(),
  merge_commit_sha: z.nullish(z.string()),
});

export const getPull = (client: Client, number: number): Promise<z.output<typeof pull>> =>
  client.get(pull, `${client.repo}/pulls/${number}`);

export function pullsOf(client: Client): Pulls {
  return {
    async get(number) {
      const { user, head } = await getPull(client, number);
      return { author: user.login, tips: [head.sha] };
    },
    async commits(number) {
      const newestFirst = await client.list(commit, `${client.repo}/pulls/${number}/commits`, HASHES_ONLY);
      return newestFirst.map(({ sha }) => sha).reverse();
    },
  };
}

/** Gitea finds a pull request only by the commit that merged it. */
export async function* pullsOfPush(client: Client, push: Extract<Trigger, { kind: "push" }>): AsyncGenerator<number> {
  for (const sha of push.commits.slice(0, MAX_COMMITS)) {
    const found = await client.get(pull, `${client.repo}/commits/${sha}/pull`).catch(noneIf(404));
    if (found?.merged && found.base.ref === (push.branch ?? found.base.ref)) yield found.number;
  }
}
