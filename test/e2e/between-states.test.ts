import { join } from "node:path";
import { expect, test } from "vitest";
import { freshBundles } from "../support/process.ts";
import { startMoto } from "./moto.ts";
import { rootWith } from "./root.ts";

const dist = freshBundles();
const BUCKET = 'resource "aws_s3_bucket" "logs" {\n  bucket = "shop-logs"\n}\n';

test("fix hands a bucket from one root to another, and nothing is destroyed", async () => {
  const provider = `provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  s3_use_path_style           = true
  skip_requesting_account_id  = true
  skip_credentials_validation = true
}
`;
  const env = { AWS_ENDPOINT_URL: await startMoto(), AWS_EC2_METADATA_DISABLED: "true" };
  const files = { "main.tf": provider + BUCKET, "data/main.tf": provider + BUCKET };
  const root = await rootWith(dist, files, { providers: { aws: "6.46.0" }, env });
  await root.shell("git init -q");
  await root.run("apply", "-auto-approve");
  root.write("main.tf", provider);
  await root.run("-chdir=data", "init");
  for (const folder of [".", "data"]) await root.run(`-chdir=${folder}`, "plan", "-out=tfplan");

  const fixed = await root.shell(`${process.execPath} ${join(dist, "cli.js")} fix tfplan data/tfplan`);
  expect(fixed).toMatchObject({ code: 0, stdout: expect.stringContaining("Fixed") });
  expect((await root.plan()).actions).toEqual({ "aws_s3_bucket.logs": "forget" });
  expect(await root.run("-chdir=data", "plan", "-no-color")).toContain(
    "1 to import, 0 to add, 0 to change, 0 to destroy",
  );
}, 300_000);
