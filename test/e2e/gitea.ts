import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, vi } from "vitest";
import { repositoryWith } from "../support/git.ts";
import { folderWith, sharedFolder, succeed } from "../support/process.ts";
import { inLab, pathWith } from "./lab.ts";

const PASSWORD = "test-pass-1";
/** What each may do in a new repository, which belongs to `owner`. */
const ACCESS = { bot: "admin", writer: "write", reader: "read" };

const settings = (port) => `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[api]
; Small pages, so that a small repository needs several.
MAX_RESPONSE_ITEMS = 2
DEFAULT_GIT_TREES_PER_PAGE = 2
`;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function send(method, url, headers, body) {
  const init = { method, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(body) };
  const response = await fetch(url, init);
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${url} gave ${response.status}: ${text}`);
  return response.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : text;
}

/** A real Gitea on a free port of loopback, which the tests of one file share. Each test makes its own repository. */
export function sharedGitea() {
  const work = sharedFolder();
  const gitea = {
    url: "",
    /** By login: owner, bot, writer and reader. */
    tokens: {},
    api: (login, method, path, body = undefined) =>
      send(method, `${gitea.url}/api/v1${path}`, { authorization: `token ${gitea.tokens[login]}` }, body),
    repository: (name, files) => newRepository(gitea, name, files),
  };
  let server;

  beforeAll(async () => {
    const port = await freePort();
    gitea.url = `http://127.0.0.1:${port}`;
    writeFileSync(join(work, "app.ini"), settings(port));
    // Gitea refuses to run as root, which everyone is inside the tests' network namespace.
    const program = ["--map-user=65534", "--map-group=65534", inLab("gitea", "bin", "gitea")];
    const command = (...args) => [...program, "--work-path", work, "--config", join(work, "app.ini"), ...args];
    const options = { cwd: work, env: { PATH: pathWith("gitea"), HOME: work, USER: "nobody" } };
    await succeed("unshare", command("migrate"), options);
    const owner = ["--username=owner", `--password=${PASSWORD}`, "--email=owner@example.test", "--admin"];
    await succeed("unshare", command("admin", "user", "create", ...owner), options);
    server = spawn("unshare", command("web"), { ...options, stdio: ["ignore", "ignore", "inherit"] });
    await vi.waitFor(() => send("GET", `${gitea.url}/api/v1/version`), { timeout: 120_000, interval: 100 });

    for (const username of ["owner", ...Object.keys(ACCESS)]) {
      const user = { username, password: PASSWORD, email: `${username}@example.test`, must_change_password: false };
      if (username !== "owner") await gitea.api("owner", "POST", "/admin/users", user);
      const basic = { authorization: `Basic ${btoa(`${username}:${PASSWORD}`)}` };
      const scopes =
        username === "bot" ? ["write:issue", "read:repository", "read:user", "read:organization"] : ["all"];
      const made = await send("POST", `${gitea.url}/api/v1/users/${username}/tokens`, basic, { name: "test", scopes });
      gitea.tokens[username] = made.sha1;
    }
  });
  afterAll(async () => {
    if (server?.kill("SIGKILL")) await once(server, "exit");
  });
  return gitea;
}

/** A private repository with these files on main, and a local copy from which to push more. */
async function newRepository(gitea, name, files) {
  const repo = `owner/${name}`;
  const api = (login, method, path, body = undefined) => gitea.api(login, method, `/repos/${repo}${path}`, body);
  await gitea.api("owner", "POST", "/user/repos", { name, private: true, default_branch: "main" });
  for (const [login, permission] of Object.entries(ACCESS))
    await api("owner", "PUT", `/collaborators/${login}`, { permission });
  const local = repositoryWith(files);
  const authorised = ["-c", `http.extraHeader=Authorization: token ${gitea.tokens.writer}`];
  async function push(branch) {
    local.git(...authorised, "push", `${gitea.url}/${repo}.git`, branch);
    // Gitea records a push after it has answered.
    await vi.waitFor(() => api("writer", "GET", `/branches/${branch}`), 60_000);
  }
  await push("main");

  return {
    ...local,
    repo,
    api,
    push,
    /** Pushes the branch, and gives the number of the writer's pull request. */
    async openPull(head) {
      await push(head);
      return (await api("writer", "POST", "/pulls", { head, base: "main", title: "Change" })).number;
    },
    comment: (login, number, body) => api(login, "POST", `/issues/${number}/comments`, { body }),
    comments: (number) => api("owner", "GET", `/issues/${number}/comments`),
    labels: async (number) => (await api("owner", "GET", `/issues/${number}/labels`)).map(({ name }) => name),
    /** The HTML that Gitea shows for a comment. */
    html: (Text) => gitea.api("owner", "POST", "/markup", { Mode: "comment", Context: `/${repo}`, Text }),
    nextJob: () => nextJob(gitea, api),
  };
}

/**
 * conda-forge has no runner for Gitea. So this takes a job from the server as a runner does, and gives the job's own
 * token and the variables that a runner makes of its context.
 */
async function nextJob(gitea, api) {
  const call = (method, body, headers = {}) =>
    send("POST", `${gitea.url}/api/actions/runner.v1.RunnerService/${method}`, headers, body);
  const { token } = await api("owner", "POST", "/actions/runners/registration-token");
  const { runner } = await call("Register", { name: "test", token, labels: ["ubuntu-latest"] });
  const headers = { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token };
  const { context } = await vi.waitUntil(async () => (await call("FetchTask", {}, headers)).task, 60_000);
  const folder = folderWith({ "event.json": JSON.stringify(context.event) });
  const names = ["api_url", "server_url", "repository", "event_name", "sha", "ref", "base_ref", "head_ref", "run_id"];
  return {
    token: context.token,
    env: {
      CI: "true",
      GITHUB_ACTIONS: "true",
      GITEA_ACTIONS: "true",
      GITHUB_EVENT_PATH: join(folder, "event.json"),
      ...Object.fromEntries(names.map((name) => [`GITHUB_${name.toUpperCase()}`, context[name]])),
    },
  };
}
