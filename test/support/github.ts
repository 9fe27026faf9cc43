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

export const refusal = (status, message, headers = {}) => ({ status, body: { message }, headers });
export const NOT_FOUND = refusal(404, "Not Found");
export const FORBIDDEN = refusal(403, "Resource not accessible by integration");

/** The reply that holds the page of `items` that a request asks for. */
export function page({ parameters, url }, items, toBody = (item) => item) {
  const number = Number(parameters.page ?? 1);
  const size = Math.min(Number(parameters.per_page ?? 30), 100);
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  const headers = items.length > number * size ? { link: `<${next}>; rel="next"` } : {};
  return { status: 200, headers, body: items.slice((number - 1) * size, number * size).map(toBody) };
}

const ROUTES = {
  "GET /user": (github, { account }) =>
    account.login === BOT ? FORBIDDEN : { status: 200, body: profileBody(github.url, account.login) },

  [LIST]: (github, request) => {
    const comments = github.comments.filter(({ prNumber }) => prNumber === Number(request.parameters.issue_number));
    return page(request, comments, (comment) => commentBody(github.url, REPO, comment));
  },

  [CREATE]: (github, { account, body, parameters }) => ({
    status: 201,
    body: commentBody(github.url, REPO, github.addComment(account.login, body.body, Number(parameters.issue_number))),
  }),

  [UPDATE]: (github, { parameters, body }) => {
    const comment = github.comments.find(({ id }) => id === Number(parameters.comment_id));
    if (!comment) return NOT_FOUND;
    comment.body = body.body;
    return { status: 200, body: commentBody(github.url, REPO, comment) };
  },
};

function match(routes, method, url) {
  for (const route of Object.keys(routes)) {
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
    if (fault.takesEffect) github.routes[route](github, request);
    return refusal(fault.status, fault.message, fault.headers);
  }
  if (!account) return refusal(401, "Bad credentials");
  if ((owner && `${owner}/${repo}` !== REPO) || !github.pulls.has(Number(number))) return NOT_FOUND;
  return route.startsWith("GET") || account.writes ? github.routes[route](github, request) : FORBIDDEN;
}

/**
 * GitHub's API on loopback, for the length of one test.
 * The test fails if any request or reply differs from @octokit/openapi.
 * `routes` adds to its own or replaces them: `{ "GET /path/{name}": (github, { parameters, body, account, url }) => reply }`.
 */
export async function startGitHub({ routes = {} } = {}) {
  const violations = [];
  const github = {
    url: "",
    routes: { ...ROUTES, ...routes },
    /** The pull requests that exist, by number. */
    pulls: new Map([[PR, {}]]),
    comments: [],
    /** The route of each request, in order. */
    requests: [],
    faults: [],
    writes: () => github.requests.filter((route) => !route.startsWith("GET")),
    addComment(author, body, prNumber = PR) {
      github.comments.push({ id: 1000 + github.comments.length, prNumber, author, body });
      return github.comments.at(-1);
    },
    fail(route, status, { times = Infinity, message = "Fault", headers = {}, takesEffect = false } = {}) {
      github.faults.push({ route, status, times, message, headers, takesEffect });
    },
  };

  const server = createServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url, github.url);
    const sent = await text(incoming);
    const found = match(github.routes, incoming.method, url);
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
