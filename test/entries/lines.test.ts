import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sourceUrlOf } from "../../src/forge/github/source-url.ts";
import { change, database, deletedDatabase, pet, plan, report, riskyDatabase } from "../render/build.ts";
import { actionStep, SHA } from "../support/action.ts";
import { REPO, startGitHub } from "../support/github.ts";
import { folderWith, freshBundles, recorded } from "../support/process.ts";

const step = actionStep();
const spawned = actionStep(freshBundles());
const SERVER = "https://github.example";
const MERGE = "b".repeat(40);

function annotations(log) {
  return [...log.matchAll(/^::(error|warning|notice) title=.*,file=(.*),line=(\d+)::(.*)/gm)].map(
    ([, level, file, line, message]) => ({ at: `${level} ${decodeURIComponent(file)}:${line}`, message }),
  );
}

function checkout(folder) {
  const cwd = folderWith({ ".git/HEAD": "" });
  cpSync(recorded("classic-pet-separator-db", ""), join(cwd, folder), { recursive: true });
  return join(cwd, folder, "plan.json");
}

test("the loss and its root cause are linked at the test merge, and annotated", async () => {
  const github = await startGitHub();
  const env = { GITHUB_SERVER_URL: SERVER, GITHUB_SHA: MERGE, GITHUB_EVENT_NAME: "pull_request" };
  const { log, summary } = await spawned(github, { "plan-file": checkout("envs/eu (1), #2") }, { env });
  const page = `${SERVER}/${REPO}/blob/${MERGE}/envs/eu%20%281%29%2C%20%232/main.tf`;
  for (const text of [github.comments[0].body, summary]) {
    expect(text).toContain(`[\`envs/eu (1), #2/main.tf:20\`](<${page}#L20>)`);
    expect(text).toContain(`Source: [\`envs/eu (1), #2/main.tf:9\`](<${page}#L9>)`);
  }
  expect(annotations(log)).toEqual([
    {
      at: "error envs/eu (1), #2/main.tf:20",
      message: expect.stringMatching(/^aws_db_instance.orders would be destroyed/),
    },
    { at: "error envs/eu (1), #2/main.tf:9", message: expect.stringMatching(/^random_pet.db_user: .*separator/) },
  ]);
});

const at = (file, line = 1, inRepository = true) => ({ location: { file, line, inRepository } });
const saved = (changes) => join(folderWith({ "report.json": JSON.stringify(report(plan(changes))) }), "report.json");
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));

test("annotations come riskiest first, one a line, and no more than the runner shows", async () => {
  const doubt = { action: "replace", confidence: "low", stateful: true, risky: true, loss: database };
  const origin = { kind: "edit", summary: "It is removed." };
  const changes = [
    ...many(12, (line) => pet(`random_pet.p${line}`, at("noise.tf", line))),
    ...many(12, (line) => ({
      ...deletedDatabase,
      origin,
      address: `aws_db_instance.d${line}`,
      ...at("meant.tf", line),
    })),
    ...many(12, (line) => change(`aws_db_instance.u${line}`, { ...doubt, ...at("unproven.tf", line) })),
    ...many(3, (index) => riskyDatabase(`aws_db_instance.orders[${index}]`, at("spurious.tf"))),
    riskyDatabase("module.vendored.aws_db_instance.this", at(".terraform/modules/db/main.tf", 1, false)),
    pet("random_pet.user", at("root.tf")),
  ];
  const { log } = await step(await startGitHub(), { "plan-file": saved(changes) });
  expect(annotations(log).map((one) => one.at)).toEqual([
    "error spurious.tf:1",
    "error root.tf:1",
    ...many(7, (line) => `error unproven.tf:${line}`),
    ...many(7, (line) => `warning meant.tf:${line}`),
    ...many(10, (line) => `notice noise.tf:${line}`),
  ]);
  expect(log.match(/^::error/gm)).toHaveLength(10);
});

test("a file that is downloaded, or whose path climbs, is named but not linked", async () => {
  const github = await startGitHub();
  const changes = [riskyDatabase(undefined, at("../../../evil/repo")), pet(undefined, at(".terraform/m.tf", 3, false))];
  const { log } = await step(github, { "plan-file": saved(changes) });
  expect(github.comments[0].body).toMatch(/# \.terraform\/m\.tf:3[^]*# \.\.\/\.\.\/\.\.\/evil\/repo:1/);
  expect(github.comments[0].body).not.toContain("/blob/");
  expect(annotations(log)).toEqual([]);
});

test.each([
  ["pull_request", MERGE, MERGE],
  ["pull_request_review", MERGE, MERGE],
  ["pull_request", SHA, SHA],
  ["pull_request", "ref: refs/heads/change", SHA],
  ["pull_request_target", MERGE, SHA],
])("under %s, a checkout of %s is linked at %s", async (event, head, sha) => {
  const workspace = folderWith({ ".git/HEAD": `${head}\n` });
  const env = { GITHUB_EVENT_NAME: event, GITHUB_SHA: MERGE, GITHUB_WORKSPACE: workspace };
  const inputs = { "plan-file": saved([riskyDatabase(undefined, at("main.tf"))]) };
  expect((await step(await startGitHub(), inputs, { env })).summary).toContain(`/blob/${sha}/main.tf#L1`);
});

test("a workflow_run annotates nothing, since its commit is another", async () => {
  const inputs = { "plan-file": saved([riskyDatabase(undefined, at("main.tf"))]) };
  const { log, code } = await spawned(await startGitHub(), inputs, { env: { GITHUB_EVENT_NAME: "workflow_run" } });
  expect([code, annotations(log)]).toEqual([1, []]);
});

test.each([
  [{ headSha: "a1" }, {}, "https://github.com/o/r/blob/a1"],
  [{ headSha: "a1", apiUrl: "https://me:pw@git.example/api/v3/" }, {}, "https://git.example/o/r/blob/a1"],
  [{ headSha: "a1", apiUrl: "https://api.acme.ghe.com" }, {}, "https://acme.ghe.com/o/r/blob/a1"],
  [{}, { GITHUB_SHA: "b2" }, "https://github.com/o/r/blob/b2"],
  [{ prNumber: 7 }, { GITHUB_SHA: "b2" }, undefined],
  [{ headSha: "a1", repo: undefined }, {}, undefined],
])("links for %j and %j start at %s", (settings, env, url) => {
  expect(sourceUrlOf({ repo: "o/r", apiUrl: "https://api.github.com", ...settings }, env)).toBe(url);
});
