import type { Remote, Target } from "../../base/remote.ts";
import { entryOf } from "../../base/tree.ts";
import { once } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { blobReader } from "../blobs.ts";
import { statusOf } from "../http/status.ts";
import { whyUnread } from "./api/errors.ts";
import type { Repository } from "./api/repository.ts";
import { defaultTarget, targetOfEvent, targetOfPull } from "../../ci/actions/target.ts";
import { BASE } from "../../messages/base.ts";
import { sentences } from "../../messages/message.ts";

type Open = () => Promise<Repository>;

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

/** `tip` is the commit that the workflow runs on. `pullNumber` finds a pull request that the event does not describe. */
export function remoteOf(
  open: Open,
  event: unknown,
  tip: string | undefined,
  pullNumber: () => Promise<number | undefined>,
): Remote {
  async function target(): Promise<Target | undefined> {
    const named = targetOfEvent(event, tip);
    if (named) return named;
    const number = await pullNumber().catch((error: unknown) => Promise.reject(new InputError(whyUnread(error))));
    if (number === undefined) return defaultTarget(event, tip);
    const get = ({ client, at }: Repository): Promise<Target> =>
      client.pulls.get({ ...at, pull_number: number }).then(({ data }) => ({ tip, ...targetOfPull(data) }));
    return asking(open, get, "pull-requests: read");
  }

  const blob = (sha: string): Promise<Buffer> =>
    asking(open, async ({ client, at }) => {
      const { data } = await client.git.getBlob({ ...at, file_sha: sha });
      return Buffer.from(data.content, "base64");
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
      if (data.truncated) throw new InputError(sentences(BASE.tooManyFiles, BASE.fetch));
      const files = data.tree.filter(({ type }) => type !== "tree");
      return new Map(files.map((file) => [file.path, entryOf(file.mode, file.sha)]));
    },
    blobs: blobReader(blob),
  };
}
