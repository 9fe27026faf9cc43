import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { commentBody, profileBody } from "./github-data.ts";
import { replyFaults, requestFaults } from "./openapi.ts";

export const REPO = "example/infra";
export const PR = 7;
export const BOT = "github-actions[bot]";
export const TOKENS = { workflow: "workflow-token", readOnly: "read-only-token", writer: "writer-token" };

const ACCOUNTS = {
  [TOKENS.workflow]: { login: BOT, writes: true },
  [TOKENS.readOnly]: { login: BOT, writes: false },
  [TOKENS.writer]: { login: "writer", writes: true },
};

export const LIST = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments";
export const CREATE = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
export const UPDATE = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";

const refusal = (status, message, headers = {}) => ({ status, body: { message }, headers });
const NOT_FOUND = refusal(404, "Not Found");
const FORBIDDEN = refusal(403, "Resource not accessible by integration");

const ROUTES = {
  "GET /user": (github, { account }) =>
    account.login === BOT ? FORBIDDEN : { status: 200, body: profileBody(github.url, account.login) },

  [LIST]: (github, { parameters, url }) => {
    const page = Number(parameters.page ?? 1);
    const size = Math.min(Number(parameters.per_page ?? 30), 100);
    const next = new URL(url);
    next.searchParams.set("page", String(page + 1));
    const headers = github.comments.length > page * size ? { link: `<${next}>; rel="next"` } : {};
    const comments = github.comments.slice((page - 1) * size, page * size);
    return { status: 200, headers, body: comments.map((comment) => commentBody(github.url, REPO, comment)) };
  },

  [CREATE]: (github, { account, body }) => ({
    status: 201,
    body: commentBody(github.url, REPO, github.addComment(account.login, body.body)),
  }),

  [UPDATE]: (github, { parameters, body }) => {
    const comment = github.comments.find(({ id }) => id === Number(parameters.comment_id));
    if (!comment) return NOT_FOUND;
    comment.body = body.body;
    return { status: 200, body: commentBody(github.url, REPO, comment) };
  },
};

function match(method, url) {
  for (const route of Object.keys(ROUTES)) {
    const found = new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(`${method} ${url.pathname}`);
    if (found) return { route, parameters: { ...found.groups, ...Object.fromEntries(url.searchParams) } };
  }
  return undefined;
}

function answer(github, request) {
  const { route, parameters, account } = request;
  const { owner, repo, issue_number: number = PR } = parameters;
  const fault = github.faults.find((fault) => fault.route === route && fault.times > 0);
  if (fault) {
    fault.times -= 1;
    if (fault.takesEffect) ROUTES[route](github, request);
    return refusal(fault.status, fault.message, fault.headers);
  }
  if (!account) return refusal(401, "Bad credentials");
  if ((owner && `${owner}/${repo}` !== REPO) || Number(number) !== PR) return NOT_FOUND;
  return route.startsWith("GET") || account.writes ? ROUTES[route](github, request) : FORBIDDEN;
}

/**
 * GitHub's API on loopback, with one pull request, for the length of one test.
 * The test fails if any request or reply differs from @octokit/openapi.
 */
export async function startGitHub() {
  const violations = [];
  const github = {
    url: "",
    comments: [],
    /** The route of each request, in order. */
    requests: [],
    faults: [],
    writes: () => github.requests.filter((route) => !route.startsWith("GET")),
    addComment(author, body) {
      github.comments.push({ id: 1000 + github.comments.length, prNumber: PR, author, body });
      return github.comments.at(-1);
    },
    fail(route, status, { times = Infinity, message = "Fault", headers = {}, takesEffect = false } = {}) {
      github.faults.push({ route, status, times, message, headers, takesEffect });
    },
  };

  const server = createServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url, github.url);
    const sent = await text(incoming);
    const found = match(incoming.method, url);
    let reply = NOT_FOUND;
    if (found) {
      const body = sent === "" ? undefined : JSON.parse(sent);
      const account = ACCOUNTS[incoming.headers.authorization?.split(" ")[1]];
      github.requests.push(found.route);
      reply = answer(github, { ...found, url, body, account });
      violations.push(...requestFaults(found.route, found.parameters, body));
      violations.push(...replyFaults(found.route, reply.status, reply.body));
    } else {
      violations.push(`The double has no route for ${incoming.method} ${url.pathname}`);
    }
    outgoing.writeHead(reply.status, { "content-type": "application/json; charset=utf-8", ...reply.headers });
    outgoing.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  github.url = `http://127.0.0.1:${server.address().port}`;

  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(violations).toEqual([]);
  });
  return github;
}
