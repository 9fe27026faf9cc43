import { exchange, type Reply } from "./exchange.ts";
import { isRateLimit } from "./errors.ts";
import type { TimeBudget } from "./time-budget.ts";

/** What GitHub asks for after a rate limit that names no time. */
const UNSTATED_WAIT_MS = 60_000;

/**
 * A `fetch` that obeys rate limits and tries again after a 5xx or a lost connection. Octokit's plugins for this have
 * no limit on the total time, and repeat a 429 without waiting as asked.
 */
export function persistentFetch(budget: TimeBudget): (url: string, init: RequestInit) => Promise<Response> {
  return async (url, init) => {
    // A POST that fails may still have taken effect. Our GraphQL requests only read.
    const repeatable = init.method !== "POST" || url.endsWith("/graphql");
    for (let retries = 0; ; retries++) {
      let reply: Reply;
      try {
        reply = await budget.request((signal) => exchange(url, { ...init, signal }));
      } catch (error) {
        if (repeatable && (await budget.beforeRetry(retries))) continue;
        throw error;
      }
      const { status, headers, text } = reply;
      const limited = isRateLimit(status, (name) => headers.get(name), text);
      const wait = askedWait(headers) ?? (limited ? UNSTATED_WAIT_MS * 2 ** retries : 0);
      if ((limited || (repeatable && status >= 500)) && (await budget.beforeRetry(retries, wait))) continue;
      // Octokit's pagination parses the response's address.
      return Object.defineProperty(new Response(text || null, { status, headers }), "url", { value: url });
    }
  };
}

function askedWait(headers: Headers): number | undefined {
  const seconds = (name: string): number => Number(headers.get(name) ?? Number.NaN);
  if (seconds("retry-after") >= 0) return seconds("retry-after") * 1000;
  if (seconds("x-ratelimit-remaining") !== 0 || Number.isNaN(seconds("x-ratelimit-reset"))) return undefined;
  // The reset is a whole second on the server's clock, which the runner's may not match.
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return (seconds("x-ratelimit-reset") + 1) * 1000 - now;
}
