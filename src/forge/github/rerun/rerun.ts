import * as z from "zod/mini";
import { InputError } from "../../../errors.ts";
import { renderReply } from "../../../render/markdown.ts";
import { DEFAULT_FILES } from "../../../settings/config/config.ts";
import { parseConfig } from "../../../settings/config/parse.ts";
import type { ApprovalPolicy } from "../../../settings/config/schema.ts";
import type { ForgeSettings } from "../../../settings/settings.ts";
import { whyNotPosted } from "../api/errors.ts";
import { textAt, type Repository } from "../api/repository.ts";
import type { Forge, Log } from "../../forge.ts";
import { canWrite } from "../approvers.ts";
import { commentOf, type IssueComment } from "../comments.ts";
import { approvalCheck } from "../../approvals/approvers.ts";
import { commandsIn, type Command } from "../../approvals/command.ts";
import { hasMarker } from "../../comment/marker.ts";
import { APPROVAL } from "../../../messages/forge.ts";
import { RERUN } from "../../../messages/github.ts";
import { sentences, type Message } from "../../../messages/message.ts";

const person = z.object({ login: z.string(), type: z.optional(z.string()) });
const commented = z.object({
  action: z.string(),
  issue: z.object({ number: z.int(), pull_request: z.object({}) }),
  comment: z.looseObject({ id: z.int(), body: z.string(), user: person }),
  changes: z.optional(z.object({ body: z.optional(z.object({ from: z.string() })) })),
  sender: z.optional(person),
});
type Commented = z.output<typeof commented>;

/** The gate reads the config again and decides, so one that cannot be read here costs a needless run at most. */
async function policyOf(repository: Repository, named: string | undefined): Promise<ApprovalPolicy> {
  for (const path of named === undefined ? DEFAULT_FILES : [named]) {
    const config = await textAt(repository, path)
      .then((text) => parseConfig(text, path))
      .catch(() => undefined);
    if (config) return config.approvals ?? {};
  }
  return {};
}

/** plansift's own comment offers lines to approve with, and approves nothing. */
const commandsOf = (body: string): Command[] => (hasMarker(body) ? [] : commandsIn(body));

function textsOf({ action, comment, changes }: Commented): { before: string; after: string } {
  if (action === "deleted") return { before: comment.body, after: "" };
  return { before: changes?.body?.from ?? "", after: comment.body };
}

async function approvedIn(body: string): Promise<string[]> {
  const isUnquoted = (await import("../../approvals/unquoted.ts")).unquotedIn(body);
  return commandsOf(body).flatMap(({ offset, fingerprints }) => (isUnquoted(offset) ? fingerprints : []));
}

/** Whether an approval that the gate may have counted is gone. Someone else's edit voids all that a comment holds. */
async function withdraws(event: Commented): Promise<boolean> {
  const { comment, sender = comment.user } = event;
  const { before, after } = textsOf(event);
  const kept = new Set(sender.login === comment.user.login ? await approvedIn(after) : []);
  return (await approvedIn(before)).some((fingerprint) => !kept.has(fingerprint));
}

/** Whether GitHub says so. If it fails to, a withdrawal must still take effect, and an approval gets a reply. */
async function isFromStranger(repository: Repository, { comment, sender = comment.user }: Commented): Promise<boolean> {
  for (const login of new Set([comment.user.login, sender.login]))
    if (await canWrite(repository, login).catch(() => true)) return false;
  return true;
}

/** Whether it is an approval. Throws an InputError if it is one that does not count. */
async function approves(
  forge: Forge,
  repository: Repository,
  event: Commented,
  configFile: string | undefined,
): Promise<boolean> {
  const { comment, issue } = event;
  if ((await approvedIn(textsOf(event).after)).length === 0) return false;
  const whyRefused = approvalCheck(forge, await policyOf(repository, configFile));
  const why = await whyRefused(commentOf(comment as unknown as IssueComment), issue.number);
  if (why !== undefined) throw new InputError(sentences(APPROVAL.refused, why));
  return true;
}

/** Runs the gate again if a comment gives or withdraws an approval. It replies with any InputError, and throws it. */
export async function answerComment(
  forge: Forge,
  open: () => Promise<Repository>,
  settings: ForgeSettings,
  log: Log,
): Promise<void> {
  const event = commented.safeParse(settings.event).data;
  const texts = event ? Object.values(textsOf(event)) : [];
  if (!event || event.comment.user.type === "Bot" || texts.flatMap(commandsOf).length === 0) {
    log("info", RERUN.noApproval);
    return;
  }
  const repository = await open();
  const { client, at } = repository;
  const { action, comment, issue } = event;
  // Anyone can comment, so a stranger gets no reply, and their Markdown is not parsed.
  if (await isFromStranger(repository, event)) {
    log("warning", RERUN.noWriteAccess);
    return;
  }
  const unsent = (what: Message) => (error: unknown) => {
    log("warning", sentences(what, whyNotPosted(error, `#${issue.number}`)));
  };
  try {
    const isWithdrawal = await withdraws(event);
    if (!isWithdrawal && !(await approves(forge, repository, event, settings.configFile))) {
      log("info", APPROVAL.quoted);
      return;
    }
    const { rerunGate } = await import("./wait.ts");
    log("info", await rerunGate(repository, { ...settings, prNumber: issue.number, isWithdrawal }));
  } catch (error) {
    if (error instanceof InputError) {
      const body = `<!-- plansift:reply -->\n${renderReply(error.message)}`;
      await client.issues.createComment({ ...at, issue_number: issue.number, body }).catch(unsent(RERUN.noReply));
    }
    throw error;
  }
  if (action === "deleted") return;
  await client.reactions
    .createForIssueComment({ ...at, comment_id: comment.id, content: "+1" })
    .catch(unsent(RERUN.noReaction));
}
