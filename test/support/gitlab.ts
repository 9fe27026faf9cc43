import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import type { Served } from "./forge.ts";
import { BREAKS, page, refusal } from "./github.ts";
import { exchangeFaults } from "./gitlab-openapi.ts";
import { editGitLabLabels, labelState } from "./labels.ts";

export const PROJECT = "example/platform/infra";
export const TOKEN = "gitlab-access-token";
export const BOT = "project_42_bot_1f";

const MERGE_REQUEST = "/projects/{id}/merge_requests/{iid}";
export const LIST = `GET ${MERGE_REQUEST}/notes`;
export const CREATE = `POST ${MERGE_REQUEST}/notes`;
export const UPDATE = `PUT ${MERGE_REQUEST}/notes/{note_id}`;
export const DELETE = `DELETE ${MERGE_REQUEST}/notes/{note_id}`;
export const DISCUSS = `POST ${MERGE_REQUEST}/discussions`;
export const MEMBER = "GET /projects/{id}/members/all/{user_id}";
export const GRAPHQL = "POST /graphql";

const LEVELS = { [BOT]: 30, writer: 30, author: 40, "jane.doe": 50, blocked: 30, reader: 20, planner: 15, outsider: 0 };
const LOGINS = Object.keys(LEVELS);
const GROUPS = { "example/platform/dba": ["jane.doe"] };
const [POSTED, LATER] = ["2026-01-01T00:00:00.000Z", "2026-01-01T00:05:00.000Z"];
const NOT_FOUND = refusal(404, "404 Not found");

const ok = (body) => ({ status: 200, body });
const userBody = (username) => ({
  id: LOGINS.indexOf(username) + 1,
  username,
  state: username === "blocked" ? "blocked" : "active",
});
const memberReply = (login, level) => (level ? ok({ ...userBody(login), access_level: level }) : NOT_FOUND);
const noteBody = ({ id, body, author, editor, system = false, internal = false, imported = false, position }) => ({
  ...{ id, body, author: userBody(author), system, internal, imported, position },
  ...{ created_at: POSTED, updated_at: editor === undefined ? POSTED : LATER },
});

function routesOf(gitlab, served?: Served) {
  const git = (...args) => served.repository.git(...args);
  const content = (name) => {
    const bytes = Buffer.from(`${git("cat-file", "blob", name)}\n`);
    return ok({ size: bytes.length, encoding: "base64", content: bytes.toString("base64") });
  };
  const noteOf = (id) => gitlab.notes.find((note) => note.id === Number(id));
  const refs = () => {
    const base = served?.base ?? "0".repeat(40);
    return { base_sha: base, start_sha: base, head_sha: gitlab.commits.at(-1) };
  };
  return {
    "GET /user": () => ok(userBody(BOT)),
    "GET /users/{user_id}": ({ parameters: { user_id: id } }) =>
      ok({ ...userBody(LOGINS[id - 1]), bot: LOGINS[id - 1] === BOT }),
    [MEMBER]: ({ parameters: { user_id: id } }) => memberReply(LOGINS[id - 1], LEVELS[LOGINS[id - 1]]),
    "GET /groups/{group}/members/all/{user_id}": ({ parameters: { group, user_id: id } }) =>
      memberReply(LOGINS[id - 1], GROUPS[group]?.includes(LOGINS[id - 1]) && 30),
    [LIST](request) {
      const reply = page(request, request.parameters.sort === "asc" ? gitlab.notes : gitlab.notes.toReversed());
      // GitLab drops what the reader may not see after it cuts the page, so a short page need not be the last.
      return { ...reply, body: reply.body.filter(({ unreadable }) => !unreadable).map(noteBody) };
    },
    [CREATE]: ({ body }) => ({ status: 201, body: noteBody(gitlab.addNote(BOT, body.body)) }),
    [UPDATE]({ parameters, body }) {
      const note = noteOf(parameters.note_id);
      return note ? ok(noteBody(Object.assign(note, { body: body.body, editor: BOT }))) : NOT_FOUND;
    },
    [DELETE]({ parameters }) {
      const note = noteOf(parameters.note_id);
      if (note) gitlab.notes.splice(gitlab.notes.indexOf(note), 1);
      return note ? { status: 204 } : NOT_FOUND;
    },
    [DISCUSS]({ body: { body, position } }) {
      gitlab.addNote(BOT, body, { position });
      return { status: 201, body: { id: "d".repeat(40), individual_note: false } };
    },
    [`GET ${MERGE_REQUEST}`]: () =>
      ok({
        iid: 7,
        author: userBody("author"),
        sha: refs().head_sha,
        target_branch: "main",
        diff_refs: refs(),
        labels: gitlab.labels.names,
      }),
    [`PUT ${MERGE_REQUEST}`]: ({ body }) => editGitLabLabels(gitlab.labels, body),
    [`GET ${MERGE_REQUEST}/commits`]: (request) => page(request, gitlab.commits.toReversed(), (id) => ({ id })),
    [`GET ${MERGE_REQUEST}/diffs`](request) {
      const range = [served.base, refs().head_sha];
      return page(request, git("diff", "--name-only", ...range).split("\n"), (path) => ({
        ...{ old_path: path, new_path: path },
        diff: `${git("diff", ...range, "--", path).replace(/^[^]*?\n(?=@@)/, "")}\n`,
      }));
    },
    "GET /projects/{id}/repository/tree": (request) =>
      page(request, git("ls-tree", "-r", "-t", request.parameters.ref).split("\n"), (row) => {
        const [mode, type, id, path] = row.split(/[ \t]/);
        return { id, type, path, mode };
      }),
    "GET /projects/{id}/repository/merge_base": ({ url }) =>
      ok({ id: git("merge-base", ...url.searchParams.getAll("refs[]")) }),
    "GET /projects/{id}/repository/blobs/{sha}": ({ parameters }) => content(parameters.sha),
    "GET /projects/{id}/repository/files/{file}": ({ parameters }) => content(`${parameters.ref}:${parameters.file}`),
    [GRAPHQL]({ body: { variables } }) {
      // An editor of null is an account that is gone.
      const { body, editor } = noteOf(variables.id.replace("gid://gitlab/Note/", ""));
      const lastEditedAt = editor === undefined ? null : LATER;
      return ok({ data: { note: { body, lastEditedAt, lastEditedBy: editor ? { username: editor } : null } } });
    },
  };
}

function match(routes, method, url) {
  const path = url.pathname.replace(/^\/api(\/v4(?!\/graphql)|(?=\/graphql$))/, " ");
  for (const route of Object.keys(routes)) {
    const found = new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(method + path);
    const steps = Object.entries(found?.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
    if (found) return { route, url, parameters: Object.fromEntries([...steps, ...url.searchParams]) };
  }
  return undefined;
}

/** GitLab's API on loopback, with one merge request, for the length of one test. A quick action fails the test. */
export async function startGitLab(served?: Served) {
  let nextId = 1000;
  const [violations, faults] = [[], []];
  const gitlab = {
    url: "",
    notes: [],
    labels: labelState(),
    /** With the head last. */
    commits: [served?.head ?? "a".repeat(40)],
    /** The route of each request, in order. */
    requests: [],
    writes: () => gitlab.requests.filter((route) => !route.startsWith("GET") && route !== GRAPHQL),
    addNote(author, body, options = {}) {
      gitlab.notes.push({ id: nextId++, author, body, ...options });
      return gitlab.notes.at(-1);
    },
    fail: (route, status, options = {}) => void faults.push({ route, status, times: Infinity, ...options }),
    /** Those of a merge request's job. */
    variables: (head = gitlab.commits.at(-1)) => ({
      CI_API_V4_URL: `${gitlab.url}/api/v4`,
      CI_PIPELINE_SOURCE: "merge_request_event",
      CI_COMMIT_SHA: head,
      CI_MERGE_REQUEST_IID: "7",
      CI_MERGE_REQUEST_PROJECT_ID: "42",
      CI_MERGE_REQUEST_PROJECT_PATH: PROJECT,
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
      CI_MERGE_REQUEST_DIFF_BASE_SHA: served?.base ?? "",
      GITLAB_TOKEN: TOKEN,
    }),
  };
  const routes = routesOf(gitlab, served);

  function answer(request, token) {
    const { route, parameters } = request;
    const fault = faults.find((one) => one.route === route && one.times > 0);
    if (fault) {
      fault.times -= 1;
      if (fault.takesEffect) routes[route](request);
      return refusal(fault.status, fault.message ?? "Fault", fault.headers);
    }
    if (token !== TOKEN) return refusal(401, "401 Unauthorized");
    if (![undefined, PROJECT, "42"].includes(parameters.id) || (parameters.iid ?? "7") !== "7") return NOT_FOUND;
    return routes[route](request);
  }

  const server = createServer(async (incoming, outgoing) => {
    const sent = await text(incoming);
    const body = sent === "" ? undefined : JSON.parse(sent);
    const found = match(routes, incoming.method, new URL(incoming.url, gitlab.url));
    const reply = found ? answer({ ...found, body }, incoming.headers["private-token"]) : NOT_FOUND;
    gitlab.requests.push(found?.route ?? incoming.url);
    if (!found) violations.push(`The double has no route for ${incoming.method} ${incoming.url}`);
    else if (found.route !== GRAPHQL) violations.push(...exchangeFaults(found.route, found.url, body, reply));
    if (/^\/|\0/m.test((body?.body ?? body?.description)?.replaceAll("\r", "") ?? ""))
      violations.push("A note holds a quick action or NUL");
    if (reply.status in BREAKS) return BREAKS[reply.status](outgoing);
    outgoing.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
    outgoing.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  gitlab.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect([...new Set(violations)]).toEqual([]);
  });
  return Object.assign(gitlab, { routes });
}
