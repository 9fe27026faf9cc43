import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { commentBody, commitBody, profileBody, pullBody } from "./github-data.ts";
import { replyFaults, requestFaults } from "./openapi.ts";

export const REPO = "example/infra";
export const PR = 7;
export const BOT = "github-actions[bot]";
export const APP = "deployer[bot]";
export const TOKENS = {
  app: "app-token",
  workflow: "workflow-token",
  readOnly: "read-only-token",
  writer: "writer-token",
};

const ACCOUNTS = {
  [TOKENS.app]: { login: APP, writes: true },
  [TOKENS.workflow]: { login: BOT, writes: true },
  [TOKENS.readOnly]: { login: BOT, writes: false },
  [TOKENS.writer]: { login: "writer", writes: true },
};

export const LIST = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments";
export const CREATE = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
export const UPDATE = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";
export const DELETE = "DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}";
export const PULL = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
export const COMMITS = "GET /repos/{owner}/{repo}/pulls/{pull_number}/commits";
export const GRAPHQL = "POST /graphql";

const reads = (route) => route.startsWith("GET") || route === GRAPHQL;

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
    account.login.endsWith("[bot]") ? FORBIDDEN : { status: 200, body: profileBody(github.url, account.login) },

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
    if (comment.locked) return FORBIDDEN;
    comment.body = body.body;
    return { status: 200, body: commentBody(github.url, REPO, comment) };
  },

  [DELETE]: (github, { parameters }) => {
    const index = github.comments.findIndex(({ id }) => id === Number(parameters.comment_id));
    if (index < 0) return NOT_FOUND;
    if (github.comments[index].locked) return FORBIDDEN;
    github.comments.splice(index, 1);
    return { status: 204 };
  },

  [PULL]: (github, { parameters }) => {
    const number = Number(parameters.pull_number);
    return { status: 200, body: pullBody(number, github.pulls.get(number)) };
  },

  [COMMITS]: (github, request) =>
    page(request, github.pulls.get(Number(request.parameters.pull_number)).commits ?? [], commitBody),

  [GRAPHQL]: (github, { account }) => ({ status: 200, body: { data: { viewer: { login: account.login } } } }),
};

/** The faults that have no status, each as what it does to the connection. */
export const BREAKS = {
  drop: (outgoing) => outgoing.destroy(),
  silence: () => undefined,
  stall: (outgoing) => outgoing.writeHead(200, { "content-type": "application/json" }).write("["),
  cut: (outgoing) =>
    outgoing.writeHead(200, { "content-type": "application/json" }).write("[", () => outgoing.destroy()),
  page: (outgoing) => outgoing.writeHead(200, { "content-type": "text/html" }).end("<h1>Sign in</h1>"),
};

/** An Enterprise Server has REST under /api/v3 and GraphQL beside it. */
const enterprisePath = (path) => /^\/api(?:\/v3(?!\/graphql)|(?=\/graphql$))(.*)/.exec(path)?.[1];

function match(routes, method, path, url) {
  for (const route of Object.keys(routes)) {
    const found = new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(`${method} ${path}`);
    if (found) return { route, parameters: { ...found.groups, ...Object.fromEntries(url.searchParams) } };
  }
  return undefined;
}

function answer(github, request) {
  const { route, parameters, account } = request;
  const { owner, repo, pull_number = PR, issue_number: number = pull_number } = parameters;
  const fault = github.faults.find((fault) => fault.route === route && fault.times > 0);
  if (fault) {
    fault.times -= 1;
    if (fault.takesEffect) github.routes[route](github, request);
    return refusal(fault.status, fault.message, fault.headers);
  }
  if (!account) return refusal(401, "Bad credentials");
  if ((owner && `${owner}/${repo}` !== REPO) || !(github.pulls.has(Number(number)) || github.hasIssue?.(number)))
    return NOT_FOUND;
  return reads(route) || account.writes ? github.routes[route](github, request) : FORBIDDEN;
}

/**
 * GitHub's API on loopback, for the length of one test.
 * The test fails if any request or reply differs from @octokit/openapi.
 * `routes` adds to its own or replaces them: `{ "GET /path/{name}": (github, { parameters, body, account, url }) => reply }`.
 */
export async function startGitHub({ routes = {}, enterprise = false } = {}) {
  let nextId = 1000;
  const violations = [];
  const github = {
    url: "",
    routes: { ...ROUTES, ...routes },
    /** The pull requests that exist, by number: `{ commits, mergeSha }`, with the head last. */
    pulls: new Map([[PR, {}]]),
    comments: [],
    /** The route of each request, in order. */
    requests: [],
    faults: [],
    writes: () => github.requests.filter((route) => !reads(route)),
    addComment(author, body, prNumber = PR) {
      github.comments.push({ id: nextId++, prNumber, author, body });
      return github.comments.at(-1);
    },
    /** `status` is a number, or a key of BREAKS. */
    fail(route, status, { times = Infinity, message = "Fault", headers = {}, takesEffect = false } = {}) {
      github.faults.push({ route, status, times, message, headers, takesEffect });
    },
  };

  const server = createServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url, github.url);
    const sent = await text(incoming);
    const found = match(github.routes, incoming.method, enterprise ? enterprisePath(url.pathname) : url.pathname, url);
    let reply = NOT_FOUND;
    if (found) {
      const body = sent === "" ? undefined : JSON.parse(sent);
      const account = ACCOUNTS[incoming.headers.authorization?.split(" ")[1]];
      github.requests.push(found.route);
      reply = await answer(github, { ...found, url, body, account });
      const described = found.route !== GRAPHQL;
      // The description that replies are checked against is this version's.
      if (incoming.headers["x-github-api-version"] !== "2022-11-28") violations.push(`${found.route} names no version`);
      if (described) violations.push(...requestFaults(found.route, found.parameters, body));
      if (reply.status in BREAKS) return BREAKS[reply.status](outgoing);
      if (described && !reply.headers?.location) violations.push(...replyFaults(found.route, reply.status, reply.body));
    } else {
      violations.push(`The double has no route for ${incoming.method} ${url.pathname}`);
    }
    outgoing.writeHead(reply.status, { "content-type": "application/json; charset=utf-8", ...reply.headers });
    outgoing.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  github.url = `http://127.0.0.1:${server.address().port}`;
  github.apiUrl = enterprise ? `${github.url}/api/v3` : github.url;

  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(violations).toEqual([]);
  });
  return github;
}
