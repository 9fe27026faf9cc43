import { GITHUB } from "../../../messages/github.ts";
import type { Message } from "../../../messages/message.ts";
import { statusOf, whyFailed, type Failure } from "../../http/status.ts";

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
  return whyFailed(error, { ...GITHUB, noPermission: ({ status }) => GITHUB.noPermission({ status, permission }) });
}
