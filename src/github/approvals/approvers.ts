import { cached } from "../../common/collections.ts";
import type { ApprovalPolicy } from "../../settings/config/schema.ts";
import type { Client } from "../api/client.ts";
import { statusOf, whyUnread } from "../api/errors.ts";
import { isMinimized } from "../api/minimized.ts";
import type { Repository } from "../api/repository.ts";
import { APPROVAL } from "../../messages/github.ts";
import { sentences, type Message } from "../../messages/message.ts";

export type Comment = Awaited<ReturnType<Client["issues"]["listComments"]>>["data"][number];

/** Why a comment on this pull request cannot approve. Undefined if it can. */
export type ApprovalCheck = (comment: Comment, prNumber: number) => Promise<Message | undefined>;

/** REST shows that a comment changed, but not who changed it. */
const LAST_EDIT = "query($id: ID!) { node(id: $id) { ... on IssueComment { body lastEditedAt editor { login } } } }";
interface LastEdit {
  readonly node: { body: string; lastEditedAt: string | null; editor: { login: string } | null };
}

const same = (a: string, b: string | undefined): boolean => a.toLowerCase() === b?.toLowerCase();

/** Throws if GitHub does not say. */
export async function canWrite({ client, at }: Repository, username: string): Promise<boolean> {
  try {
    // Maintainers and custom roles come back as their base role, and triagers as readers.
    const { data } = await client.repos.getCollaboratorPermissionLevel({ ...at, username });
    return ["admin", "maintain", "write"].includes(data.permission);
  } catch (error) {
    if (statusOf(error) === 404) return false;
    throw error;
  }
}

const lacksAccess = (repository: Repository, username: string): Promise<Message | undefined> =>
  canWrite(repository, username).then(
    (can) => (can ? undefined : APPROVAL.noWriteAccess),
    (error: unknown) => sentences(APPROVAL.accessUnknown, whyUnread(error, "metadata: read")),
  );

async function isNotNamed({ client }: Repository, names: string[], username: string): Promise<Message | undefined> {
  if (names.some((name) => same(name, username))) return undefined;
  const teams = names.filter((name) => name.includes("/"));
  let failure: Message | undefined;
  for (const team of teams) {
    const [org = "", slug = ""] = team.split("/");
    try {
      const { data } = await client.teams.getMembershipForUserInOrg({ org, team_slug: slug, username });
      if (data.state === "active") return undefined;
    } catch (error) {
      if (statusOf(error) === 404) continue;
      failure = sentences(APPROVAL.teamUnknown({ team }), whyUnread(error, "members: read"));
    }
  }
  // GitHub gives the same answer for a team that the token cannot see.
  return (
    failure ??
    sentences(APPROVAL.notAnApprover({ names: names.join(", ") }), teams.length > 0 && APPROVAL.teamNotVisible)
  );
}

/** Anyone with write access can edit anyone's comment, and so put an approval in their mouth. */
async function isTampered({ client }: Repository, comment: Comment, login: string): Promise<Message | undefined> {
  if (comment.updated_at === comment.created_at) return undefined;
  try {
    const { node } = await client.graphql<LastEdit>(LAST_EDIT, { id: comment.node_id });
    if (node.body !== comment.body) return APPROVAL.changed;
    if (node.lastEditedAt === null || same(login, node.editor?.login)) return undefined;
    return APPROVAL.editedByOther;
  } catch {
    return APPROVAL.editorUnknown;
  }
}

/** Asks GitHub about each person and pull request at most once. Whatever cannot be verified is an objection. */
export function approvalCheck(repository: Repository, policy: ApprovalPolicy): ApprovalCheck {
  const { client, at } = repository;
  const names = policy.approvers?.map((name) => name.replace(/^@/, ""));
  const people = new Map<string, Promise<Message | undefined>>();
  const pulls = new Map<number, ReturnType<Client["pulls"]["get"]>>();
  const toPerson = async (login: string): Promise<Message | undefined> =>
    (await lacksAccess(repository, login)) ?? (names && isNotNamed(repository, names, login));

  async function isAuthor(login: string, prNumber: number): Promise<Message | undefined> {
    if (policy["self-approval"] !== false) return undefined;
    try {
      const pull = await cached(pulls, prNumber, () => client.pulls.get({ ...at, pull_number: prNumber }));
      const own = same(login, pull.data.user.login);
      return own ? APPROVAL.ownPull : undefined;
    } catch (error) {
      return sentences(APPROVAL.authorUnknown, whyUnread(error));
    }
  }

  return async (comment, prNumber) => {
    if (comment.user?.type !== "User") return APPROVAL.notAPerson;
    if (isMinimized(comment)) return APPROVAL.hidden;
    const { login } = comment.user;
    return (
      (await cached(people, login, toPerson)) ??
      (await isAuthor(login, prNumber)) ??
      isTampered(repository, comment, login)
    );
  };
}
