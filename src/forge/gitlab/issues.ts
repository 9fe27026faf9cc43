import * as z from "zod/mini";
import { ISSUE_LOG } from "../../messages/issue.ts";
import type { Issue, Issues } from "../forge.ts";
import { shaped } from "../http/api.ts";
import { user, type Client } from "./client.ts";

const issue = z.object({
  iid: z.int(),
  description: z.nullish(z.string()),
  web_url: z.string(),
  author: z.nullish(user),
});
const project = z.object({ default_branch: z.string() });

function issueOf({ iid, description, web_url: url, author }: z.output<typeof issue>): Issue {
  return { number: iid, body: description ?? "", url, author: author?.username };
}

export function issuesOf(client: Client): Issues {
  const all = `${client.project}/issues`;
  return {
    listOpen: async () => (await client.list(issue, all, { state: "opened", scope: "created_by_me" })).map(issueOf),
    create: async (title, description) =>
      issueOf(shaped(issue, await client.api.request("POST", all, { title, description }))),
    async update(number, description) {
      await client.api.request("PUT", `${all}/${number}`, { description });
    },
    async close(number) {
      await client.api.request("PUT", `${all}/${number}`, { state_event: "close" });
    },
    async comment(number, body) {
      await client.api.request("POST", `${all}/${number}/notes`, { body });
    },
    defaultBranch: async () => (await client.get(project, client.project)).default_branch,
    whyRefused: ISSUE_LOG.gitlabRefused,
  };
}
