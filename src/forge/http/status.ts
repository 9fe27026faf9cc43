import { InputError } from "../../errors.ts";
import type { Message } from "../../messages/message.ts";

/** A failed request, as Octokit and `Api` both throw it. */
export interface Failure {
  readonly message?: string;
  readonly response?: { readonly status: number; readonly headers: Readonly<Record<string, unknown>> };
}

export function isRateLimit(status: number, header: (name: string) => unknown, text: string): boolean {
  if (status !== 403) return status === 429;
  return header("x-ratelimit-remaining") === "0" || Boolean(header("retry-after")) || /rate limit/i.test(text);
}

/** The status of the answer to a failed request, with 429 for every rate limit. Undefined if none came. */
export function statusOf(error: unknown): number | undefined {
  const { response, message = "" } = error as Failure;
  if (!response) return undefined;
  return isRateLimit(response.status, (name) => response.headers[name], message) ? 429 : response.status;
}

/** Whether the token may not do this, or the thing is not there: a forge may answer 404 to either. */
export function isRefusal(error: unknown): boolean {
  const status = statusOf(error);
  return status === 403 || status === 404;
}

/** Why a request has no status. An InputError says why it was not sent. */
function whyNoAnswer(error: unknown): InputError | "timeout" | "notTheApi" | "certificate" | "unreachable" {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof InputError) return cause;
    if (cause.name === "TimeoutError") return "timeout";
    if (cause.name === "SyntaxError") return "notTheApi";
    if (/CERT|UNABLE_TO_VERIFY/.test(String((cause as NodeJS.ErrnoException).code))) return "certificate";
  }
  return "unreachable";
}

/** A forge's own words for each way in which a request fails. */
type Reasons = Record<Exclude<ReturnType<typeof whyNoAnswer>, InputError> | "rateLimit" | "badToken", Message> &
  Record<"noPermission" | "failed", (data: { status: number }) => Message>;

export function whyFailed(error: unknown, reasons: Reasons): Message {
  const status = statusOf(error);
  if (status === undefined) {
    const why = whyNoAnswer(error);
    return why instanceof InputError ? why.reason : reasons[why];
  }
  if (status === 429) return reasons.rateLimit;
  if (status === 401) return reasons.badToken;
  return (isRefusal(error) ? reasons.noPermission : reasons.failed)({ status });
}
