import { cached } from "../../common/collections.ts";
import type { ApprovalPolicy } from "../../settings/config/schema.ts";
import { code, codeList } from "../../messages/prose.ts";
import type { Client } from "../api/client.ts";
import { statusOf } from "../api/faults.ts";
import { isMinimized } from "../api/minimized.ts";
import { whyUnread, type Repository } from "../api/repository.ts";

export type Comment = Awaited<ReturnType<Client["issues"]["listComments"]>>["data"][number];

/** Prose: why a comment on this pull request cannot approve. Undefined if it can. */
export type Objector = (comment: Comment, prNumber: number) => Promise<string | undefined>;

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

const lacksAccess = (repository: Repository, username: string): Promise<string | undefined> =>
  canWrite(repository, username).then(
    (can) => (can ? undefined : "they have no write access to this repository."),
    (error: unknown) => `their access could not be checked. ${whyUnread(error, "metadata: read")}`,
  );

async function isNotNamed({ client }: Repository, names: string[], username: string): Promise<string | undefined> {
  if (names.some((name) => same(name, username))) return undefined;
  const teams = names.filter((name) => name.includes("/"));
  let doubt: string | undefined;
  for (const team of teams) {
    const [org = "", slug = ""] = team.split("/");
    try {
      const { data } = await client.teams.getMembershipForUserInOrg({ org, team_slug: slug, username });
      if (data.state === "active") return undefined;
    } catch (error) {
      if (statusOf(error) === 404) continue;
      doubt = `their membership of ${code(team)} could not be checked. ${whyUnread(error, "members: read")}`;
    }
  }
  // GitHub gives the same answer for a team that the token cannot see.
  const unseen = teams.length > 0 ? " A team counts only if the token can read its members." : "";
  return doubt ?? `they are not among the config file's approvers, ${codeList(names, 10)}.${unseen}`;
}

/** Anyone with write access can edit anyone's comment, and so put an approval in their mouth. */
async function isTampered({ client }: Repository, comment: Comment, login: string): Promise<string | undefined> {
  if (comment.updated_at === comment.created_at) return undefined;
  try {
    const { node } = await client.graphql<LastEdit>(LAST_EDIT, { id: comment.node_id });
    if (node.body !== comment.body) return "the comment changed while it was read. Run the job again.";
    if (node.lastEditedAt === null || same(login, node.editor?.login)) return undefined;
    return "someone else edited the comment. Post a new one.";
  } catch {
    return "the comment was edited, and GitHub did not say by whom. Post a new one.";
  }
}

/** Asks GitHub about each person and pull request at most once. Whatever cannot be verified is an objection. */
export function objector(repository: Repository, policy: ApprovalPolicy): Objector {
  const { client, at } = repository;
  const names = policy.approvers?.map((name) => name.replace(/^@/, ""));
  const people = new Map<string, Promise<string | undefined>>();
  const pulls = new Map<number, ReturnType<Client["pulls"]["get"]>>();
  const toPerson = async (login: string): Promise<string | undefined> =>
    (await lacksAccess(repository, login)) ?? (names && isNotNamed(repository, names, login));

  async function isAuthor(login: string, prNumber: number): Promise<string | undefined> {
    if (policy["self-approval"] !== false) return undefined;
    try {
      const pull = await cached(pulls, prNumber, () => client.pulls.get({ ...at, pull_number: prNumber }));
      const own = same(login, pull.data.user.login);
      return own ? "the config file forbids approving one's own pull request." : undefined;
    } catch (error) {
      return `the pull request's author could not be checked. ${whyUnread(error)}`;
    }
  }

  return async (comment, prNumber) => {
    if (comment.user?.type !== "User") return "only a person can approve.";
    if (isMinimized(comment)) return "the comment is hidden. Unhide it, or post a new one.";
    const { login } = comment.user;
    return (
      (await cached(people, login, toPerson)) ??
      (await isAuthor(login, prNumber)) ??
      isTampered(repository, comment, login)
    );
  };
}
