import { Octokit } from "@octokit/rest";
import { TimeBudget } from "../../http/time-budget.ts";
import { persistentFetch } from "../../http/retry.ts";

export type Client = Octokit & { readonly budget: TimeBudget };

/** Later versions drop `merge_commit_sha`, and every Enterprise Server has this one. */
const API_VERSION = "2022-11-28";

const silent = (): void => undefined;
/** A failure is reported once, by the caller, with its fix. */
const log = { debug: silent, info: silent, warn: silent, error: silent };

/** All the requests of one client share one limit on time, so a run should make only one. */
export function createClient(token: string, apiUrl: string, timeoutSeconds: number): Client {
  const budget = new TimeBudget(timeoutSeconds * 1000);
  const octokit = new Octokit({
    auth: token,
    baseUrl: apiUrl.replace(/(?<!\/)\/+$/, ""),
    userAgent: "plansift",
    request: { fetch: persistentFetch(budget, apiUrl), log },
    log,
  });
  octokit.hook.before("request", ({ headers }) => {
    headers["x-github-api-version"] = API_VERSION;
  });
  return Object.assign(octokit, { budget });
}
