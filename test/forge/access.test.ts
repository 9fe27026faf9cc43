import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withEvent } from "../../src/ci/actions/context.ts";
import { ciOf } from "../../src/ci/ci.ts";
import { createApi } from "../../src/forge/http/api.ts";
import { readFlags } from "../../src/settings/flags.ts";
import { readInputs } from "../../src/settings/inputs.ts";
import type { Settings } from "../../src/settings/settings.ts";
import { PLANS } from "../support/commenter.ts";
import { cli } from "../support/entry.ts";
import { LIST, PR, REPO, startGitHub, TOKENS } from "../support/github.ts";
import { folderWith } from "../support/process.ts";

const ALL = { GITHUB_TOKEN: "hub", GITLAB_TOKEN: "lab", GITEA_TOKEN: "tea" };
const [LAB, TEA] = ["http://127.0.0.1/api/v4", "http://127.0.0.1/api/v1"];
const GITLAB = { CI_API_V4_URL: LAB, CI_MERGE_REQUEST_PROJECT_PATH: "a/b/c", CI_MERGE_REQUEST_IID: "7" };
const GITEA = { GITEA_ACTIONS: "true", GITHUB_API_URL: TEA, GITHUB_REPOSITORY: "a/b" };
const WHERE = ["--repo", "a/b", "--pr-number", "3"];
const settingsOf = (args, env) => readFlags(["plan.json", "--comment", ...args], env);

describe("the forge and its token", () => {
  test.each([
    [[], { ...ALL, ...GITLAB }, { forge: "gitlab", apiUrl: LAB, token: "lab", repo: "a/b/c", prNumber: 7 }],
    [[], { GITHUB_TOKEN: "hub", ...GITLAB }, { forge: "gitlab", token: undefined }],
    [[...WHERE, "--api-url", LAB], ALL, { forge: "gitlab", token: "lab" }],
    [[...WHERE, "--forge", "github"], { ...ALL, ...GITLAB }, { apiUrl: "https://api.github.com", token: "hub" }],
    [[...WHERE, "--api-url", "https://api.github.com"], { ...ALL, ...GITLAB }, { forge: "github", token: "hub" }],
    [[...WHERE, "--api-url", "https://api.acme.ghe.com/"], ALL, { forge: "github", token: "hub" }],
    [[...WHERE, "--api-url", "http://127.0.0.1/api/v3"], { ...ALL, ...GITLAB }, { forge: "github", token: "hub" }],
    [[...WHERE, "--forge", "github", "--api-url", "http://127.0.0.1"], ALL, { token: "hub" }],
    [WHERE, { ...ALL, ...GITEA }, { forge: "gitea", apiUrl: TEA, token: "tea" }],
    [WHERE, { GITHUB_TOKEN: "job", ...GITEA }, { forge: "gitea", token: "job" }],
    [[...WHERE, "--api-url", "http://127.0.0.1:1/api/v1"], { GITHUB_TOKEN: "job", ...GITEA }, { token: undefined }],
  ])("with %j and %j", (args, env, expected) => {
    expect(settingsOf(args, env)).toMatchObject(expected);
  });

  test.each([
    [["--forge", "github", "--api-url", LAB], ALL, /not sent there/],
    [["--forge", "gitlab", "--api-url", "https://api.github.com"], ALL, /not sent there/],
    [["--forge", "gitea", "--api-url", "http://127.0.0.1"], ALL, /must end in/],
    [["--api-url", "http://127.0.0.1"], GITLAB, /must end in/],
    [["--api-url", "http://127.0.0.1"], { GITHUB_TOKEN: "hub", GITLAB_TOKEN: "lab" }, /must end in/],
    [["--api-url", "http://127.0.0.1"], { GITHUB_TOKEN: "hub", GITEA_TOKEN: "tea" }, /must end in/],
    [["--forge", "github"], GITEA, /not sent to GitHub/],
    [["--forge", "gitlab"], { GITHUB_API_URL: "http://127.0.0.1" }, /Set `api-url`/],
    [["--forge", "svn"], {}, /github, gitlab, gitea/],
    [["--api-url", "gitlab"], {}, /starts with https/],
    [["--repo", "a/b/c"], {}, /OWNER\/NAME/],
    [["--repo", "a/../c"], GITLAB, /OWNER\/NAME/],
  ])("%j is refused", (args, env, why) => {
    expect(() => settingsOf([...WHERE, ...args], env)).toThrow(why);
  });

  test("a workflow's event names no pull request of a mirror on another forge", () => {
    const event = join(folderWith({ "event.json": '{"pull_request":{"number":7}}' }), "event.json");
    const env = { ...ALL, GITHUB_ACTIONS: "true", GITHUB_REPOSITORY: "a/b", GITHUB_EVENT_PATH: event };
    expect(withEvent(settingsOf([], env) as Settings, env)).toHaveProperty("event");
    expect(() => settingsOf(["--api-url", LAB, "--repo", "a/b"], env)).toThrow(/--pr-number/);
    const inputs = { "plan-file": "plan.json", "api-url": LAB, "github-token": "hub" };
    const mirrored = withEvent(
      readInputs((name) => inputs[name] ?? "", env),
      env,
    );
    expect(mirrored).toMatchObject({ forge: "gitlab", repo: "a/b", token: "lab" });
    expect(mirrored).not.toHaveProperty("event");
  });

  test("a link to a next page on another server is not followed", async () => {
    const other = await startGitHub();
    const away = (_, { url }) => ({
      status: 200,
      body: [],
      headers: { link: `<${other.url}${url.pathname}>; rel="next"` },
    });
    const { apiUrl } = await startGitHub({ routes: { [LIST]: away } });
    const args = [PLANS.clear, "--comment", "--api-url", apiUrl, "--repo", REPO, "--pr-number", String(PR)];
    expect((await cli(args, { env: { GITHUB_TOKEN: TOKENS.workflow } })).stderr).toMatch(/another server/);
    const api = createApi(
      apiUrl,
      { authorization: `token ${TOKENS.workflow}`, "x-github-api-version": "2022-11-28" },
      9,
    );
    await expect(api.list(`/repos/${REPO}/issues/${PR}/comments`)).rejects.toThrow(/another server/);
    expect(other.requests).toEqual([]);
  });
});

describe("a fork's pull request", () => {
  const FORKS = [
    { ...GITLAB, CI_MERGE_REQUEST_PROJECT_ID: "1", CI_MERGE_REQUEST_SOURCE_PROJECT_ID: "2" },
    { SYSTEM_PULLREQUEST_ISFORK: "True" },
    { CHANGE_FORK: "stranger" },
    { HEAD_REPO_OWNER: "stranger", BASE_REPO_OWNER: "example" },
  ];

  test.each(FORKS)("is not trusted: %j", (env) => {
    expect(ciOf(env).untrusted).toBe("fork");
  });

  test.each([
    { ...GITLAB, CI_MERGE_REQUEST_PROJECT_ID: "1", CI_MERGE_REQUEST_SOURCE_PROJECT_ID: "1" },
    { SYSTEM_PULLREQUEST_ISFORK: "False" },
    { HEAD_REPO_OWNER: "example", BASE_REPO_OWNER: "example" },
  ])("is not a branch's: %j", (env) => {
    expect(ciOf(env).untrusted).toBeUndefined();
  });

  test("gets no snippet from a saved report", async () => {
    const saved = (await cli([PLANS.blocked, "--format", "json"])).stdout;
    const args = [join(folderWith({ "saved.json": saved }), "saved.json"), "--format", "json"];
    expect((await cli(args)).stdout).toContain('"snippet"');
    expect((await cli(args, { env: FORKS[0] })).stdout).not.toContain('"snippet"');
  });
});
