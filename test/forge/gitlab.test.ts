import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gitlabForge } from "../../src/forge/gitlab/gitlab.ts";
import { readFlags } from "../../src/settings/flags.ts";
import type { Settings } from "../../src/settings/settings.ts";
import { plan, report } from "../render/build.ts";
import { PLANS } from "../support/commenter.ts";
import { cli } from "../support/entry.ts";
import { repositoryWith } from "../support/git.ts";
import { BOT, CREATE, DELETE, DISCUSS, GRAPHQL, MEMBER, PROJECT, startGitLab, TOKEN } from "../support/gitlab.ts";
import { folderWith } from "../support/process.ts";

const run = (gitlab, flags = [], env = {}) =>
  cli([PLANS.blocked, "--comment", ...flags], { env: { ...gitlab.variables(), ...env } });
const forgeIn = (env, ...flags) => gitlabForge(readFlags(["plan", "--comment", ...flags], env) as Settings, env);

describe("an approval on gitlab", () => {
  async function blocked() {
    const gitlab = await startGitLab();
    expect((await run(gitlab)).code).toBe(1);
    return { gitlab, line: /\/plansift approve [\da-f]{16}/.exec(gitlab.notes[0].body)[0] };
  }

  test.each([
    ["from an Owner", "jane.doe", "LINE", {}],
    ["that its author edited", "writer", "LINE", { editor: "writer" }],
    ["after a quote", "writer", ">>>\nIs it safe?\n>>>\n\nLINE", {}],
    ["before a quote", "writer", "LINE\n\n>>>\nIt is safe.\n>>>", {}],
  ])("%s counts", async (_, author, body, options) => {
    const { gitlab, line } = await blocked();
    gitlab.addNote(author, body.replace("LINE", line), options);
    expect((await run(gitlab)).code).toBe(0);
  });

  test.each([
    ["from a Planner", "planner", "LINE", {}, /Developer role/],
    ["from a blocked account", "blocked", "LINE", {}, /Developer role/],
    ["from a bot", BOT, "LINE", {}, /Only a person/],
    ["in an internal note", "writer", "LINE", { internal: true }, /hidden/],
    ["in a note of GitLab's own", "writer", "LINE", { system: true }, /Blocked/],
    ["that came with an import", "jane.doe", "*Created by: stranger*\n\nLINE", { imported: true }, /Only a person/],
    ["whose editor is gone", "writer", "LINE", { editor: null }, /who changed it/],
    ["in a >>> quote", "writer", ">>>\r\n\r\nLINE\r\n>>>", {}, /in a quote/],
    ["in a quote that is not closed", "writer", ">>>\nLINE", {}, /in a quote/],
    ["in a nested quote", "writer", ">>>>\n>>>\nLINE\n>>>\n>>>>", {}, /in a quote/],
    ["in a quote after a mark in code", "writer", "```\n>>>\n```\n>>>\nLINE\n>>>", {}, /in a quote/],
  ])("%s does not count", async (_, author, body, options, why) => {
    const { gitlab, line } = await blocked();
    gitlab.addNote(author, body.replace("LINE", line), options);
    expect((await run(gitlab)).code).toBe(1);
    expect(gitlab.notes[0].body).toMatch(why);
  });

  test.each([MEMBER, "GET /users/{user_id}", GRAPHQL])("does not count if %s is refused", async (route) => {
    const { gitlab, line } = await blocked();
    gitlab.addNote("writer", line, { editor: "writer" });
    gitlab.fail(route, 403);
    expect((await run(gitlab)).code).toBe(1);
    expect(gitlab.notes[0].body).toContain("does not count");
  });

  test("is found after a short page", async () => {
    const { gitlab, line } = await blocked();
    for (let i = 0; i < 200; i++) gitlab.addNote("reader", "Hello", { unreadable: true });
    gitlab.addNote("writer", line);
    expect((await run(gitlab)).code).toBe(0);
  });

  test.each(["jane.doe", "example/platform/dba"])("can be left to %s", async (name) => {
    const { gitlab, line } = await blocked();
    const flags = [
      "--config-file",
      join(folderWith({ "c.yml": `version: 1\napprovals:\n  approvers: [${name}]\n` }), "c.yml"),
    ];
    gitlab.addNote("writer", line);
    expect((await run(gitlab, flags)).code).toBe(1);
    gitlab.addNote("jane.doe", line);
    expect((await run(gitlab, flags)).code).toBe(0);
  });
});

describe("a job on gitlab", () => {
  test("says where its note is, and to retry after an approval", async () => {
    const gitlab = await startGitLab();
    expect((await run(gitlab)).stderr).toContain(`${gitlab.url}/${PROJECT}/-/merge_requests/7#note_1000`);
    expect(gitlab.notes[0].body).toContain("retry this job");
  });

  test("sends no other token than GITLAB_TOKEN", async () => {
    const gitlab = await startGitLab();
    const { code, stderr } = await run(gitlab, [], { GITLAB_TOKEN: "", GITHUB_TOKEN: "other", CI_JOB_TOKEN: "job" });
    expect({ code, requests: gitlab.requests }).toEqual({ code: 1, requests: [] });
    expect(stderr).toContain("Set GITLAB_TOKEN");
  });

  test("keeps its verdict if it may not write", async () => {
    const gitlab = await startGitLab();
    gitlab.fail(CREATE, 403);
    expect(await run(gitlab)).toMatchObject({ code: 1, stderr: expect.stringContaining("may not write") });
  });

  test("with merged results links to the merge, and names the head", async () => {
    const gitlab = await startGitLab();
    const [base, head, tip] = [..."abc"].map((digit) => digit.repeat(40));
    const shas = { CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base, CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head };
    const forge = forgeIn({ ...gitlab.variables(tip), ...shas });
    expect(await forge.remote.target()).toMatchObject({ commit: base, head, tip });
    expect(forge.sourceUrl).toBe(`${gitlab.url}/${PROJECT}/-/blob/${tip}`);
  });

  test("of another CI asks for the target", async () => {
    const gitlab = await startGitLab();
    gitlab.commits = [..."ab"].map((digit) => digit.repeat(40));
    const forge = forgeIn({ GITLAB_TOKEN: TOKEN }, "--api-url", `${gitlab.url}/api/v4`, "--repo=42", "--pr-number=7");
    expect(await forge.remote.target()).toEqual({ branch: "main", commit: "0".repeat(40), head: gitlab.commits[1] });
    expect(await forge.pulls.commits(7)).toEqual(gitlab.commits);
  });
});

describe("suggestions on gitlab", () => {
  const block = 'resource "random_pet" "user" {';
  const [length, separator] = ["  length = 2", '  separator = ""'];

  async function mergeRequest() {
    const repository = repositoryWith({ "infra/main.tf": `${block}\n${length}\n}\n` });
    const head = repository.commit({ "infra/main.tf": `${block}\n${separator}\n${length}\n}\n` });
    const gitlab = await startGitLab({ repository, base: repository.first, head });
    const suggest = (...edits) => {
      const suggestions = edits.map((one) => ({ file: "infra/main.tf", line: 2, block, summary: "Do it.", ...one }));
      return forgeIn(gitlab.variables()).suggest(report(plan([], { suggestions })));
    };
    return { gitlab, repository, suggest };
  }

  test("on an added line are posted once, and removed when they are not wanted", async () => {
    const { gitlab, suggest } = await mergeRequest();
    for (let i = 0; i < 2; i++) expect(await suggest({ old: [separator], new: [] })).toEqual([]);
    const [{ body, position }] = gitlab.notes;
    expect(body).toMatch(/\n```suggestion:-0\+0\n```$/);
    expect(position).toMatchObject({ new_path: "infra/main.tf", new_line: 2, head_sha: gitlab.commits[0] });
    expect(position).not.toHaveProperty("old_line");
    await suggest();
    expect(gitlab.writes()).toEqual([DISCUSS, DELETE]);
  });

  test("that end on an unchanged line give its old number, and are posted again once outdated", async () => {
    const { gitlab, repository, suggest } = await mergeRequest();
    const edit = { old: [separator, length], new: [length] };
    await suggest(edit);
    expect(gitlab.notes).toMatchObject([
      { body: expect.stringContaining("suggestion:-1+0\n"), position: { old_line: 2, new_line: 3 } },
    ]);
    gitlab.commits.push(repository.commit());
    await suggest(edit);
    expect(gitlab.writes()).toEqual([DISCUSS, DELETE, DISCUSS]);
  });
});
