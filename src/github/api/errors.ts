import { GITHUB } from "../../messages/github.ts";
import type { Message } from "../../messages/message.ts";
import { InputError } from "../../errors.ts";

interface Failure {
  readonly message?: string;
  readonly response?: { readonly status: number; readonly headers: Readonly<Record<string, unknown>> };
}

export function isRateLimit(status: number, header: (name: string) => unknown, text: string): boolean {
  if (status !== 403) return status === 429;
  return header("x-ratelimit-remaining") === "0" || Boolean(header("retry-after")) || /rate limit/i.test(text);
}

/** The status of GitHub's answer to a failed request, with 429 for every rate limit. Undefined if none came. */
export function statusOf(error: unknown): number | undefined {
  const { response, message = "" } = error as Failure;
  if (!response) return undefined;
  return isRateLimit(response.status, (name) => response.headers[name], message) ? 429 : response.status;
}

/** Whether the token may not do this, or the thing is not there: GitHub answers 404 to either. */
export function isRefusal(error: unknown): boolean {
  const status = statusOf(error);
  return status === 403 || status === 404;
}

/** Only the message tells the causes of a 403 apart. */
function whyForbidden({ message = "" }: Failure): Message {
  if (/\bis locked\b/i.test(message)) return GITHUB.locked;
  if (/more than [\d,]{1,9} comments/i.test(message)) return GITHUB.tooManyComments;
  return /\barchived\b/i.test(message) ? GITHUB.archived : GITHUB.readOnly;
}

/** Octokit's message includes each of the answer's `errors`. */
function whyInvalid({ message = "" }: Failure): Message {
  if (/too long/i.test(message)) return GITHUB.tooLong;
  if (/part of the (diff|same hunk|pull request)|could not be resolved|diff_hunk/i.test(message))
    return GITHUB.notInDiff;
  return /too quickly|\bspam/i.test(message) ? GITHUB.tooFast : GITHUB.invalid;
}

/** Why a write failed, and the fix. */
export function whyNotPosted(error: unknown, pullRequest: string): Message {
  const status = statusOf(error);
  if (status === 403) return whyForbidden(error as Failure);
  if (status === 404) return GITHUB.notFound({ pullRequest });
  return status === 422 ? whyInvalid(error as Failure) : whyUnread(error);
}

/** Why a read failed, and the fix. The server's message is not repeated, as it could echo the token. */
export function whyUnread(error: unknown, permission = "pull-requests: read"): Message {
  if (error instanceof InputError) return error.reason;
  const status = statusOf(error);
  if (status === undefined) return whyUnreachable(error);
  if (status === 429) return GITHUB.rateLimit;
  if (status === 401) return GITHUB.badToken;
  return isRefusal(error) ? GITHUB.noPermission({ status, permission }) : GITHUB.failed({ status });
}

function whyUnreachable(error: unknown): Message {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause.name === "TimeoutError") return GITHUB.timeout;
    if (cause.name === "SyntaxError") return GITHUB.notTheApi;
    if (/CERT|UNABLE_TO_VERIFY/.test(String((cause as NodeJS.ErrnoException).code))) return GITHUB.certificate;
  }
  return GITHUB.unreachable;
}
