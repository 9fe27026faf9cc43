import * as z from "zod/mini";
import type { Remote, Target } from "../../base/remote.ts";
import { entryOf } from "../../base/tree.ts";
import { once } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { blobReader } from "../blobs.ts";
import { statusOf } from "../http/status.ts";
import type { Client } from "./client.ts";
import { whyUnread } from "./errors.ts";
import { readMergeRequest } from "./merge-requests.ts";

const hash = z.string().check(z.regex(/^[\da-f]{40,64}$/));
const entry = z.object({ id: hash, type: z.string(), path: z.string(), mode: z.string() });

function explained(error: unknown): never {
  throw new InputError(whyUnread(error));
}

/** `named` is the target in the job's variables, which spares a request. */
export function remoteOf(client: Client, pull: number | undefined, named: Target | undefined): Remote {
  const repository = `${client.project}/repository`;
  return {
    target: once(async () => {
      if (named !== undefined || pull === undefined) return named;
      const found = await readMergeRequest(client, pull).catch(explained);
      return { branch: found.target_branch, commit: found.diff_refs?.base_sha ?? undefined, head: found.sha };
    }),
    async mergeBase(ref, commit) {
      const refs = String(new URLSearchParams([ref, commit].map((one): [string, string] => ["refs[]", one])));
      try {
        return (await client.get(z.object({ id: hash }), `${repository}/merge_base?${refs}`)).id;
      } catch (error) {
        // 400 is for a ref that is not there, and 404 for two that share no commit.
        return statusOf(error) === 400 || statusOf(error) === 404 ? undefined : explained(error);
      }
    },
    async tree(ref) {
      const query = { ref, recursive: "true", pagination: "keyset" };
      const entries = await client.list(entry, `${repository}/tree`, query).catch(explained);
      const files = entries.filter(({ type }) => type !== "tree");
      return new Map(files.map(({ path, mode, id }) => [path, entryOf(mode, id)]));
    },
    blobs: blobReader(async (sha) => {
      const blob = await client.get(z.object({ content: z.string() }), `${repository}/blobs/${sha}`).catch(explained);
      return Buffer.from(blob.content, "base64");
    }),
  };
}
