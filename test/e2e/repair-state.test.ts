import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, freshBundles, succeed } from "../support/process.ts";
import { inLab, pathWith } from "./lab.ts";
import { dynamoDb, startMoto } from "./moto.ts";
import { rootWith } from "./root.ts";
import { terraformEnvironment } from "./terraform.ts";

const dist = freshBundles();
const PET = 'resource "random_pet" "name" {\n  separator = ""\n}\n';
const FOLLOWER = 'resource "terraform_data" "database" {\n  triggers_replace = random_pet.name.id\n}\n';
const REPLACE = "delete,create";

const runnable = (snippet) => snippet.replace(/^plansift/, `${process.execPath} ${join(dist, "cli.js")}`);

/** Applies, and leaves the state as releases of the provider before 3.4 wrote it. */
async function aged(files, options = {}) {
  const root = await rootWith(dist, files, options);
  await root.run("apply", "-auto-approve");
  const applied = root.read("terraform.tfstate");
  root.write("terraform.tfstate", applied.replace(/"separator": ?""/g, '"separator": null'));
  return { ...root, applied };
}

/** Runs the report's one command, and expects a plan that leaves every object as it is. */
async function expectRepair(root, replaced) {
  const before = await root.plan();
  expect(Object.values(before.actions)).toEqual(Array(replaced).fill(REPLACE));
  const [remedy, ...others] = before.remedies("repair-state");
  expect(others).toEqual([]);
  expect(await root.shell(runnable(remedy.snippet))).toMatchObject({ code: 0, stderr: "" });
  const after = await root.plan();
  expect(after.actions).toEqual({});
  expect(after.ids).toEqual(before.ids);
}

const backups = ({ stateHome }) =>
  readdirSync(stateHome, { recursive: true }).flatMap((name) =>
    name.endsWith(".tfstate") ? join(stateHome, name) : [],
  );

test("a DynamoDB table that is named after a repaired pet keeps its item", async () => {
  const url = await startMoto();
  const table = `
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
resource "aws_dynamodb_table" "orders" {
  name         = "orders-\${random_pet.name.id}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "pk"
  attribute {
    name = "pk"
    type = "S"
  }
}
`;
  const providers = { random: "3.4.3", aws: "6.46.0" };
  const root = await aged({ "main.tf": PET + table }, { providers, env: { AWS_ENDPOINT_URL: url } });
  const [TableName] = (await dynamoDb(url, "ListTables", {})).TableNames;
  const Item = { pk: { S: "order-1" } };
  await dynamoDb(url, "PutItem", { TableName, Item });
  expect((await dynamoDb(url, "Scan", { TableName })).Items).toEqual([Item]);

  await expectRepair(root, 2);
  await root.run("apply", "tfplan");

  expect((await dynamoDb(url, "ListTables", {})).TableNames).toEqual([TableName]);
  expect((await dynamoDb(url, "Scan", { TableName })).Items).toEqual([Item]);
});

test.each(["terraform", "tofu"])("%s: only the separator and the serial change, beside long numbers", async (tool) => {
  const numbers = `resource "terraform_data" "numbers" {
  triggers_replace = [1234567890123456789, -9007199254740993, 0.12345678901234567890123, "1234567890123456789"]
}
`;
  const root = await aged({ "main.tf": PET + FOLLOWER + numbers }, { tool });
  const pulled = await root.run("state", "pull");
  await root.run("plan", "-out=first");
  await expectRepair(root, 2);

  const tokens = (state) => state.replace(/\s/g, "");
  const repaired = root.read("terraform.tfstate");
  expect(tokens(repaired)).toContain("[1234567890123456789,-9007199254740993,0.12345678901234567890123,");
  expect({ ...JSON.parse(repaired), serial: 0 }).toEqual({ ...JSON.parse(root.applied), serial: 0 });
  expect(JSON.parse(repaired).serial).toBeGreaterThan(JSON.parse(pulled).serial);
  const [backup] = backups(root);
  expect(readFileSync(backup, "utf8")).toBe(pulled);
  expect(statSync(backup).mode & 0o777).toBe(0o600);

  expect((await root.shell(runnable("plansift fix --state first"))).stdout).toContain("already repaired");
  expect(root.read("terraform.tfstate")).toBe(repaired);
  expect(backups(root)).toEqual([backup]);

  await root.run("state", "push", "-force", backup);
  expect(Object.values((await root.plan()).actions)).toEqual([REPLACE, REPLACE]);
});

test("one command repairs instances in a module under any key, and runs nothing that a key holds", async () => {
  const keys = String.raw`["it's \"a b\" $(touch ran)", "'; touch ran; '", "${"`touch ran`"}", "${"$${"}x}\n\\é🚀\U000e0001", "__proto__"]`;
  const root = await aged({
    "main.tf": `module "app" {\n  source = "./app"\n  for_each = toset(${keys})\n  key = each.key\n}\n`,
    "app/main.tf": `variable "key" {}\n${PET.replace("{", "{\n  for_each = toset([var.key])")}`,
  });
  await expectRepair(root, 5);
  expect(readdirSync(root.cwd)).not.toContain("ran");
});

test("many instances are repaired at once, under the address that a pending move takes them from", async () => {
  const pets = PET.replace("{", "{\n  count = 12");
  const root = await aged({ "main.tf": pets });
  root.write(
    "main.tf",
    `${pets.replace('"name"', '"pets"')}moved {\n  from = random_pet.name\n  to = random_pet.pets\n}\n`,
  );
  await expectRepair(root, 12);
});

test("an imported number keeps its value", async () => {
  const root = await rootWith(dist, { "main.tf": 'resource "random_integer" "asn" {\n  min = 1\n  max = 65534\n}\n' });
  await root.run("import", "random_integer.asn", "64900,1,65534");
  // As releases of the provider before 3.4 imported it.
  root.write("terraform.tfstate", root.read("terraform.tfstate").replace('"seed": null', '"seed": ""'));
  await expectRepair(root, 1);
});

test("an imported string takes the settings that the import did not record", async () => {
  const main = 'resource "random_string" "suffix" {\n  length = 6\n  special = false\n  upper = false\n}\n';
  const root = await rootWith(dist, { "main.tf": main });
  await root.run("import", "random_string.suffix", "k3x9ab");
  await expectRepair(root, 1);
});

test.each(["node20", "node24"])("in a Terragrunt unit, the command goes through Terragrunt, on %s", async (node) => {
  const cwd = folderWith({
    ".git/HEAD": "",
    "app/main.tf": `terraform {\n  backend "local" {}\n}\n${PET}${FOLLOWER}`,
    "unit/terragrunt.hcl": `terraform {\n  source = "../app"\n}
remote_state {\n  backend = "local"\n  config = { path = "\${get_terragrunt_dir()}/unit.tfstate" }\n}\n`,
  });
  const env = {
    PATH: pathWith(node, "terragrunt", "tf115"),
    HOME: cwd,
    XDG_STATE_HOME: folderWith({}),
    ...terraformEnvironment({ random: "3.4.3" }),
  };
  const unit = { cwd: join(cwd, "unit"), env };
  const terragrunt = (...args) => succeed("terragrunt", args, unit);
  const state = join(unit.cwd, "unit.tfstate");
  await terragrunt("apply", "-auto-approve");
  writeFileSync(state, readFileSync(state, "utf8").replace('"separator": ""', '"separator": null'));
  await terragrunt("plan", "-out=tfplan");
  writeFileSync(join(unit.cwd, "plan.json"), await terragrunt("show", "-json", "tfplan"));

  const cli = [join(dist, "cli.js"), "--format", "json", "unit/plan.json"];
  const [{ changes }] = JSON.parse(await succeed(process.execPath, cli, { cwd })).plans;
  const [remedy] = changes.flatMap(({ remedies }) => remedies);
  expect(remedy.snippet).toContain("unit/plan.json");
  await succeed("sh", ["-c", runnable(remedy.snippet)], { cwd, env });
  expect(await terragrunt("plan", "-detailed-exitcode")).toContain("No changes.");
});

/** Two workspaces whose imported passwords both have the id "none". Staging is planned, and prod is selected. */
async function twoWorkspaces() {
  const main =
    'resource "random_password" "p" {\n  length = terraform.workspace == "prod" ? 8 : 4\n  special = false\n}\n';
  const root = await rootWith(dist, { "main.tf": main }, { providers: { random: "3.1.0" } });
  for (const [name, password] of Object.entries({ prod: "abCD12efg", staging: "aB1c" })) {
    await root.run("workspace", "new", name);
    await root.run("import", "random_password.p", password);
  }
  await root.plan();
  await root.run("workspace", "select", "prod");
  const states = () => ["staging", "prod"].map((name) => root.read(`terraform.tfstate.d/${name}/terraform.tfstate`));
  return { ...root, states };
}

test("a plan is written only into the state of its own workspace", async () => {
  const root = await twoWorkspaces();
  const [staging, prod] = root.states();
  const refused = await root.shell(runnable("plansift fix --state plan.json"));
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("no longer matches") });
  expect(root.states()).toEqual([staging, prod]);

  const { stdout } = await root.shell(runnable("plansift fix --state --verify tfplan"));
  expect(stdout).toContain("select the workspace staging");
  expect(stdout).toContain("No changes remain.");
  expect(root.states()[1]).toBe(prod);
});

test.each([
  ["another lineage", (state) => state.replace(/"lineage": "\w/, '"lineage": "x')],
  ["has changed since", (state) => state.replace(/"serial": /, '"serial": 1')],
  ["no longer matches", (state) => state.replace('"value": "kept"', '"value": "other"')],
])("a state that is not the plan's own is refused: %s", async (words, edit) => {
  const root = await aged({ "main.tf": `${PET}resource "terraform_data" "other" {\n  input = "kept"\n}\n` });
  await root.plan();
  const state = edit(root.read("terraform.tfstate"));
  root.write("terraform.tfstate", state);
  const result = await root.shell(runnable("plansift fix --state tfplan"));
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect([root.read("terraform.tfstate"), backups(root)]).toEqual([state, []]);
});

test("an encrypted state is repaired with the variables after --, and its backup is called decrypted", async () => {
  const root = await aged(
    { "main.tf": PET, "prod.tfvars": 'pass = "correct-horse-battery-staple"\n' },
    { tool: "tofu" },
  );
  root.write("plain", root.read("terraform.tfstate"));
  root.write(
    "key.tf",
    `variable "pass" {}
terraform {
  encryption {
    key_provider "pbkdf2" "k" { passphrase = var.pass }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}
`,
  );
  await root.shell("rm terraform.tfstate*");
  await root.run("state", "push", "-var-file=prod.tfvars", "plain");
  await root.run("plan", "-var-file=prod.tfvars", "-out=tfplan");
  const { stdout } = await root.shell(
    runnable("plansift fix --state --verify tfplan -- -var-file prod.tfvars -parallelism=1"),
  );
  expect(stdout).toMatch(/is decrypted.*No changes remain/s);
  expect(root.read("terraform.tfstate")).toContain("encrypted_data");
});

test("a release whose state commands take no variables is not given them", async () => {
  const root = await aged({ "main.tf": `variable "a" {\n  default = 1\n}\n${PET}` });
  const old = inLab("tf157/bin/terraform");
  await root.shell(`${old} plan -var a=2 -out=tfplan`);
  const fixed = await root.shell(
    runnable(`plansift fix --state --verify --terraform-command ${old} tfplan -- -var a=2`),
  );
  expect(fixed).toMatchObject({ code: 0, stdout: expect.stringContaining("No changes remain.") });
});

test.each(["show -json tfplan", "plan -json", "plan"])(
  "the lines of TF_LOG=json are passed over in the output of %s",
  async (command) => {
    const root = await aged({ "main.tf": PET });
    await root.plan();
    const { stdout } = await root.shell(
      `TF_LOG=json terraform ${command} 2>&1 | ${runnable("plansift --format json -")}`,
    );
    expect(JSON.parse(stdout).plans).toMatchObject([{ changes: [{ address: "random_pet.name" }] }]);
  },
);
