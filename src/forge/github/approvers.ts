import { APPROVAL } from "../../messages/forge.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { sameLogin } from "../approvals/approvers.ts";
import type { Approvers, Comment } from "../forge.ts";
import { statusOf } from "../http/status.ts";
import { whyUnread } from "./api/errors.ts";
import type { Repository } from "./api/repository.ts";

/** REST shows that a comment changed, but not who changed it. */
const LAST_EDIT = "query($id: ID!) { node(id: $id) { ... on IssueComment { body lastEditedAt editor { login } } } }";
interface LastEdit {
  readonly node: { body: string; lastEditedAt: string | null; editor: { login: string } | null };
}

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

async function isNotNamed(
  { client }: Repository,
  names: readonly string[],
  username: string,
): Promise<Message | undefined> {
  if (names.some((name) => sameLogin(name, username))) return undefined;
  const teams = names.filter((name) => name.includes("/"));
  let failure: Message | undefined;
  for (const team of teams) {
    const [org = "", ...rest] = team.split("/");
    try {
      const { data } = await client.teams.getMembershipForUserInOrg({ org, team_slug: rest.join("/"), username });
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
async function isTampered({ client }: Repository, comment: Comment): Promise<Message | undefined> {
  try {
    const { node } = await client.graphql<LastEdit>(LAST_EDIT, { id: comment.nodeId });
    if (node.body !== comment.body) return APPROVAL.changed;
    if (node.lastEditedAt === null || (node.editor && sameLogin(node.editor.login, comment.author?.login)))
      return undefined;
    return APPROVAL.editedByOther;
  } catch {
    return APPROVAL.editorUnknown;
  }
}

export function approversOf(open: () => Promise<Repository>): Approvers {
  return {
    whyNotAllowed: async ({ login }, names) =>
      (await lacksAccess(await open(), login)) ?? (names && isNotNamed(await open(), names, login)),
    whyTampered: async (comment) => isTampered(await open(), comment),
  };
}
