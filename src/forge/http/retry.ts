import { exchange, type Reply } from "./exchange.ts";
import { InputError } from "../../errors.ts";
import { FORGE } from "../../messages/forge.ts";
import { isRateLimit } from "./status.ts";
import type { TimeBudget } from "./time-budget.ts";

/** What GitHub asks for after a rate limit that names no time. */
const UNSTATED_WAIT_MS = 60_000;
const REDIRECTS = [301, 302, 307, 308];
const MAX_REDIRECTS = 5;

/** Every request holds the token, so neither a redirect nor a link to the next page may lead to another server. */
async function exchangeWith(apiUrl: string, first: string, init: RequestInit): Promise<Reply> {
  if (!URL.canParse(apiUrl)) throw new InputError(FORGE.badAddress);
  for (let url = new URL(first), redirects = 0; ; redirects++) {
    if (url.origin !== new URL(apiUrl).origin) throw new InputError(FORGE.otherAddress({ origin: url.origin }));
    const reply = await exchange(url.href, { ...init, redirect: "manual" });
    const location = reply.headers.get("location");
    if (location === null || !REDIRECTS.includes(reply.status) || redirects === MAX_REDIRECTS) return reply;
    url = new URL(location, url);
  }
}

/**
 * A `fetch` that obeys rate limits and tries again after a 5xx or a lost connection. Octokit's plugins for this have
 * no limit on the total time, and repeat a 429 without waiting as asked.
 */
export function persistentFetch(
  budget: TimeBudget,
  apiUrl: string,
): (url: string, init: RequestInit) => Promise<Response> {
  return async (url, init) => {
    // A POST that fails may still have taken effect. Our GraphQL requests only read.
    const repeatable = init.method !== "POST" || url.endsWith("/graphql");
    for (let retries = 0; ; retries++) {
      let reply: Reply;
      try {
        reply = await budget.request((signal) => exchangeWith(apiUrl, url, { ...init, signal }));
      } catch (error) {
        if (repeatable && !(error instanceof InputError) && (await budget.beforeRetry(retries))) continue;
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
