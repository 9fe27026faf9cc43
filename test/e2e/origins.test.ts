import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gatedSteps } from "../support/gated.ts";
import { repositoryWith } from "../support/git.ts";
import { startGitHubWithPeople } from "../support/github-approvals.ts";
import { PR } from "../support/github.ts";
import { execute, folderWith, freshBundles, succeed } from "../support/process.ts";
import { pathWith } from "./lab.ts";
import { dynamoDb, startMoto } from "./moto.ts";
import { terraformEnvironment } from "./terraform.ts";

const dist = freshBundles();
const { action } = gatedSteps(dist);

const store = (name, value, more = "") =>
  `resource "terraform_data" "${name}" {\n  triggers_replace = ${value}\n  ${more}\n}\n`;
const remoteState = (image) =>
  JSON.stringify({ version: 4, serial: 1, lineage: "a", outputs: { image: { value: image, type: "string" } } });

const baseFiles = (library, images) => ({
  ".gitignore": ".terraform/\n*.tfstate*\nplan.json\ntfplan\n",
  "versions.tf": 'terraform {\n  required_providers {\n    random = { version = "3.1.0" }\n  }\n}\n',
  "aws.tf": `provider "aws" {
  region = "us-east-1"
}
resource "aws_dynamodb_table" "drifted" {
  name           = "drifted"
  hash_key       = "id"
  read_capacity  = 1
  write_capacity = 1
  attribute {
    name = "id"
    type = "S"
  }
}
`,
  "locals.tf": 'locals {\n  name = "db-${local.stage}"\n  stage = "one"\n}\n',
  "terraform.tfvars": 'size = "one"\n',
  "greeting.tftpl": "Hello,\none ${name}\n",
  "app/main.tf": store("body", '"one"'),
  "pending.tf": store("pending", '"one"'),
  "formatted.tf": store("formatted", '{ a = "one", b = 2 }'),
  "main.tf": [
    'variable "size" {}\nvariable "outside" {}\n',
    store("locals", "local.name"),
    store("tfvars", "var.size"),
    store("template", 'templatefile("${path.module}/greeting.tftpl", { name = "a" })'),
    store("outside", "var.outside"),
    `data "terraform_remote_state" "images" {\n  backend = "local"\n  config = { path = "${images}" }\n}\n`,
    store("looked_up", "data.terraform_remote_state.images.outputs.image", 'input = "rides"'),
    'resource "random_pet" "user" {\n  separator = ""\n}\n',
    store("follower", "random_pet.user.id"),
    'module "app" {\n  source = "./app"\n}\n',
    `module "library" {\n  source = "git::file://${library}?ref=v1"\n}\n`,
  ].join(""),
});

const EXPECTED = {
  "aws_dynamodb_table.drifted": "drift",
  "module.app.terraform_data.body": "edit app/main.tf:2",
  "module.library.terraform_data.inner": "module-upgrade main.tf:37",
  "random_pet.user": "provider-upgrade",
  "terraform_data.follower": "provider-upgrade",
  "terraform_data.formatted": "pending",
  "terraform_data.locals": "edit locals.tf:3",
  "terraform_data.looked_up": "lookup",
  "terraform_data.outside": "unknown",
  "terraform_data.pending": "pending",
  "terraform_data.template": "edit greeting.tftpl:2",
  "terraform_data.tfvars": "edit terraform.tfvars:1",
};

const originsIn = ({ plans: [{ changes }] }) =>
  Object.fromEntries(
    changes.map(({ address, origin: { kind, location } }) => [
      address,
      location ? `${kind} ${location.file}:${location.line}` : kind,
    ]),
  );

test("one pull request with every kind of origin, from the CLI and from the action's checkout of depth 1", async () => {
  const library = repositoryWith({ "main.tf": store("inner", '"one"') });
  library.git("tag", "v1");
  library.commit({ "main.tf": store("inner", '"two"') });
  library.git("tag", "v2");
  const images = join(folderWith({ "images.json": remoteState("one") }), "images.json");
  const files = baseFiles(library.cwd, images);
  const repository = repositoryWith(files);
  const moto = await startMoto();
  const terraform = (cwd, random, outside, ...args) => {
    const lab = { ...terraformEnvironment({ random, aws: "6.46.0" }), AWS_ENDPOINT_URL: moto };
    return succeed("terraform", args, {
      cwd,
      env: { ...lab, PATH: pathWith("tf115"), HOME: cwd, TF_VAR_outside: outside },
    });
  };
  const two = (name) => ({ [name]: files[name].replace("one", "two") });
  await terraform(repository.cwd, "3.1.0", "one", "init");
  await terraform(repository.cwd, "3.1.0", "one", "apply", "-auto-approve");
  // That release's import, and older ones, left the separator null.
  const state = JSON.parse(readFileSync(join(repository.cwd, "terraform.tfstate"), "utf8"));
  state.resources.find(({ type }) => type === "random_pet").instances[0].attributes.separator = null;
  repository.commit({ "terraform.tfstate": JSON.stringify(state), ...two("pending.tf"), ...two("formatted.tf") });

  writeFileSync(images, remoteState("two"));
  await dynamoDb(moto, "UpdateTable", {
    TableName: "drifted",
    ProvisionedThroughput: { ReadCapacityUnits: 9, WriteCapacityUnits: 1 },
  });
  repository.git("checkout", "-b", "change");
  repository.write({
    ...Object.assign({}, ...["locals.tf", "terraform.tfvars", "greeting.tftpl", "app/main.tf"].map(two)),
    "versions.tf": files["versions.tf"].replace("3.1.0", "3.4.3"),
    "main.tf": files["main.tf"].replace("ref=v1", "ref=v2").replace("rides", "rides along"),
    "formatted.tf": store("formatted", '{\n    # A note\n    b = 2\n    "a" = "two"\n  }'),
  });
  async function plan(cwd) {
    await terraform(cwd, "3.4.3", "two", "init", "-upgrade");
    await terraform(cwd, "3.4.3", "two", "plan", "-out=tfplan");
    writeFileSync(join(cwd, "plan.json"), await terraform(cwd, "3.4.3", "two", "show", "-json", "tfplan"));
  }
  await plan(repository.cwd);
  repository.commit();
  const config = join(folderWith({ "config.yml": "version: 1\nstateful:\n  - type: terraform_data\n" }), "config.yml");
  const args = ["--format=json", `--config-file=${config}`, "plan.json"];
  const { code, stdout } = await execute(process.execPath, [join(dist, "cli.js"), ...args], repository);
  const report = JSON.parse(stdout);
  expect([code, originsIn(report)]).toEqual([1, EXPECTED]);
  for (const { loss, origin, blocking } of report.plans[0].changes)
    expect(blocking).toBe(Boolean(loss) && origin.kind !== "edit");

  const { checkout, base, head } = repository.shallowMerge("change");
  cpSync(join(repository.cwd, "terraform.tfstate"), join(checkout, "terraform.tfstate"));
  await plan(checkout);
  const github = await startGitHubWithPeople();
  Object.assign(github.routes, repository.routes);
  const step = await action(github, {
    plan: join(checkout, "tfplan"),
    inputs: { "config-file": config },
    env: { PATH: pathWith("tf115") },
    event: ["pull_request", { pull_request: { number: PR, head: { sha: head }, base: { sha: base } } }],
  });
  expect([step.code, originsIn(step.report)]).toEqual([1, EXPECTED]);
  expect(github.comments[0].body).toContain("`random` goes from `3.1.0` to `3.4.3`");
});
