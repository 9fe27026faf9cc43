import * as z from "zod/mini";
import { InputError } from "../../errors.ts";
import { GITLAB } from "../../messages/gitlab.ts";
import type { ForgeSettings } from "../../settings/settings.ts";
import { createApi, shaped, type Api } from "../http/api.ts";

export const user = z.object({ id: z.int(), username: z.string() });

/** A missing token is an error only once something is asked. */
export class Client {
  #api: Api | undefined;
  /** The project's path in the API. */
  readonly project: string;

  constructor(private readonly settings: ForgeSettings) {
    this.project = `/projects/${encodeURIComponent(settings.repo ?? "")}`;
  }

  get api(): Api {
    const { apiUrl, token, githubTimeout } = this.settings;
    if (token === undefined) throw new InputError(GITLAB.noToken);
    return (this.#api ??= createApi(apiUrl, { "private-token": token }, githubTimeout));
  }

  mergeRequest(number: number): string {
    return `${this.project}/merge_requests/${number}`;
  }

  async get<T>(shape: z.ZodMiniType<T>, path: string): Promise<T> {
    return shaped(shape, await this.api.request("GET", path));
  }

  async list<T>(item: z.ZodMiniType<T>, path: string, query: Readonly<Record<string, string>> = {}): Promise<T[]> {
    const search = String(new URLSearchParams({ ...query, per_page: "100" }));
    return shaped(z.array(item), await this.api.list(`${path}?${search}`));
  }

  /** GraphQL is at `/api/graphql`, beside `/api/v4`. */
  async query<T>(data: z.ZodMiniType<T>, query: string, variables: object): Promise<T> {
    return shaped(z.object({ data }), await this.api.request("POST", "/../graphql", { query, variables })).data;
  }
}
