import { cached } from "../../common/collections.ts";
import { APPROVAL } from "../../messages/forge.ts";
import { sentences, type Message } from "../../messages/message.ts";
import type { ApprovalPolicy } from "../../settings/config/schema.ts";
import type { Comment, Forge, Pull } from "../forge.ts";

/** Why a comment on this pull request cannot approve. Undefined if it can. */
export type ApprovalCheck = (comment: Comment, prNumber: number) => Promise<Message | undefined>;

export const sameLogin = (a: string, b: string | undefined): boolean => a.toLowerCase() === b?.toLowerCase();

/** Asks the forge about each person and pull request at most once. Whatever cannot be verified is an objection. */
export function approvalCheck(forge: Forge, policy: ApprovalPolicy): ApprovalCheck {
  const names = policy.approvers?.map((name) => name.replace(/^@/, ""));
  const people = new Map<string, Promise<Message | undefined>>();
  const pulls = new Map<number, Promise<Pull>>();

  async function isAuthor(login: string, prNumber: number): Promise<Message | undefined> {
    if (policy["self-approval"] !== false) return undefined;
    try {
      const pull = await cached(pulls, prNumber, () => forge.pulls.get(prNumber));
      return sameLogin(login, pull.author) ? APPROVAL.ownPull : undefined;
    } catch (error) {
      return sentences(APPROVAL.authorUnknown, forge.whyUnread(error));
    }
  }

  return async (comment, prNumber) => {
    const { author } = comment;
    if (!author || author.isBot) return APPROVAL.notAPerson;
    if (comment.isHidden) return APPROVAL.hidden;
    return (
      (await cached(people, author.login, () => forge.approvers.whyNotAllowed(author, names))) ??
      (await isAuthor(author.login, prNumber)) ??
      (comment.isEdited ? forge.approvers.whyTampered(comment, prNumber) : undefined)
    );
  };
}
