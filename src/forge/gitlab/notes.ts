import * as z from "zod/mini";
import { once } from "../../common/collections.ts";
import type { Comment, Comments } from "../forge.ts";
import { shaped } from "../http/api.ts";
import { user, type Client } from "./client.ts";

const note = z.object({
  id: z.int(),
  body: z.string(),
  author: z.nullish(user),
  system: z.boolean(),
  internal: z.nullish(z.boolean()),
  imported: z.nullish(z.boolean()),
  created_at: z.string(),
  updated_at: z.string(),
  position: z.nullish(z.object({ head_sha: z.nullish(z.string()) })),
});
type Note = z.output<typeof note>;

/** Oldest first. GitLab's own notes bear a person's name and quote commit titles, so they are left out. */
export async function notesOf(client: Client, pull: number): Promise<Note[]> {
  const query = { order_by: "created_at", sort: "asc", activity_filter: "only_comments" };
  return (await client.list(note, `${client.mergeRequest(pull)}/notes`, query)).filter(({ system }) => !system);
}

/** `page` is the project's, if it is known. */
export function commentsOf(client: Client, page: string | undefined): Comments {
  const notes = (pull: number): string => `${client.mergeRequest(pull)}/notes`;
  const commentOf = (pull: number, { id, body, author, ...rest }: Note): Comment => ({
    id,
    body,
    url: `${page === undefined ? "!" : `${page}/-/merge_requests/`}${pull}#note_${id}`,
    // An import puts a stranger's note under the importer's name.
    // A note does not say whether its author is a bot, so the check of approvers asks.
    author: author && !rest.imported ? { id: author.id, login: author.username, isBot: false } : undefined,
    isEdited: rest.updated_at !== rest.created_at,
    isHidden: rest.internal === true,
  });
  return {
    list: async (pull) => (await notesOf(client, pull)).map((one) => commentOf(pull, one)),
    create: async (pull, body) =>
      commentOf(pull, shaped(note, await client.api.request("POST", notes(pull), { body }))),
    async update(pull, id, body) {
      await client.api.request("PUT", `${notes(pull)}/${id}`, { body });
    },
    async delete(pull, id) {
      await client.api.request("DELETE", `${notes(pull)}/${id}`);
    },
    ownLogin: once(async () => (await client.get(user, "/user")).username),
  };
}
