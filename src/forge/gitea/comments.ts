import * as z from "zod/mini";
import type { Comment, Comments } from "../forge.ts";
import { shaped } from "../http/api.ts";
import { type Client } from "./client.ts";

const user = z.object({ id: z.int(), login: z.string() });
const comment = z.object({
  id: z.int(),
  body: z.string(),
  html_url: z.string(),
  user: z.nullish(user),
  original_author: z.optional(z.string()),
  created_at: z.string(),
  updated_at: z.string(),
});

function commentOf(answer: unknown): Comment {
  const { id, body, user: author, ...rest } = shaped(comment, answer);
  return {
    id,
    body,
    url: rest.html_url,
    // A comment that came with a migration is not its account's own. Gitea's own accounts have ids below 1.
    author: author && !rest.original_author ? { ...author, isBot: author.id < 1 } : undefined,
    isEdited: rest.updated_at !== rest.created_at,
  };
}

export function commentsOf(client: Client): Comments {
  const onPull = (pull: number): string => `${client.repo}/issues/${pull}/comments`;
  const one = (id: number): string => `${client.repo}/issues/comments/${id}`;
  return {
    // This list ignores the number of a page, and gives all.
    list: async (pull) => (await client.api.list(onPull(pull))).map(commentOf),
    create: async (pull, body) => commentOf(await client.api.request("POST", onPull(pull), { body })),
    async update(_, id, body) {
      await client.api.request("PATCH", one(id), { body });
    },
    async delete(_, id) {
      await client.api.request("DELETE", one(id));
    },
    ownLogin: async () => (await client.get(user, "/user")).login,
  };
}
