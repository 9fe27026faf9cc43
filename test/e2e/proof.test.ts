import { join } from "node:path";
import { expect, test } from "vitest";
import { freshBundles } from "../support/process.ts";
import { rootWith } from "./root.ts";

const dist = freshBundles();
const KEY = "ssh-ed25519 AAAA";
const call = (source, key) => `module "key" {\n  source = "${source}"\n  key    = ${key}\n}\n`;
const module = (value) => `variable "key" {}\n\nresource "terraform_data" "this" {\n  triggers_replace = ${value}\n}\n`;
const FILES = {
  "main.tf": `variable "key" {}\n\n${call("./modules/key", "var.key")}`,
  "modules/key/main.tf": module("var.key"),
  "staging.tfvars": `key = "${KEY} staging"\n`,
  "prod.tfvars": `key = "${KEY} prod\\n"\n`,
  "other/main.tf": call("../modules/key", `"${KEY} other\\n"`),
};
const ENVIRONMENTS = {
  staging: (verb) => `terraform ${verb} -state=staging.tfstate -var-file=staging.tfvars`,
  prod: (verb) => `terraform ${verb} -state=prod.tfstate -var-file=prod.tfvars`,
  other: (verb) => `terraform -chdir=other ${verb}`,
};

async function applied(files) {
  const root = await rootWith(dist, files, { providers: {} });
  const apply = Object.values(ENVIRONMENTS).map((command) => command("apply -auto-approve"));
  expect((await root.shell(["git init -q", "terraform -chdir=other init", ...apply].join(" && "))).code).toBe(0);
  const fix = () =>
    root.shell(`${ENVIRONMENTS.staging("plan -out=tfplan")} && ${process.execPath} ${join(dist, "cli.js")} fix tfplan`);
  async function changing() {
    const found = [];
    for (const [name, command] of Object.entries(ENVIRONMENTS))
      if ((await root.shell(command("plan -detailed-exitcode"))).code !== 0) found.push(name);
    return found;
  }
  return { ...root, fix, changing };
}

test("after a fix for one environment, every environment plans no change", async () => {
  const root = await applied(FILES);
  root.write("staging.tfvars", `key = "${KEY} staging\\n"\n`);
  expect(await root.changing()).toEqual(["staging"]);
  await root.fix();
  expect(await root.changing()).toEqual([]);
  expect(root.read("modules/key/main.tf")).toBe(FILES["modules/key/main.tf"]);
});

test("a fix that would replace another environment's object is left", async () => {
  const root = await applied({ ...FILES, "prod.tfvars": `key = "${KEY} prod"\n` });
  root.write("modules/key/main.tf", module('"${var.key}\\n"'));
  await root.shell(["prod", "other"].map((name) => ENVIRONMENTS[name]("apply -auto-approve")).join(" && "));
  expect((await root.fix()).stdout).toContain("prod.tfvars");
  expect(await root.changing()).toEqual(["staging"]);
});
