import { GITLAB } from "../../messages/gitlab.ts";
import type { Message } from "../../messages/message.ts";
import { statusOf, whyFailed } from "../http/status.ts";

export function whyUnread(error: unknown): Message {
  const status = statusOf(error) ?? 0;
  return [400, 413, 422].includes(status) ? GITLAB.invalid({ status }) : whyFailed(error, GITLAB);
}

export const whyNotPosted = (error: unknown): Message => (statusOf(error) === 403 ? GITLAB.readOnly : whyUnread(error));
