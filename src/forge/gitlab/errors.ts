import { InputError } from "../../errors.ts";
import { GITLAB } from "../../messages/gitlab.ts";
import type { Message } from "../../messages/message.ts";
import { isRefusal, statusOf, whyNoAnswer } from "../http/status.ts";

export function whyUnread(error: unknown): Message {
  const status = statusOf(error);
  if (status === undefined) {
    const why = whyNoAnswer(error);
    return why instanceof InputError ? why.reason : GITLAB[why];
  }
  if (status === 429) return GITLAB.rateLimit;
  if (status === 401) return GITLAB.badToken;
  if (isRefusal(error)) return GITLAB.noPermission({ status });
  return [400, 413, 422].includes(status) ? GITLAB.invalid({ status }) : GITLAB.failed({ status });
}

export const whyNotPosted = (error: unknown): Message => (statusOf(error) === 403 ? GITLAB.readOnly : whyUnread(error));
