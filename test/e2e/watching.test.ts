import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, freshBundles } from "../support/process.ts";
import { sharedGitea } from "./gitea.ts";
import { startMoto } from "./moto.ts";
import { rootWith } from "./root.ts";

const dist = freshBundles();
const gitea = sharedGitea();

/** moto does not give the parameter back as it was set, so each plan sets it again. */
const MAIN = `
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
resource "aws_db_parameter_group" "orders" {
  name   = "orders"
  family = "postgres16"
  parameter {
    name         = "max_connections"
    value        = "200"
    apply_method = "pending-reboot"
  }
}
resource "aws_cloudwatch_log_group" "app" {
  name              = "app"
  retention_in_days = 30
}
`;

async function setRetention(moto, retentionInDays) {
  const headers = {
    "content-type": "application/x-amz-json-1.1",
    "x-amz-target": "Logs_20140328.PutRetentionPolicy",
    authorization: "AWS4-HMAC-SHA256 Credential=test/20240101/us-east-1/logs/aws4_request",
  };
  const body = JSON.stringify({ logGroupName: "app", retentionInDays });
  expect((await fetch(moto, { method: "POST", headers, body })).status).toBe(200);
}

test("a perpetual diff opens an issue, a recorded apply closes it, and an edit by hand opens another", async () => {
  const moto = await startMoto();
  const files = { "main.tf": MAIN };
  const root = await rootWith(dist, files, { providers: { aws: "6.46.0" }, env: { AWS_ENDPOINT_URL: moto } });
  const repository = await gitea.repository("watched", files);
  const { cwd } = repository;

  async function plan(name) {
    await root.run("plan", "-out=tfplan");
    repository.write({ [name]: await root.run("show", "-json", "tfplan") });
  }
  async function plansift(...args) {
    const env = { GITEA_TOKEN: gitea.tokens.bot };
    const { code, stdout, stderr } = await execute(process.execPath, [join(dist, "cli.js"), ...args], { cwd, env });
    expect(code, stdout + stderr).toBe(0);
    expect(stderr).not.toContain("warning");
    return stdout;
  }
  async function watch(...flags) {
    await plansift("plan.json", "--issue", "--api-url", `${gitea.url}/api/v1`, "--repo", repository.repo, ...flags);
    return (await repository.api("owner", "GET", "/issues?state=all")).sort((a, b) => a.number - b.number);
  }

  await root.run("apply", "-auto-approve");
  await plan("plan.json");
  const opened = await watch();
  expect(opened).toMatchObject([{ state: "open", user: { login: "bot" } }]);
  expect(opened[0].body).toContain("aws_db_parameter_group.orders");
  expect(await watch()).toEqual(opened);

  repository.write({ "applied.json": await root.run("show", "-json", "tfplan") });
  await root.run("apply", "tfplan");
  await plan("plan.json");
  repository.write({ "history.json": await plansift("record", "applied.json", "plan.json") });
  expect(await watch("--history", "history.json")).toMatchObject([{ state: "closed" }]);

  await setRetention(moto, 7);
  await plan("plan.json");
  const issues = await watch("--history", "history.json");
  expect(issues).toMatchObject([{ state: "closed" }, { state: "open" }]);
  expect(issues[1].body).toContain("1 resource does not match the code");
  expect(issues[1].body).toMatch(/Drift\s+```diff\n! aws_cloudwatch_log_group\.app.*\n.*7 -> 30/);
});
