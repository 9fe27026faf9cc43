import type { Comment, Comments } from "../forge.ts";
import type { Client } from "./api/client.ts";
import { ownLogin } from "./api/identity.ts";
import type { Repository } from "./api/repository.ts";

export type IssueComment = Awaited<ReturnType<Client["issues"]["getComment"]>>["data"];

export function commentOf(comment: IssueComment): Comment {
  const { id, body = "", user, performed_via_github_app: via } = comment;
  return {
    id,
    body,
    url: comment.html_url,
    author: user ? { id: user.id, login: user.login, isBot: user.type !== "User" } : undefined,
    isEdited: comment.updated_at !== comment.created_at,
    // Octokit's types lack the field.
    isHidden: "minimized" in comment && Boolean(comment.minimized),
    app: via ? (via.slug ?? via.name) : undefined,
    nodeId: comment.node_id,
  };
}

export function commentsOf(open: () => Promise<Repository>): Comments {
  return {
    async list(pull) {
      const { client, at } = await open();
      const query = { ...at, issue_number: pull, per_page: 100 };
      return (await client.paginate(client.issues.listComments, query)).map(commentOf);
    },
    async create(pull, body) {
      const { client, at } = await open();
      return commentOf((await client.issues.createComment({ ...at, issue_number: pull, body })).data);
    },
    async update(_, id, body) {
      const { client, at } = await open();
      await client.issues.updateComment({ ...at, comment_id: id, body });
    },
    async delete(_, id) {
      const { client, at } = await open();
      await client.issues.deleteComment({ ...at, comment_id: id });
    },
    ownLogin: async () => ownLogin((await open()).client),
  };
}
