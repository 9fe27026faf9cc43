import * as z from "zod/mini";
import type { Pulls } from "../forge.ts";
import { user, type Client } from "./client.ts";

const commit = z.string().check(z.regex(/^[\da-f]{7,64}$/));
const mergeRequest = z.object({
  author: user,
  sha: commit,
  target_branch: z.string(),
  /** Empty for a moment after the merge request is opened. */
  diff_refs: z.nullish(z.object({ base_sha: z.nullable(commit), start_sha: commit, head_sha: commit })),
});

export const readMergeRequest = (client: Client, pull: number): Promise<z.output<typeof mergeRequest>> =>
  client.get(mergeRequest, client.mergeRequest(pull));

export function pullsOf(client: Client): Pulls {
  return {
    async get(pull) {
      const { author, sha } = await readMergeRequest(client, pull);
      return { author: author.username, tips: [sha] };
    },
    async commits(pull) {
      const newestFirst = await client.list(z.object({ id: commit }), `${client.mergeRequest(pull)}/commits`);
      return newestFirst.map(({ id }) => id).reverse();
    },
  };
}
