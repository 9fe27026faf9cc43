import * as z from "zod/mini";
import { ISSUE_LOG } from "../../messages/issue.ts";
import type { Issue, Issues } from "../forge.ts";
import { shaped } from "../http/api.ts";
import type { Client } from "./client.ts";

const issue = z.object({
  number: z.int(),
  body: z.string(),
  html_url: z.string(),
  user: z.nullish(z.object({ login: z.string() })),
  original_author: z.optional(z.string()),
});

function issueOf({ number, body, html_url: url, user, original_author: original }: z.output<typeof issue>): Issue {
  // An issue that came with a migration is not its account's own.
  return { number, body, url, author: original ? undefined : user?.login };
}

export function issuesOf(client: Client): Issues {
  const all = (): string => `${client.repo}/issues`;
  return {
    listOpen: async () => (await client.list(issue, all(), { state: "open", type: "issues" })).map(issueOf),
    create: async (title, body) => issueOf(shaped(issue, await client.api.request("POST", all(), { title, body }))),
    async update(number, body) {
      await client.api.request("PATCH", `${all()}/${number}`, { body });
    },
    async close(number) {
      await client.api.request("PATCH", `${all()}/${number}`, { state: "closed" });
    },
    async comment(number, body) {
      await client.api.request("POST", `${all()}/${number}/comments`, { body });
    },
    defaultBranch: async () => (await client.get(z.object({ default_branch: z.string() }), client.repo)).default_branch,
    whyRefused: ISSUE_LOG.giteaRefused,
  };
}
