import { InputError } from "../../errors.ts";
import { GITEA } from "../../messages/gitea.ts";
import type { Message } from "../../messages/message.ts";
import { isRefusal, statusOf, whyNoAnswer } from "../http/status.ts";

export function whyUnread(error: unknown): Message {
  const status = statusOf(error);
  if (status === undefined) {
    const why = whyNoAnswer(error);
    return why instanceof InputError ? why.reason : GITEA[why];
  }
  if (status === 429) return GITEA.rateLimit;
  if (status === 401) return GITEA.badToken;
  return isRefusal(error) ? GITEA.noPermission({ status }) : GITEA.failed({ status });
}

export function whyNotPosted(error: unknown, pullRequest: string): Message {
  const status = statusOf(error);
  if (status === 403) return GITEA.readOnly;
  if (status === 423) return GITEA.archived;
  return status === 404 ? GITEA.notFound({ pullRequest }) : whyUnread(error);
}
