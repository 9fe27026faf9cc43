import { describe, expect, test } from "vitest";
import { parseSettings } from "../../src/settings/settings.ts";
import { gate } from "../../src/gate/gate.ts";
import { publish } from "../../src/forge/comment/publish.ts";
import { format } from "../../src/messages/message.ts";
import { githubForge } from "../../src/forge/github/github.ts";
import { unreadablePlan } from "../../src/report/queries.ts";
import { change } from "../render/build.ts";
import { BOT, CREATE, PR, REPO, startGitHub, TOKENS, UPDATE } from "../support/github.ts";

const reportOf = (fields) => gate([{ ...unreadablePlan("plan.json", ""), errored: false, ...fields }], ["risky"]);
const withChange = (fields) => reportOf({ hasChanges: true, changes: [change("a_b.c", fields)] });
const REPORTS = {
  empty: reportOf({}),
  update: withChange({}),
  swallowed: reportOf({ swallowed: [{ address: "aws_kms_key.data" }] }),
  loss: withChange({ loss: { noun: "bucket" } }),
  blocked: withChange({ verdict: "spurious", risky: true }),
  unreadable: reportOf({ errored: true }),
};
const MARKER = "<!-- plansift:v1 key=default sha=unknown -->";

function post(github, markdown, { report = REPORTS.blocked, ...given } = {}) {
  const raw = { planFiles: ["-"], repo: REPO, prNumber: String(PR), token: TOKENS.workflow, apiUrl: github.url };
  const settings = parseSettings({ ...raw, ...given }, String);
  return publish(report, markdown, settings, githubForge(settings, {}));
}

test.each([
  [{}, false],
  [{ outputs: [{ rootCauses: ["a_b.c"] }] }, false],
  [{ outputs: [{ rootCauses: [] }] }, true],
  [{ swallowed: [{ address: "a_b.d" }] }, true],
  [{ notes: ["It invokes 1 provider action."] }, true],
])("beside an allowed change, %j starts a comment: %s", async (more, starts) => {
  const [plan] = REPORTS.update.plans;
  const changes = [change("a_b.c", { allowed: { reason: "Weekly." } })];
  const report = { ...REPORTS.update, plans: [{ ...plan, changes, ...more }] };
  expect((await post(await startGitHub(), "text", { report })).url !== undefined).toBe(starts);
});

describe("the comment", () => {
  test.each(["workflow", "app", "writer"])("is posted once, kept and updated with a %s's token", async (kind) => {
    const github = await startGitHub();
    const urls = new Set();
    for (const text of ["first", "first", "second"]) urls.add((await post(github, text, { token: TOKENS[kind] })).url);
    expect(github.writes()).toEqual([CREATE, UPDATE]);
    expect(github.comments).toMatchObject([{ body: `${MARKER}\nsecond` }]);
    expect([...urls]).toEqual([`${github.url}/${REPO}/pull/${PR}#issuecomment-1000`]);
  });

  test("is found on a later page, past copies of its marker", async () => {
    const github = await startGitHub();
    const copies = [github.addComment("reader", `${MARKER}\npasted`), github.addComment(BOT, `> ${MARKER}\n> quoted`)];
    for (let i = 0; i < 200; i++) github.addComment("reader", "Looks good");
    const ours = github.addComment(BOT, `${MARKER}\nold`);
    await post(github, "new");
    expect(github.writes()).toEqual([UPDATE]);
    expect([...copies, ours].map(({ body }) => body.split("\n")[1])).toEqual(["pasted", "> quoted", "new"]);
  });

  test("is one for each key, and no key ends the marker", async () => {
    const github = await startGitHub();
    for (const commentKey of ["envs/prod-eu", "envs/prod", "a --> b"]) await post(github, "text", { commentKey });
    expect(github.comments.map(({ body }) => body.split(" ")[2])).toEqual([
      "key=envs/prod-eu",
      "key=envs/prod",
      "key=a%20--%3E%20b",
    ]);
  });

  test.each([
    ["on-changes", "empty", 0],
    ["on-changes", "update", 1],
    ["on-changes", "swallowed", 1],
    ["on-changes", "unreadable", 1],
    ["on-risk", "update", 0],
    ["on-risk", "swallowed", 0],
    ["on-risk", "loss", 1],
    ["on-risk", "blocked", 1],
    ["on-risk", "unreadable", 1],
    ["always", "empty", 1],
  ])("%s, for a plan that is %s, starts %i", async (comment, kind, count) => {
    const github = await startGitHub();
    expect((await post(github, "text", { comment, report: REPORTS[kind] })).warning).toBeUndefined();
    expect(github.comments).toHaveLength(count);
  });

  test("is updated by a plan that would start none", async () => {
    const github = await startGitHub();
    github.addComment(BOT, `${MARKER}\nblocked`);
    await post(github, "clear", { comment: "on-risk", report: REPORTS.empty });
    expect(github.comments).toMatchObject([{ body: `${MARKER}\nclear` }]);
  });
});

describe("a failure to post", () => {
  test.each([
    [{ token: TOKENS.readOnly }, /403.*pull-requests: write/],
    [{ token: "expired-token" }, /401.*expired/],
    [{ token: undefined }, /no token.*GITHUB_TOKEN/],
    [{ prNumber: "8" }, /404.*example\/infra#8/],
  ])("with %j is a warning that names the fix", async (given, warning) => {
    const github = await startGitHub();
    const published = await post(github, "text", given);
    expect(Object.keys(published)).toEqual(["warning"]);
    expect(format(published.warning)).toMatch(warning);
    expect(github.comments).toEqual([]);
  });
});
