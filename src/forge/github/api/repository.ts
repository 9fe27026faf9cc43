import type { Access } from "../../../settings/settings.ts";
import { InputError } from "../../../errors.ts";
import type { Client } from "./client.ts";
import { GITHUB } from "../../../messages/github.ts";

export interface Repository {
  readonly client: Client;
  readonly at: { readonly owner: string; readonly repo: string };
}

/** Loads the client only now, so that a run which asks GitHub nothing does not pay for it. */
export async function openRepository({ repo: name = "", token, apiUrl, githubTimeout }: Access): Promise<Repository> {
  const [owner = "", repo] = name.split("/");
  if (repo === undefined) throw new InputError(GITHUB.noRepository);
  if (token === undefined) throw new InputError(GITHUB.noToken);
  return { client: (await import("./client.ts")).createClient(token, apiUrl, githubTimeout), at: { owner, repo } };
}

/** A file's text at a commit, or else on the default branch. */
export async function textAt({ client, at }: Repository, path: string, ref?: string): Promise<string> {
  const { data } = await client.repos.getContent({ ...at, path, ref });
  return "content" in data ? Buffer.from(data.content, "base64").toString() : "";
}
