import { ISSUE_LOG } from "../../messages/issue.ts";
import type { Issue, Issues } from "../forge.ts";
import type { Repository } from "./api/repository.ts";

interface Answer {
  readonly number: number;
  readonly body?: string | null;
  readonly html_url: string;
  readonly user: { readonly login: string } | null;
}

function issueOf({ number, body, html_url: url, user }: Answer): Issue {
  return { number, body: body ?? "", url, author: user?.login };
}

export function issuesOf(open: () => Promise<Repository>): Issues {
  async function edit(number: number, change: { body: string } | { state: "closed" }): Promise<void> {
    const { client, at } = await open();
    await client.issues.update({ ...at, issue_number: number, ...change });
  }
  return {
    async listOpen() {
      const { client, at } = await open();
      const all = await client.paginate(client.issues.listForRepo, { ...at, state: "open", per_page: 100 });
      return all.filter((one) => !one.pull_request).map(issueOf);
    },
    async create(title, body) {
      const { client, at } = await open();
      return issueOf((await client.issues.create({ ...at, title, body })).data);
    },
    update: (number, body) => edit(number, { body }),
    close: (number) => edit(number, { state: "closed" }),
    async comment(number, body) {
      const { client, at } = await open();
      await client.issues.createComment({ ...at, issue_number: number, body });
    },
    async defaultBranch() {
      const { client, at } = await open();
      return (await client.repos.get({ ...at })).data.default_branch;
    },
    whyRefused: ISSUE_LOG.githubRefused,
  };
}
