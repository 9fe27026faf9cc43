import type { Review } from "../suggestions.ts";
import { ownLogin } from "./api/identity.ts";
import { textAt, type Repository } from "./api/repository.ts";

export function reviewOf({ client, at }: Repository, number: number): Review {
  const pull = { ...at, pull_number: number };
  return {
    async comments() {
      const all = await client.paginate(client.pulls.listReviewComments, { ...pull, per_page: 100 });
      // One whose lines were edited since has no line. One whose author is gone has no user.
      return all.map(({ id, body, line, user }) => ({
        id,
        body,
        login: (user as typeof user | null)?.login,
        appliesTo: () => typeof line === "number",
      }));
    },
    head: async () => (await client.pulls.get(pull)).data.head.sha,
    ownLogin: () => ownLogin(client),
    delete: (id) => client.pulls.deleteReviewComment({ ...at, comment_id: id }),
    async files() {
      const all = await client.paginate(client.pulls.listFiles, { ...pull, per_page: 100 });
      return all.map(({ filename: path, previous_filename: oldPath = path, patch = "" }) => ({ path, oldPath, patch }));
    },
    textAt: (path, head) => textAt({ client, at }, path, head),
    fence: () => "suggestion",
    post({ file: { path }, first, last: line, head, body }) {
      const range = first < line ? ({ start_line: first, start_side: "RIGHT" } as const) : {};
      return client.pulls.createReviewComment({ ...pull, commit_id: head, path, body, side: "RIGHT", line, ...range });
    },
  };
}
