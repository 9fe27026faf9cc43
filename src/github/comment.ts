import type { Client } from "./client.ts";

export interface CommentTarget {
  readonly owner: string;
  readonly repo: string;
  readonly prNumber: number;
  readonly key: string;
  readonly headSha?: string;
}

export interface Posted {
  readonly did: "Posted" | "Updated" | "Kept";
  readonly url: string;
}

type Comment = Awaited<ReturnType<Client["issues"]["getComment"]>>["data"];

/** Encoded, so that no key can end the HTML comment or run into the next field. */
function markerStart(key: string): string {
  return `<!-- plansift:v1 key=${encodeURIComponent(key).replaceAll("%2F", "/")} `;
}

/** Makes our one comment on the pull request say `markdown`. Where there is none, only `start` makes one. */
export async function ensureComment(
  client: Client,
  target: CommentTarget,
  markdown: string,
  start: boolean,
): Promise<Posted | undefined> {
  const { owner, repo, prNumber, key, headSha = "unknown" } = target;
  const body = `${markerStart(key)}sha=${headSha} -->\n${markdown.trimEnd()}`;
  const existing = await findComment(client, target);
  if (existing?.body === body) return { did: "Kept", url: existing.html_url };
  if (existing) {
    const { data } = await client.issues.updateComment({ owner, repo, comment_id: existing.id, body });
    return { did: "Updated", url: data.html_url };
  }
  if (!start) return undefined;
  // A POST that fails may still have taken effect, so repeating it could leave two comments.
  const request = { retries: 0 };
  const { data } = await client.issues.createComment({ owner, repo, issue_number: prNumber, body, request });
  return { did: "Posted", url: data.html_url };
}

async function findComment(
  client: Client,
  { owner, repo, prNumber, key }: CommentTarget,
): Promise<Comment | undefined> {
  const query = { owner, repo, issue_number: prNumber, per_page: 100 };
  const comments = await client.paginate(client.issues.listComments, query);
  const marked = comments.filter(({ body }) => body?.startsWith(markerStart(key)));
  if (marked.length === 0) return undefined;
  // Anyone can paste a marker, so the author has to match too.
  const login = await ownLogin(client);
  return marked.find(({ user }) => (login === undefined ? user?.type === "Bot" : user?.login === login));
}

/** Undefined for a workflow's or an app's token, which may not ask who it is and writes as a bot. */
async function ownLogin(client: Client): Promise<string | undefined> {
  try {
    return (await client.users.getAuthenticated()).data.login;
  } catch (error) {
    const { status } = error as { status?: number };
    if (status === 403 || status === 404) return undefined;
    throw error;
  }
}
