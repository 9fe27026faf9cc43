import { describe, expect, test } from "vitest";
import { gatedSteps } from "../support/gated.ts";
import { MEMBERSHIP, PERMISSION, startGitHubWithPeople } from "../support/github-approvals.ts";
import { BOT, GRAPHQL, LIST, PR, PULL, TOKENS } from "../support/github.ts";
import { freshBundles, recorded } from "../support/process.ts";

const { action, cli, prints } = gatedSteps();
const bundled = gatedSteps(freshBundles());
const policy = (yaml) => ({ files: { ".github/plansift.yml": `version: 1\napprovals: ${yaml}\n` } });

async function approvedBy(...authors) {
  const github = await startGitHubWithPeople();
  for (const author of authors) github.approve(author, prints.database);
  return github;
}

describe.each(Object.entries({ action, cli }))("the %s", (entry, step) => {
  test("is blocked, then approved, then blocked by a new finding", async () => {
    const github = await startGitHubWithPeople();
    expect(await step(github)).toMatchObject({ code: 1, approved: [], notes: "" });
    github.approve("writer", `${prints.database} restored from a snapshot`);
    const passed = await bundled[entry](github, { inputs: { comment: "never" } });
    expect(passed).toMatchObject({ code: 0, approved: [{ by: "writer", reason: "restored from a snapshot" }] });
    expect(passed.report).toMatchObject({ blocked: false, summary: { risky: 1 } });
    expect(github.writes()).toHaveLength(1);
    expect(await step(github, { inputs: { "plan-name": "staging" } })).toMatchObject({ code: 1, approved: [] });
  });

  test("stays blocked when the comments cannot be read", async () => {
    const github = await approvedBy("writer");
    github.fail(LIST, 403);
    const { code, notes, log } = await step(github);
    expect(code).toBe(1);
    expect(notes).toMatch(/could not be read.*stays blocked.*403.*pull-requests: read/);
    expect(log).toMatch(/warning.*Approvals on .*could not be read/);
  });
});

test.each(["admin", "maintainer"])("the role of %s may approve", async (by) => {
  expect(await action(await approvedBy(by))).toMatchObject({ code: 0, approved: [{ by }] });
});

test("those without write access are told so, and asked about once each", async () => {
  const people = ["reader", "triager", "outsider", "deleted"];
  const github = await approvedBy(...people, ...people, BOT);
  github.roles[BOT] = "write";
  const { code, report } = await action(github);
  expect(code).toBe(1);
  expect(report.notes).toEqual([
    ...people.map((login) => expect.stringMatching(`${prints.database}.*${login}.*no write access`)),
    expect.stringContaining("Only a person"),
  ]);
  expect(github.requests.filter((route) => route === PERMISSION)).toHaveLength(people.length);
});

test("strangers cannot fill the report, nor hide an approval on a later page", async () => {
  const github = await approvedBy(...Array.from({ length: 8 }, (_, index) => `stranger-${index}`));
  expect((await action(github)).report.notes).toHaveLength(6);
  for (let count = 0; count < 220; count++) github.addComment("reader", "Any news?");
  github.approve("writer", prints.database);
  expect(await action(github)).toMatchObject({ code: 0, notes: "" });
});

test("an approval lasts only while its comment and its author's access do", async () => {
  const github = await approvedBy("writer", "admin");
  github.roles.writer = "read";
  expect(await action(github)).toMatchObject({ code: 0, approved: [{ by: "admin" }] });
  github.comments[1].body = "On second thoughts, no.";
  expect(await action(github)).toMatchObject({ code: 1, approved: [] });
});

test("each blocking change needs its own fingerprint, and one line may hold them all", async () => {
  const github = await approvedBy("writer");
  const inputs = { "fail-on": "spurious" };
  expect(await action(github, { inputs })).toMatchObject({ code: 1, approved: [{ by: "writer" }] });
  github.comments[0].body = `Checked.\r\n/PLANSIFT APPROVE ${prints.pet.toUpperCase()}, ${prints.database}: fine\r\n`;
  expect(await action(github, { inputs })).toMatchObject({
    code: 0,
    approved: [{ reason: "fine" }, { reason: "fine" }],
  });
});

test("an approval that an app posted for a person counts, and the app is named", async () => {
  const github = await approvedBy("writer");
  github.comments[0].app = "chat-ops";
  expect(await action(github)).toMatchObject({ code: 0, approved: [{ by: "writer", app: "chat-ops" }] });
  expect(github.comments[1].body).toContain("`writer` approved `aws_db_instance.orders` through the app `chat-ops`");
});

test("a hidden approval does not count", async () => {
  const github = await approvedBy("writer");
  github.comments[0].minimized = true;
  expect(await action(github)).toMatchObject({ code: 1, notes: expect.stringMatching(/writer.*comment is hidden/) });
});

test("a quoted or fenced line does not count", async () => {
  const github = await startGitHubWithPeople();
  const line = `/plansift approve ${prints.database}`;
  github.addComment("admin", `> ${line}\n\nShould we?`);
  github.addComment("writer", `\`\`\`\n${line}\n\`\`\``);
  expect(await action(github)).toMatchObject({ code: 1, notes: expect.stringMatching(/^.*writer.*as plain text.*$/) });
});

test("our own comment does not count, even if a person's token wrote it", async () => {
  const github = await startGitHubWithPeople();
  await action(github, { token: TOKENS.writer });
  github.comments[0].body += `\n\n/plansift approve ${prints.database}`;
  expect(await action(github)).toMatchObject({ code: 1, notes: "" });
});

test.each([
  ["its author", "writer", undefined, 0, /^$/],
  ["someone else", "author", undefined, 1, /Someone else edited/],
  ["someone unknown", "writer", 403, 1, /did not say by whom/],
])("a comment edited by %s", async (_, editor, fault, code, notes) => {
  const github = await approvedBy("writer");
  github.comments[0].editor = editor;
  if (fault) github.fail(GRAPHQL, fault);
  expect(await action(github)).toMatchObject({ code, notes: expect.stringMatching(notes) });
});

test.each([
  ["writer", "{ approvers: ['@Writer', admin] }", 0, /^$/],
  ["admin", "{ approvers: writer }", 1, /not among the config file's approvers/],
  ["reader", "{ approvers: reader }", 1, /no write access/],
  ["writer", "{ approvers: [example/unseen, example/data] }", 0, /^$/],
  ["maintainer", "{ approvers: example/data }", 1, /not among/],
  ["writer", "{ approvers: example/unseen }", 1, /only if the token can read its members/],
  ["author", "{}", 0, /^$/],
  ["author", "{ self-approval: false }", 1, /one's own pull request/],
  ["author", "{ self-approval: false, approvers: author }", 1, /one's own pull request/],
  ["writer", "{ self-approval: false }", 0, /^$/],
])("%s under %s exits with %i", async (by, yaml, code, notes) => {
  const github = await approvedBy(by);
  github.teams["example/data"] = { writer: "active", maintainer: "pending" };
  expect(await action(github, policy(yaml))).toMatchObject({ code, notes: expect.stringMatching(notes) });
});

test.each([
  [PERMISSION, /access could not be checked/],
  [MEMBERSHIP, /membership of .* could not be checked.*members: read/],
  [PULL, /author could not be checked/],
])("an approval does not count when %s is refused", async (route, notes) => {
  const github = await approvedBy("writer");
  github.teams["example/data"] = { writer: "active" };
  github.fail(route, 403);
  const ended = await action(github, policy("{ approvers: example/data, self-approval: false }"));
  expect(ended).toMatchObject({ code: 1, notes: expect.stringMatching(notes) });
});

test("a passing fault loses no approval", async () => {
  const github = await approvedBy("writer");
  github.fail(LIST, 502, { times: 1 });
  github.fail(PERMISSION, 429, { times: 1, message: "secondary rate limit", headers: { "retry-after": "1" } });
  expect(await action(github)).toMatchObject({ code: 0, notes: "" });
}, 30_000);

test.each(["silence", "cut", "page", 500])(
  "%s in answer to a question of access approves nothing",
  async (fault) => {
    const github = await approvedBy("writer");
    github.fail(PERMISSION, fault);
    const ended = await action(github, { env: { PLANSIFT_GITHUB_TIMEOUT: "6" } });
    expect(ended).toMatchObject({ code: 1, notes: expect.stringContaining("access could not be checked") });
  },
  30_000,
);

test("on an Enterprise Server, the comment and the summary show who approved and why", async () => {
  const github = await startGitHubWithPeople({ enterprise: true });
  await action(github);
  const [offered] = /\/plansift approve [\da-f ]+/.exec(github.comments[0].body);
  github.addComment("maintainer", `${offered} nothing in it yet`).editor = "maintainer";
  const { code, summary } = await action(github);
  expect(code).toBe(0);
  for (const text of [summary, github.comments[0].body]) expect(text).toMatch(/maintainer.*nothing in it yet/);
});

test("a missing token is named", async () => {
  const ended = await action(await approvedBy("writer"), { token: "" });
  expect(ended).toMatchObject({ code: 1, notes: expect.stringContaining("There is no token") });
});

test("GitHub is asked nothing when nothing blocks, or by the CLI without --comment", async () => {
  const github = await approvedBy("writer");
  expect((await action(github, { plan: recorded("core-no-changes"), inputs: { comment: "never" } })).code).toBe(0);
  expect((await action(github, { inputs: { comment: "never", "fail-on": "never" } })).code).toBe(0);
  expect((await cli(github, { flags: ["--repo=example/infra", `--pr-number=${PR}`] })).code).toBe(1);
  expect(github.requests).toEqual([]);
});
