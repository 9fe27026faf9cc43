import { describe, expect, test } from "vitest";
import { commenter, commit, PLANS } from "../support/commenter.ts";
import { BOT, CREATE, LIST, refusal, startGitHub, TOKENS, UPDATE } from "../support/github.ts";
import { freshBundles } from "../support/process.ts";

const run = commenter();
/** Only a process shows that a request left hanging does not keep it alive. */
const spawned = commenter(freshBundles());
const OLD = `<!-- plansift:v1 key=default sha=${commit("a")} -->\nold`;
const QUICK = { PLANSIFT_GITHUB_TIMEOUT: "9" };
const FINE = { code: 1, warnings: "" };
const warned = (code, pattern) => ({ code, warnings: expect.stringMatching(pattern) });
const count = (github, route) => github.requests.filter((made) => made === route).length;

describe("an error that passes", () => {
  test.each([502, "drop", "cut", "silence", "stall"])("%s, on a read and an update, is tried again", async (error) => {
    const github = await startGitHub();
    github.addComment(BOT, OLD);
    github.fail(UPDATE, error, { times: 1 });
    github.fail(LIST, error, { times: 1 });
    expect(await run(github, { plan: PLANS.clear, env: QUICK })).toMatchObject({ ...FINE, code: 0 });
    expect(github.writes()).toEqual([UPDATE, UPDATE]);
    expect(github.comments).toMatchObject([{ body: expect.stringMatching(/no changes/i) }]);
  });

  test.each([
    [502, true],
    ["drop", true],
    ["stall", true],
    [502, false],
  ])("%s on a post (it took effect: %s) leaves one comment", async (error, takesEffect) => {
    const github = await startGitHub();
    github.fail(CREATE, error, { times: 1, takesEffect });
    expect(await run(github, { env: QUICK })).toMatchObject(FINE);
    expect(github.writes()).toEqual(takesEffect ? [CREATE] : [CREATE, CREATE]);
    expect(github.comments).toHaveLength(1);
  });
});

test.each([
  ["Unable to create comment because issue is locked.", /conversation is locked/],
  ["Commenting is disabled on issues with more than 2500 comments", /as many comments as/],
  ["Repository was archived so is read-only.", /repository is archived/],
  ["Resource not accessible by integration", /pull-requests: write/],
])("a 403 that says %j gets its own advice", async (message, advice) => {
  const github = await startGitHub();
  github.fail(CREATE, 403, { message });
  const ended = await run(github);
  expect(ended).toMatchObject(warned(1, advice));
  expect(ended.warnings.includes("pull-requests: write")).toBe(message.includes("integration"));
});

test.each([
  ["Body is too long (maximum is 65536 characters)", /too long/],
  ["pull_request_review_thread.line must be part of the diff", /not in the pull request's diff/],
  ["Validation Failed", /did not accept/],
])("a 422 that says %j gets its own advice", async (message, advice) => {
  const github = await startGitHub();
  github.routes[CREATE] = () => ({ status: 422, body: { message, documentation_url: github.url } });
  expect(await run(github)).toMatchObject(warned(1, advice));
});

describe("a rate limit", () => {
  const HOUR = 3_600_000;
  const primary = (until, skew = 0) => ({
    date: new Date(Date.now() + skew).toUTCString(),
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.ceil((until + skew) / 1000)),
  });

  test.each([
    ["a secondary one", 403, () => ({ "retry-after": "1" })],
    ["a 429", 429, () => ({ "retry-after": "1" })],
    ["a primary one, on a server whose clock differs", 403, (until) => primary(until, -HOUR)],
  ])("is sat out: %s", async (_, status, headers) => {
    const github = await startGitHub();
    const create = github.routes[CREATE];
    let until;
    github.routes[CREATE] = (...request) => {
      until ??= Date.now() + 900;
      return Date.now() < until ? refusal(status, "Slow down", headers(until)) : create(...request);
    };
    expect(await run(github)).toMatchObject(FINE);
    expect(github.writes()).toEqual([CREATE, CREATE]);
    expect(github.comments).toHaveLength(1);
  });

  test.each([
    ["an hour", 403, { headers: primary(Date.now() + HOUR) }],
    ["the minute that an unstated one takes", 403, { message: "You have exceeded a secondary rate limit" }],
    ["a long retry-after", 429, { headers: { "retry-after": "600" } }],
  ])("is not asked again where the time left is less than %s", async (_, status, options) => {
    const github = await startGitHub();
    github.addComment(BOT, OLD);
    github.fail(UPDATE, status, options);
    expect(await run(github, { plan: PLANS.clear })).toMatchObject(warned(0, /rate limit/));
    expect(github.writes()).toEqual([UPDATE]);
  });
});

describe("an error that lasts leaves the verdict", () => {
  test.each([
    [503, /answered 503/],
    ["drop", /could not be reached/],
    ["page", /not from GitHub's API/],
    ["silence", /did not answer in time/],
    ["stall", /did not answer in time/],
  ])("%s", async (error, warning) => {
    const github = await startGitHub();
    github.fail(LIST, error, { message: `Bad request from ${TOKENS.workflow}` });
    const env = { PLANSIFT_GITHUB_TIMEOUT: "3" };
    expect(await spawned(github, { plan: PLANS.clear, env })).toMatchObject(warned(0, warning));
    expect(count(github, LIST)).toBeLessThanOrEqual(3);
  });

  test("a post is given up after three tries", async () => {
    const github = await startGitHub();
    github.fail(CREATE, 500);
    expect(await run(github, { entry: "cli" })).toMatchObject(warned(1, /answered 500/));
    expect(github.writes()).toEqual([CREATE, CREATE, CREATE]);
  });

  test("pages without end use up the run's time", async () => {
    const endless = (_, { url }) => ({ status: 200, body: [], headers: { link: `<${url}>; rel="next"` } });
    const github = await startGitHub({ routes: { [LIST]: endless } });
    expect(await run(github, { env: { PLANSIFT_GITHUB_TIMEOUT: "1" } })).toMatchObject(warned(1, /in time/));
  });

  test.each([
    ["blocked", 1],
    ["clear", 0],
  ])("a read-only token, with a plan that is %s", async (plan, code) => {
    const github = await startGitHub();
    github.addComment(BOT, OLD);
    const result = await run(github, { token: TOKENS.readOnly, plan: PLANS[plan] });
    expect(result).toMatchObject({ ...warned(code, /pull-requests: write/), summary: expect.stringMatching(/^###/) });
    expect(github.comments).toMatchObject([{ body: OLD }]);
  });

  test.each(["action", "cli"])("a token that cannot be sent is not quoted by the %s", async (entry) => {
    const options = { entry, token: "first-half\nsecond-half", env: QUICK };
    expect(await run(await startGitHub(), options)).toMatchObject(warned(1, /not posted/));
  });
});

test("a timeout that is no number is refused by name", async () => {
  const { code, log } = await run(await startGitHub(), { env: { PLANSIFT_GITHUB_TIMEOUT: "2m" } });
  expect({ code, log }).toEqual({ code: 2, log: expect.stringMatching(/PLANSIFT_GITHUB_TIMEOUT must be a number/) });
});
