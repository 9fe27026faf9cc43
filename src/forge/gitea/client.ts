import * as z from "zod/mini";
import { InputError } from "../../errors.ts";
import { GITEA } from "../../messages/gitea.ts";
import type { ForgeSettings } from "../../settings/settings.ts";
import { createApi, shaped, type Api } from "../http/api.ts";
import { statusOf } from "../http/status.ts";

const MAX_PAGES = 100;

/** For a `catch`, where this status means that there is no such thing. */
export const noneIf =
  (status: number) =>
  (error: unknown): undefined => {
    if (statusOf(error) !== status) throw error;
  };

/** The items of each page, up to the first that is empty. */
export async function allPages<T>(pageOf: (page: number) => Promise<readonly T[]>): Promise<T[]> {
  const pages: (readonly T[])[] = [];
  while (pages.length < MAX_PAGES) {
    const page = await pageOf(pages.length + 1);
    if (page.length === 0) return pages.flat();
    pages.push(page);
  }
  throw new InputError(GITEA.tooManyPages({ max: MAX_PAGES }));
}

/** A missing token or repository is an error only once something is asked. */
export class Client {
  #api: Api | undefined;

  constructor(private readonly settings: ForgeSettings) {}

  get api(): Api {
    const { apiUrl, token, githubTimeout } = this.settings;
    if (token === undefined) throw new InputError(GITEA.noToken);
    return (this.#api ??= createApi(apiUrl, { authorization: `token ${token}` }, githubTimeout));
  }

  /** The repository's path in the API. */
  get repo(): string {
    if (this.settings.repo === undefined) throw new InputError(GITEA.noRepository);
    return `/repos/${this.settings.repo}`;
  }

  async get<T>(shape: z.ZodMiniType<T>, path: string): Promise<T> {
    return shaped(shape, await this.api.request("GET", path));
  }

  /** Asks for pages by number: some lists have no links, and the links name the public address, which a runner may not use. */
  list<T>(item: z.ZodMiniType<T>, path: string, query: Readonly<Record<string, string>> = {}): Promise<T[]> {
    const search = (page: number): string => String(new URLSearchParams({ ...query, limit: "50", page: String(page) }));
    return allPages((page) => this.get(z.array(item), `${path}?${search(page)}`));
  }
}
