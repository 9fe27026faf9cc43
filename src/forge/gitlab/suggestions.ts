import * as z from "zod/mini";
import { once } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { GITLAB } from "../../messages/gitlab.ts";
import type { Comments } from "../forge.ts";
import type { Review } from "../suggestions.ts";
import type { Client } from "./client.ts";
import { readMergeRequest } from "./merge-requests.ts";
import { notesOf } from "./notes.ts";

/** A suggestion reaches this far above the line that it is on. */
const MAX_LINES_ABOVE = 100;

const changedFile = z.object({ old_path: z.string(), new_path: z.string(), diff: z.string() });

/** The number that a line of the patch had before. Undefined for one that was added. */
function oldLineOf(patch: string, line: number): number | undefined {
  let [before, after] = [0, 0];
  for (const row of patch.split("\n")) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(row);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    else if (row.startsWith("-")) before++;
    else if (/^[+ ]/.test(row)) {
      const old = row.startsWith(" ") ? before++ : undefined;
      if (after++ === line) return old;
    }
  }
  return undefined;
}

export function reviewOf(client: Client, comments: Comments, pull: number): Review {
  const path = client.mergeRequest(pull);
  const refs = once(async () => {
    const { diff_refs: found } = await readMergeRequest(client, pull);
    if (!found) throw new InputError(GITLAB.noDiff);
    return found;
  });
  return {
    // GitLab moves a note to each new head for as long as its line is not edited.
    comments: async () =>
      (await notesOf(client, pull)).map(({ id, body, author, position }) => ({
        id,
        body,
        login: author?.username,
        appliesTo: (head) => position?.head_sha === head,
      })),
    head: async () => (await refs()).head_sha,
    ownLogin: () => comments.ownLogin(),
    delete: (id) => comments.delete(pull, id),
    files: async () =>
      (await client.list(changedFile, `${path}/diffs`)).map((file) => ({
        path: file.new_path,
        oldPath: file.old_path,
        patch: file.diff,
      })),
    async textAt(file, head) {
      const at = `${client.project}/repository/files/${encodeURIComponent(file)}?ref=${head}`;
      return Buffer.from((await client.get(z.object({ content: z.string() }), at)).content, "base64").toString();
    },
    fence: (lines) => (lines - 1 > MAX_LINES_ABOVE ? undefined : `suggestion:-${lines - 1}+0`),
    async post({ file, last, body }) {
      const paths = { old_path: file.oldPath, new_path: file.path };
      const lines = { old_line: oldLineOf(file.patch, last), new_line: last };
      const position = { position_type: "text", ...(await refs()), ...paths, ...lines };
      await client.api.request("POST", `${path}/discussions`, { body, position });
    },
  };
}
