import { randomUUID } from "node:crypto";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";

export type Client = Octokit;

const REQUEST_TIMEOUT_MS = 20_000;
const RETRIES = 2;
/** The verdict does not depend on the comment, so a job is not held up for longer than this. */
const LONGEST_WAIT_SECONDS = 60;

const silent = (): void => undefined;
const waitOnce = (seconds: number, _request: unknown, _client: unknown, retries: number): boolean =>
  retries === 0 && seconds <= LONGEST_WAIT_SECONDS;

export function createClient(token: string, apiUrl: string): Client {
  const timedFetch: typeof fetch = (url, init) =>
    fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  return new (Octokit.plugin(retry, throttling))({
    auth: token,
    baseUrl: apiUrl.replace(/\/$/, ""),
    userAgent: "plansift",
    request: { fetch: timedFetch },
    retry: { retries: RETRIES },
    // Clients with the same id would share one queue of writes.
    throttle: { id: randomUUID(), onRateLimit: waitOnce, onSecondaryRateLimit: waitOnce },
    // A failure is reported once, by the caller, with its fix.
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
}
