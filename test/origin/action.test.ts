import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { gatedSteps } from "../support/gated.ts";
import { BLOB, repositoryWith, TREE } from "../support/git.ts";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { PR } from "../support/github.ts";
import { planText, replace, update } from "../support/plan.ts";

const { action } = gatedSteps();

const block = (name, username) => `resource "aws_db_instance" "${name}" {\n  username = "${username}"\n}\n`;
const lost = (name) => replace(`aws_db_instance.${name}`, { username: "old" }, { username: "new" }, ["username"]);
const kinds = ({ changes }) => changes.map(({ origin, blocking }) => `${origin?.kind}${blocking ? " blocks" : ""}`);

/** The pull request edits `a`. Since it was opened, main has edited `b`. */
async function pullRequest() {
  const repository = repositoryWith({ "a.tf": block("a", "old"), "b.tf": block("b", "old"), "c.tf": "# Unchanged" });
  repository.git("checkout", "-b", "change");
  repository.commit({ "a.tf": block("a", "new") });
  repository.git("checkout", "main");
  repository.commit({ "b.tf": block("b", "new") });
  const merged = repository.shallowMerge("change");
  const plan = join(merged.checkout, "plan.json");
  writeFileSync(plan, planText([lost("a"), lost("b")]));
  const github = await startGitHubWithPeople();
  Object.assign(github.routes, repository.routes);
  const pull_request = { number: PR, head: { sha: merged.head }, base: { sha: repository.first } };
  const run = (inputs = {}, event = ["pull_request", { pull_request }]) => action(github, { plan, inputs, event });
  return { repository, github, run, ...merged };
}

test("the action takes the base from a test merge of depth 1, and fetches only what differs", async () => {
  const { repository, github, run, checkout, base } = await pullRequest();
  const result = await run({ "fail-on": "unasked" });
  expect([result.code, ...kinds(result)]).toEqual([1, "edit", "pending blocks"]);
  expect(result.report.plans[0].base).toBe(base);
  expect(github.requests.filter((route) => route === TREE || route === BLOB)).toEqual([TREE, BLOB]);
  expect(repository.git("-C", checkout, "status", "--short")).toBe("?? plan.json");
  expect(github.comments[0].body).toMatch(
    /does not ask for that[^]*aws_db_instance\.b[^]*is edited[^]*aws_db_instance\.a/,
  );
  github.approve("writer", result.changes[1].fingerprint);
  expect((await run({ "fail-on": "unasked" })).code).toBe(0);
});

test("without its base, a plan is judged all the same, and the report says why", async () => {
  const { github, run } = await pullRequest();
  for (const route of [BLOB, TREE]) {
    github.fail(route, 403);
    const { report, changes } = await run();
    expect(report.plans[0].noBase).toContain("`contents: read`");
    expect(report.plans[0]).not.toHaveProperty("base");
    expect(changes.map(({ origin }) => origin)).toEqual([undefined, undefined]);
  }
});

test("a plan with no changes costs no request", async () => {
  const { github, run, checkout } = await pullRequest();
  writeFileSync(join(checkout, "plan.json"), planText([]));
  expect((await run()).code).toBe(0);
  expect(github.requests).not.toContain(TREE);
});

test("the CLI finds its base, and a `--base-ref` that names nothing is an error", async () => {
  const repository = repositoryWith({ "a.tf": block("a", "old") });
  repository.git("checkout", "-b", "change");
  repository.commit({ "a.tf": block("a", "new"), "plan.json": planText([lost("a")]) });
  const run = (...args) => cli([...args, "plan.json"], repository);
  const found = await run("--fail-on=unasked", "--format=json");
  expect([found.code, JSON.parse(found.stdout).plans[0].base]).toEqual([0, repository.first]);
  for (const level of ["unasked", "never"])
    expect(await run(`--fail-on=${level}`, "--base-ref=nowhere")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("does not find nowhere"),
    });
  expect(await run("--base-ref=--output=x")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("must be a commit"),
  });
});

test("the comment is sorted by origin, and does not advise undoing an edit", async () => {
  const source = (mode) =>
    `resource "acme_lb" "a" {\n  mode = "${mode}"\n}\nresource "acme_lb" "b" {}\nresource "acme_lb" "z" {\n  size = ${mode === "Fast" ? 1 : 2}\n}\n`;
  const repository = repositoryWith({ "main.tf": source("Fast") });
  const sized = (name, from, to) => update(`acme_lb.${name}`, { size: from }, { size: to });
  const changes = [update("acme_lb.a", { mode: "Fast" }, { mode: "FAST" }), sized("b", 5, 4), sized("z", 1, 2)];
  repository.commit({
    "main.tf": source("FAST"),
    "plan.json": planText(changes, { resource_drift: [sized("b", 4, 5)] }),
  });
  const run = async (format) => (await cli([`--format=${format}`, "--base-ref=HEAD~", "plan.json"], repository)).stdout;
  expect((await run("markdown")).split("<details")[0]).toMatch(
    /From this pull request\n\n```diff\n! acme_lb.z +# main.tf:6[^]*Not from this pull request[^]*acme_lb.b.*drift\n! +size = 5 -> 4[^]*acme_lb.a/,
  );
  expect(JSON.parse(await run("json")).plans[0].changes[0]).toMatchObject({ verdict: "spurious", remedies: [] });
});
