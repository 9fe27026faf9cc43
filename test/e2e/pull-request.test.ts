import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repositoryWith } from "../support/git.ts";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { pullRequestEvent } from "../support/github-data.ts";
import { BOT, CREATE, PR, REPO, UPDATE } from "../support/github.ts";
import { folderWith, freshBundles, ROOT, succeed } from "../support/process.ts";
import { runWorkflow } from "./act.ts";
import { pathWith } from "./lab.ts";
import { dynamoDb, startMoto } from "./moto.ts";
import { approvalLine, databaseRoot, PASSWORD } from "./repository.ts";
import { terraformEnvironment } from "./terraform.ts";

const dist = freshBundles();

async function initialisedRoot() {
  const cwd = folderWith(databaseRoot("."));
  const env = { PATH: pathWith("tf115"), HOME: cwd, ...terraformEnvironment({ random: "3.4.3", aws: "6.46.0" }) };
  const terraform = (args) => succeed("terraform", args, { cwd, env });
  await terraform(["init"]);
  // The command gets the CLI from where the action came, which is not there to fetch.
  const installed = `npx() { [ "$1" = "github:OWNER/plansift#v1" ] && shift && node ${join(dist, "cli.js")} "$@"; }`;
  return { terraform, cwd, paste: (command) => succeed("sh", ["-c", `${installed}; ${command}`], { cwd, env }) };
}

async function plan(terraform) {
  // The database exists only in the state, so there is nothing to refresh it from.
  await terraform(["plan", "-refresh=false", "-out=tfplan"]);
  return terraform(["show", "-json", "tfplan"]);
}

/** Another database, in the configuration and the state, that is named after the same pet. */
function addSecondDatabase(cwd) {
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const renamed = (text) => text.replaceAll("orders", "invoices");
  writeFileSync(join(cwd, "invoices.tf"), renamed(/^resource "aws_db_instance".*?^\}\n/ms.exec(read("main.tf"))[0]));
  const state = JSON.parse(read("terraform.tfstate"));
  const database = state.resources.find(({ type }) => type === "aws_db_instance");
  state.resources.push(JSON.parse(renamed(JSON.stringify(database))));
  writeFileSync(join(cwd, "terraform.tfstate"), JSON.stringify(state));
}

function check(github, planJson, sha) {
  github.pulls.set(PR, { headSha: sha, commits: [sha] });
  const cwd = folderWith({ "infra/plan.json": planJson });
  return runWorkflow(github, join(ROOT, "test/e2e/workflow.yml"), { cwd, payload: pullRequestEvent(PR, sha) });
}

test("a spurious database replacement fails the step with a comment, and the fix updates it and passes", async () => {
  const github = await startGitHubWithPeople();
  const { terraform, paste, cwd } = await initialisedRoot();
  const url = `${github.url}/${REPO}/pull/${PR}#issuecomment-1000`;

  const planned = await plan(terraform);
  const blocked = await check(github, planned, "a".repeat(40));
  expect(blocked.log).toContain(`outcome=failure blocked=true risky=1 url=${url}`);
  expect(blocked.code).toBe(1);
  expect(github.comments).toMatchObject([{ id: 1000, author: BOT }]);
  const warning = github.comments[0].body;
  for (const text of [`sha=${"a".repeat(40)} -->`, "aws_db_instance.orders", "random_pet.db_user", "separator"]) {
    expect(warning).toContain(text);
  }
  expect(warning + blocked.log).not.toContain(PASSWORD);

  // The command names the plan as the workflow did.
  mkdirSync(join(cwd, "infra"));
  writeFileSync(join(cwd, "infra/plan.json"), planned);
  await paste(/^```sh\n(.*?)\n```$/ms.exec(warning)[1]);

  const passed = await check(github, await plan(terraform), "b".repeat(40));
  expect(passed.log).toContain(`outcome=success blocked=false risky=0 url=${url}`);
  expect(passed.code).toBe(0);
  expect(github.writes()).toEqual([CREATE, UPDATE]);
  expect(github.comments).toMatchObject([{ id: 1000, body: expect.stringContaining(`sha=${"b".repeat(40)} -->`) }]);
  expect(github.comments[0].body).not.toContain("random_pet.db_user");
});

test("an approval lets its finding through, and a new finding blocks again", async () => {
  const github = await startGitHubWithPeople();
  const { terraform, cwd } = await initialisedRoot();
  const first = await plan(terraform);

  expect((await check(github, first, "a".repeat(40))).log).toContain("outcome=failure blocked=true risky=1");
  const [comment] = github.comments;
  const line = approvalLine(comment);
  github.addComment("writer", `${line} Restored from last night's dump.`);

  const approved = await check(github, first, "a".repeat(40));
  expect(approved.log).toContain("outcome=success blocked=false");
  expect(approved.code).toBe(0);
  for (const text of ["aws_db_instance.orders", "writer", "last night's dump"]) expect(comment.body).toContain(text);

  addSecondDatabase(cwd);

  const again = await check(github, await plan(terraform), "b".repeat(40));
  expect(again.log).toContain("outcome=failure blocked=true risky=2");
  expect(again.code).toBe(1);
  expect(comment.body).toContain("aws_db_instance.invoices");
  expect(approvalLine(comment)).not.toContain(line.split(" ").at(-1));
  expect(github.writes()).toEqual([CREATE, UPDATE, UPDATE]);
});

const table = (name) => `resource "aws_dynamodb_table" "${name}" {
  name         = "${name}"
  hash_key     = "id"
  billing_mode = "PAY_PER_REQUEST"
  attribute {
    name = "id"
    type = "S"
  }
}
`;

test("the README's workflow, in a checkout of depth 1: a removal passes, but blocks if it was pending", async () => {
  const yaml = /^```yaml\n(.*?)^```$/ms.exec(readFileSync(join(ROOT, "README.md"), "utf8"))[1];
  const workflow = join(folderWith({ "plan.yml": yaml }), "plan.yml");
  const moto = await startMoto();
  const env = { ...terraformEnvironment({ aws: "6.46.0" }), AWS_ENDPOINT_URL: moto, AWS_REGION: "us-east-1" };
  const files = { "orders.tf": table("orders"), "carts.tf": table("carts") };
  const applied = folderWith(files);
  for (const args of [["init"], ["apply", "-auto-approve"]])
    await succeed("terraform", args, { cwd: applied, env: { ...env, PATH: pathWith("tf115"), HOME: applied } });
  expect((await dynamoDb(moto, "ListTables", {})).TableNames.toSorted()).toEqual(["carts", "orders"]);

  async function review(onMain, change) {
    const repository = repositoryWith(files);
    repository.commit(onMain);
    repository.git("checkout", "-b", "change");
    repository.commit(change);
    const { checkout, base, head } = repository.shallowMerge("change");
    expect(repository.git("-C", checkout, "rev-list", "--count", "HEAD")).toBe("1");
    cpSync(join(applied, "terraform.tfstate"), join(checkout, "terraform.tfstate"));
    const github = await startGitHubWithPeople();
    Object.assign(github.routes, repository.routes);
    github.pulls.set(PR, { headSha: head, commits: [head] });
    const payload = pullRequestEvent(PR, head);
    payload.pull_request.base.sha = base;
    const run = await runWorkflow(github, workflow, { cwd: checkout, payload, env });
    expect(run.log).toContain("0 to add, 0 to change, 1 to destroy");
    return { ...run, comment: github.comments[0]?.body };
  }

  const removal = { "carts.tf": null };
  const asked = await review({}, removal);
  expect(asked.jobs, asked.log).toEqual({ plansift: "succeeded" });
  expect(asked.comment).toContain("aws_dynamodb_table.carts");
  expect(asked.comment).not.toContain("/plansift approve");

  const pending = await review(removal, { "orders.tf": `# The shop's orders\n${table("orders")}` });
  expect(pending.jobs, pending.log).toEqual({ plansift: "failed" });
  for (const text of ["aws_dynamodb_table.carts", "would plan this too", "/plansift approve"])
    expect(pending.comment).toContain(text);
});
