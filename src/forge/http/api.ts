import type * as z from "zod/mini";
import { persistentFetch } from "./retry.ts";
import { TimeBudget } from "./time-budget.ts";

/** A JSON API. A path starts with a slash and holds its query. The caller checks the shape of each answer. */
export interface Api {
  readonly budget: TimeBudget;
  request(method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE", path: string, body?: unknown): Promise<unknown>;
  /** The items of every page, by the `link` header. */
  list(path: string): Promise<unknown[]>;
}

/** `headers` hold the token. All the requests of one Api share one limit on time, so a run should make only one. */
export function createApi(apiUrl: string, headers: Readonly<Record<string, string>>, timeoutSeconds: number): Api {
  const budget = new TimeBudget(timeoutSeconds * 1000);
  const send = persistentFetch(budget, apiUrl);
  const root = apiUrl.replace(/(?<!\/)\/+$/, "");
  const usual = { accept: "application/json", "content-type": "application/json", "user-agent": "plansift" };

  async function ask(method: string, url: string, body?: unknown): Promise<{ data: unknown; next?: string }> {
    const response = await send(url, { method, headers: { ...usual, ...headers }, body: JSON.stringify(body) });
    const { ok, status } = response;
    const text = await response.text();
    if (!ok)
      throw Object.assign(new Error(text), { response: { status, headers: Object.fromEntries(response.headers) } });
    const next = /<([^<>]+)>; ?rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
    return { data: text === "" ? undefined : JSON.parse(text), next: next && new URL(next, url).href };
  }

  return {
    budget,
    request: async (method, path, body) => (await ask(method, root + path, body)).data,
    async list(path) {
      const pages: unknown[][] = [];
      for (let url: string | undefined = root + path; url !== undefined;) {
        const { data, next } = await ask("GET", url);
        if (!Array.isArray(data)) throw new SyntaxError("The answer is not a list.");
        pages.push(data);
        url = next;
      }
      return pages.flat();
    },
  };
}

export function shaped<T>(shape: z.ZodMiniType<T>, answer: unknown): T {
  const result = shape.safeParse(answer);
  if (!result.success) throw new SyntaxError("The answer has another shape.");
  return result.data;
}
