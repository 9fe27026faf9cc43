import { GITEA } from "../../messages/gitea.ts";
import type { Message } from "../../messages/message.ts";
import { statusOf, whyFailed } from "../http/status.ts";

export const whyUnread = (error: unknown): Message => whyFailed(error, GITEA);

export function whyNotPosted(error: unknown, pullRequest: string): Message {
  const status = statusOf(error);
  if (status === 403) return GITEA.readOnly;
  if (status === 500) return GITEA.maybeNotFound({ pullRequest });
  if (status === 423) return GITEA.archived;
  return status === 404 ? GITEA.notFound({ pullRequest }) : whyUnread(error);
}
