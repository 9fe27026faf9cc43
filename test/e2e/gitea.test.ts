import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { METADATA } from "../support/action.ts";
import { create, destroy, planText, update } from "../support/plan.ts";
import { execute, folderWith, freshBundles, recorded } from "../support/process.ts";
import { inputVariables, runnerFor } from "../support/runner.ts";
import { sharedGitea } from "./gitea.ts";
import { approvalLine, CASE, PASSWORD } from "./repository.ts";

const dist = freshBundles();
const gitea = sharedGitea();

const WORKFLOW = {
  ".gitea/workflows/plan.yml":
    "on: pull_request\njobs:\n  plan:\n    runs-on: ubuntu-latest\n    steps:\n      - run: terraform plan\n",
};
const fromCase = (file) => readFileSync(recorded(CASE, file), "utf8");
const DATABASE = { "main.tf": fromCase("main.tf"), "plan.json": fromCase("plan.json") };

async function action(job, cwd, inputs = {}) {
  const runner = runnerFor("{}");
  const defaults = Object.entries(METADATA.inputs).map(([name, input]) => [name, input.default ?? ""]);
  const given = { ...Object.fromEntries(defaults), "github-token": job.token, "plan-file": "plan.json", ...inputs };
  const env = { ...runner.env, ...job.env, ...inputVariables(given), GITHUB_WORKSPACE: cwd };
  const { code, stdout, stderr } = await execute(process.execPath, [join(dist, "action.js")], { cwd, env });
  return { code, log: stdout + stderr, outputs: runner.outputs() };
}

async function cli({ repo }, number, cwd, ...flags) {
  const where = ["--forge", "gitea", "--api-url", `${gitea.url}/api/v1`, "--repo", repo, "--pr-number", String(number)];
  const args = [join(dist, "cli.js"), "plan.json", "--comment", ...where, ...flags];
  const { code, stdout, stderr } = await execute(process.execPath, args, {
    cwd,
    env: { GITEA_TOKEN: gitea.tokens.bot },
  });
  return { code, log: stdout + stderr };
}

/** A pull request that adds these files, and its checkout at depth 1. */
async function pullWith(name, base, change) {
  const repository = await gitea.repository(name, base);
  repository.git("checkout", "-b", "change");
  repository.commit(change);
  return { repository, number: await repository.openPull("change"), cwd: repository.clone("--depth", "1") };
}

async function onlyReport(repository, number) {
  const reports = (await repository.comments(number)).filter(({ body }) => body.startsWith("<!-- plansift"));
  expect(reports).toHaveLength(1);
  return reports[0];
}

test.each(["action", "cli"])(
  "the %s blocks, refuses a reader and passes for a writer, in one comment",
  async (entry) => {
    const { repository, number, cwd } = await pullWith(entry, WORKFLOW, DATABASE);
    const job = await repository.nextJob();
    const check = () =>
      entry === "cli" ? cli(repository, number, cwd) : action(job, cwd, { "github-token": gitea.tokens.bot });

    const blocked = await check();
    expect(blocked.code, blocked.log).toBe(1);
    const first = await onlyReport(repository, number);
    expect(first.body).toContain("aws_db_instance.orders");
    expect(first.body + blocked.log).not.toContain(PASSWORD);

    await repository.comment("reader", number, approvalLine(first));
    expect((await check()).code).toBe(1);
    expect((await onlyReport(repository, number)).body).toMatch(/reader.* does not count\. They have no write access/);

    await repository.comment("writer", number, `${approvalLine(first)} Restored from the dump.`);
    const passed = await check();
    expect(passed.code, passed.log).toBe(0);
    expect(await onlyReport(repository, number)).toMatchObject({
      id: first.id,
      user: { login: "bot" },
      body: expect.stringContaining("Restored from the dump."),
    });
  },
);

test("the job's own token comments, and only the config's approvers can approve, with an unedited comment", async () => {
  const { repository, number, cwd } = await pullWith("job-token", WORKFLOW, DATABASE);
  const job = await repository.nextJob();
  const { outputs } = await action(job, cwd);
  const first = await onlyReport(repository, number);
  expect(first.user.login).toBe("gitea-actions");
  expect(first.body).toContain(`${gitea.url}/${repository.repo}/src/commit/${job.env.GITHUB_SHA}/main.tf#L`);
  expect(outputs).toMatchObject({ blocked: "true", "comment-url": first.html_url });

  const approval = await repository.comment("writer", number, approvalLine(first));
  expect((await action(job, cwd)).code).toBe(1);
  expect((await onlyReport(repository, number)).body).toMatch(/could not be checked.*`github-token`.*`approvers`/);

  const config = join(folderWith({ "config.yml": "version: 1\napprovals:\n  approvers: [writer]\n" }), "config.yml");
  expect((await action(job, cwd, { "config-file": config })).outputs.blocked).toBe("false");

  // Gitea's times are whole seconds.
  await sleep(Math.max(0, Date.parse(approval.created_at) + 1100 - Date.now()));
  await repository.api("owner", "PATCH", `/issues/comments/${approval.id}`, { body: `${approval.body} Fine.` });
  expect((await action(job, cwd, { "config-file": config })).code).toBe(1);
  const last = await onlyReport(repository, number);
  expect(last).toMatchObject({ id: first.id, body: expect.stringContaining("The comment was edited") });
});

test("a deliberate removal passes in a shallow clone, and one that main made does not count as the branch's", async () => {
  const bucket = (name) => `resource "aws_s3_bucket" "${name}" {\n  bucket = "${name}"\n}\n`;
  const reason = { action_reason: "delete_because_no_resource_config" };
  const planOf = (...names) => ({
    "plan.json": planText(
      names.map((name) => destroy(`aws_s3_bucket.${name}`, { id: name, bucket: name }, reason)),
      { module: {} },
    ),
  });
  const files = { ...WORKFLOW, "main.tf": "locals {}\n", "logs.tf": bucket("logs"), "orders.tf": bucket("orders") };
  const repository = await gitea.repository("base", files);
  const { git, commit } = repository;
  git("branch", "change");
  commit({ "orders.tf": null });
  git("checkout", "change");
  commit({ "logs.tf": null });
  git("merge", "--no-edit", "main");
  commit(planOf("logs"));
  commit();
  git("checkout", "main");
  commit({ "later.txt": "" });
  await repository.push("main");
  git("checkout", "change");
  const number = await repository.openPull("change");
  const job = await repository.nextJob();
  const cwd = repository.clone("--depth", "1");

  for (const { code, log } of [await action(job, cwd), await cli(repository, number, cwd)]) expect(code, log).toBe(0);

  writeFileSync(join(cwd, "plan.json"), planOf("logs", "orders")["plan.json"]);
  const { code, outputs } = await action(job, cwd);
  expect(code).toBe(1);
  const { changes } = JSON.parse(readFileSync(outputs["report-file"], "utf8")).plans[0];
  expect(Object.fromEntries(changes.map(({ address, origin }) => [address, origin.kind]))).toEqual({
    "aws_s3_bucket.logs": "edit",
    "aws_s3_bucket.orders": "pending",
  });
});

test("a run for an earlier commit leaves a later one's comment alone", async () => {
  const repository = await gitea.repository("order", { "README.md": "" });
  repository.git("checkout", "-b", "change");
  const [earlier, later] = [DATABASE, {}, {}].map((files) => repository.commit(files));
  const number = await repository.openPull("change");
  for (const sha of [later, earlier]) await cli(repository, number, repository.cwd, "--head-sha", sha);
  expect((await onlyReport(repository, number)).body).toContain(`sha=${later} -->`);
});

test("a team's write access counts, and an approval still counts after the merge", async () => {
  const { repository, number, cwd } = await pullWith("team", { "README.md": "" }, DATABASE);
  const asOwner = (...request) => gitea.api("owner", ...request);
  await asOwner("POST", "/orgs", { username: "acme" });
  await repository.api("owner", "POST", "/transfer", { new_owner: "acme" });
  const repo = "acme/team";
  async function team(name, access, login) {
    const units = { units_map: { "repo.code": access, "repo.pulls": "write", "repo.issues": "read" } };
    const { id } = await asOwner("POST", "/orgs/acme/teams", { name, includes_all_repositories: true, ...units });
    await asOwner("PUT", `/teams/${id}/members/${login}`);
    await asOwner("DELETE", `/repos/${repo}/collaborators/${login}`);
    return id;
  }
  await team("readers", "read", "reader");
  const writers = await team("writers", "write", "writer");
  const comments = `/repos/${repo}/issues/${number}/comments`;

  await cli({ repo }, number, cwd);
  const body = approvalLine((await asOwner("GET", comments))[0]);
  await gitea.api("reader", "POST", comments, { body });
  expect(await cli({ repo }, number, cwd)).toMatchObject({
    code: 1,
    log: expect.stringContaining("read:organization"),
  });
  await asOwner("PUT", `/teams/${writers}/members/bot`);
  expect(await cli({ repo }, number, cwd)).toMatchObject({ code: 1, log: expect.stringContaining("no write access") });
  await gitea.api("writer", "POST", comments, { body });
  const config = folderWith({ "config.yml": "version: 1\napprovals:\n  approvers: [acme/writers]\n" });
  const passed = await cli({ repo }, number, cwd, "--config-file", join(config, "config.yml"));
  expect(passed.code, passed.log).toBe(0);

  await vi.waitFor(() => asOwner("POST", `/repos/${repo}/pulls/${number}/merge`, { Do: "squash" }), 60_000);
  const { merge_commit_sha: after } = await asOwner("GET", `/repos/${repo}/pulls/${number}`);
  const event = JSON.stringify({ ref: "refs/heads/main", before: repository.first, after });
  const env = {
    GITEA_ACTIONS: "true",
    GITHUB_API_URL: `${gitea.url}/api/v1`,
    GITHUB_REPOSITORY: repo,
    GITHUB_EVENT_NAME: "push",
    GITHUB_EVENT_PATH: runnerFor(event).env.GITHUB_EVENT_PATH,
  };
  const pushed = await action({ token: gitea.tokens.bot, env }, cwd);
  expect(pushed.code, pushed.log).toBe(0);
});

test("a plan's text stays text in Gitea's renderer", async () => {
  const text = "$a$ $$b$$ \\(c\\) @writer #1 !1 :smile: **d** [e](http://e.test) <img src=f> [[g]] `h` | http://i.test";
  const key = JSON.stringify(text);
  const plan = planText([
    destroy(`aws_s3_bucket.old[${key}]`, { id: text, bucket: text }),
    create(`aws_sqs_queue.new[${key}]`, { name: text }),
    update("aws_sqs_queue.kept", { tags: { [text]: "a" } }, { tags: { [text]: `\n\`\`\`\n${text}` } }),
  ]);
  const { repository, number, cwd } = await pullWith("text", { "README.md": "" }, { "plan.json": plan });
  await cli(repository, number, cwd);
  // A reason is the one text from outside that stands in prose.
  await repository.comment("writer", number, `${approvalLine(await onlyReport(repository, number))} ${text}`);
  const blocked = await repository.html((await onlyReport(repository, number)).body);
  expect((await cli(repository, number, cwd)).code).toBe(0);
  const approved = await repository.html((await onlyReport(repository, number)).body);

  const ACTIVE = [
    /language-math/,
    /href="[^"]*\/writer"/,
    /ref-issue/,
    /aria-label="grinning/,
    /<strong>d</,
    /href="http:\/\/[ei]\.test/,
  ];
  const unescaped = await repository.html(text);
  for (const pattern of ACTIVE) expect(unescaped).toMatch(pattern);
  for (const html of [blocked, approved]) {
    for (const pattern of [...ACTIVE, /<img/, /href="[^"]*\/g"/, /plansift:/]) expect(html).not.toMatch(pattern);
    expect(html).toContain("$a$ $$b$$");
  }
});

test("the pull request has one label, which follows the result", async () => {
  const { repository, number, cwd } = await pullWith("labels", { "README.md": "Infra\n" }, DATABASE);
  await cli(repository, number, cwd, "--labels");
  expect(await repository.labels(number)).toEqual(["plansift: blocked"]);
  await cli(repository, number, cwd, "--labels", "--fail-on", "never");
  expect(await repository.labels(number)).toEqual(["plansift: destroys"]);
});
