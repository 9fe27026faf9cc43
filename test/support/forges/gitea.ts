import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import type { Served, StartForge } from "../forge.ts";
import { BLOB, TREE } from "../git.ts";
import { BREAKS } from "../github.ts";
import { giteaIssueRoutes, IssueStore } from "../issues.ts";
import { giteaLabelRoutes, labelState } from "../labels.ts";

const TOKEN = "gitea-token";
const BOT = "bot";
const REPO = "/repos/example/infra";
const ACCESS = { writer: "write", author: "write", reader: "read" };
const [POSTED, LATER] = ["2025-01-01T00:00:00Z", "2025-01-01T00:01:00Z"];

const ok = (body) => ({ status: 200, body });
const paged = (items, { page = 1, limit = 50 }) => items.slice((page - 1) * limit, page * limit);

function objectRoutes({ repository: { git, routes } }: Served) {
  const commitOf = (line) => {
    const [sha, ...parents] = line.split(" ");
    return { sha, parents: parents.map((parent) => ({ sha: parent })) };
  };
  return {
    [`GET ${REPO}/git/commits/(.+)`]: ({ name }) => ok({ sha: git("rev-parse", name) }),
    [`GET ${REPO}/commits`]: ({ query }) => {
      const lines = git("rev-list", "--parents", query.sha, `^${query.not}`).split("\n").filter(Boolean);
      return ok(paged(lines, query).map(commitOf));
    },
    [`GET ${REPO}/git/trees/(.+)`]: ({ name, query }) =>
      query.page === "1" ? routes[TREE](undefined, { parameters: { tree_sha: name } }) : ok({ tree: null }),
    [`GET ${REPO}/git/blobs/(.+)`]: ({ name }) => routes[BLOB](undefined, { parameters: { file_sha: name } }),
  };
}

/** Gitea as an admin's token sees it, for the faults that a real one does not show. test/e2e runs the real one. */
export const start: StartForge = async (served) => {
  const [comments, faults, writes, unknown] = [[], [], [], []];
  let commits = served ? [served.head] : ["a".repeat(40)];
  let nextId = 1;
  const labels = labelState();
  const issues = new IssueStore();

  function add(author, body, { editor = undefined } = {}) {
    comments.push({ id: nextId++, author, body, isEdited: editor !== undefined });
    return comments.at(-1);
  }
  const answerOf = ({ id, author, body, isEdited }) => ({
    id,
    body,
    html_url: `${url}/example/infra/pulls/7#issuecomment-${id}`,
    user: { id: 1, login: author },
    original_author: "",
    created_at: POSTED,
    updated_at: isEdited ? LATER : POSTED,
  });
  const indexOf = (name) => comments.findIndex(({ id }) => id === Number(name));

  const operations = {
    [`GET ${REPO}/issues/7/comments`]: "list",
    [`POST ${REPO}/issues/7/comments`]: "create",
    [`PATCH ${REPO}/issues/comments/(.+)`]: "update",
    [`DELETE ${REPO}/issues/comments/(.+)`]: "delete",
  };
  const handlers = {
    list: () => ok(comments.map(answerOf)),
    create: ({ body }) => ({ status: 201, body: answerOf(add(BOT, body.body)) }),
    update: ({ name, body }) => ok(answerOf(Object.assign(comments[indexOf(name)], body, { isEdited: true }))),
    delete({ name }) {
      comments.splice(indexOf(name), 1);
      return { status: 204 };
    },
  };
  const routes = {
    ...Object.fromEntries(Object.entries(operations).map(([route, operation]) => [route, handlers[operation]])),
    ...giteaLabelRoutes(labels, REPO),
    "GET /user": () => ok({ id: 1, login: BOT }),
    ...giteaIssueRoutes(issues, REPO, BOT),
    [`GET ${REPO}/collaborators/(.+)/permission`]: ({ name }) => ok({ permission: ACCESS[name] ?? "none" }),
    [`GET ${REPO}/teams`]: () => ({ status: 405, body: {} }),
    [`GET ${REPO}/pulls/7`]: () => {
      const base = { ref: "main", sha: served?.base ?? "0".repeat(40) };
      const head = { sha: commits.at(-1) };
      return ok({ number: 7, user: { login: "author" }, base, head, merged: false, merge_base: base.sha });
    },
    [`GET ${REPO}/pulls/7/commits`]: ({ query }) => ok(paged(commits.map((sha) => ({ sha })).reverse(), query)),
    ...(served && objectRoutes(served)),
  };

  function answer(incoming, sent) {
    const { pathname, searchParams } = new URL(incoming.url, url);
    const asked = `${incoming.method} ${pathname.replace(/^\/api\/v1/, "")}`;
    const route = Object.keys(routes).find((one) => new RegExp(`^${one}$`).test(asked));
    if (route === undefined) {
      unknown.push(asked);
      return { status: 404, body: {} };
    }
    if (incoming.headers.authorization !== `token ${TOKEN}`) return { status: 401, body: {} };
    if (incoming.method !== "GET") writes.push(operations[route]);
    const name = new RegExp(route).exec(asked)[1];
    const request = { name, query: Object.fromEntries(searchParams), body: sent && JSON.parse(sent) };
    const fault = faults.find(({ operation, times }) => operation === operations[route] && times > 0);
    if (!fault) return routes[route](request);
    fault.times -= 1;
    if (fault.takesEffect) routes[route](request);
    return { status: fault.status, headers: fault.headers, body: { message: fault.message } };
  }

  const server = createServer(async (incoming, outgoing) => {
    const { status, headers, body } = answer(incoming, await text(incoming));
    if (status in BREAKS) BREAKS[status](outgoing);
    else outgoing.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(unknown).toEqual([]);
  });

  return {
    job: (head) => ({
      args: ["--api-url", `${url}/api/v1`, "--repo", "example/infra", "--pr-number", "7", "--head-sha", head],
      env: { GITEA_TOKEN: TOKEN },
    }),
    branchJob: (branch, head) => ({
      args: ["--api-url", `${url}/api/v1`, "--repo", "example/infra"],
      env: { GITEA_TOKEN: TOKEN, GITHUB_REF: `refs/heads/${branch}`, GITHUB_SHA: head },
    }),
    issues,
    token: TOKEN,
    labels,
    bot: BOT,
    comments: () => comments,
    addComment: (...comment) => void add(...comment),
    setCommits: (given) => void (commits = given),
    fail: (operation, status, options) => void faults.push({ operation, status, times: Infinity, ...options }),
    writes: () => writes,
  };
};
