import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { execute, folderWith, freshBundles, succeed } from "../support/process.ts";
import { inLab, pathWith } from "./lab.ts";
import { terraformEnvironment } from "./terraform.ts";

const dist = freshBundles();
const PET = 'resource "random_pet" "name" {\n  separator = ""\n}\n';
/** Only the source shows that the follower comes from the pet, and that its value would stay the same. */
const THROUGH_A_LOCAL = `${PET}
locals {
  name = "db_\${random_pet.name.id}"
}
resource "terraform_data" "database" {
  triggers_replace = local.name
}
`;
const BOTH = [
  ["terraform", "tf115"],
  ["tofu", "tofu"],
];

/** A repository in which `program` runs from the lab's `release`. Both current tools are on the PATH behind it. */
function repository(program, release, files, variables = {}) {
  const cwd = folderWith({ ".git/HEAD": "", ...files });
  const lab = terraformEnvironment({ random: "3.4.3" });
  const env = { PATH: pathWith(release, "tf115", "tofu"), HOME: cwd, ...lab };
  const run = (folder, ...args) => succeed(program, args, { cwd: join(cwd, folder), env: { ...env, ...variables } });
  const platform = `linux_${process.arch === "x64" ? "amd64" : process.arch}`;
  const plugins = join(dirname(lab.TF_CLI_CONFIG_FILE), "registry.terraform.io/hashicorp/random/3.4.3", platform);
  return {
    cwd,
    run,
    /** 0.12 knows no mirrors. */
    init: (folder) => run(folder, "init", ...(release === "tf012" ? [`-plugin-dir=${plugins}`] : [])),
    async plansift(args, more = {}, input = undefined) {
      const cli = [join(dist, "cli.js"), "--format", "json", "--plan-name", "infra", ...args];
      const { code, stdout, stderr } = await execute(process.execPath, cli, { cwd, env: { ...env, ...more }, input });
      // The command to paste names the plan as it was given.
      const withoutCommand = (key, value) => (/^plansift fix\b/.test(key === "snippet" ? value : "") ? "" : value);
      const plan = { ...JSON.parse(stdout, withoutCommand).plans[0], file: undefined, fixCommand: undefined };
      return { code, stderr, plan };
    },
  };
}

async function planned(program, release, source = PET, variables = {}) {
  const made = repository(program, release, { "infra/main.tf": source }, variables);
  await made.init("infra");
  await made.run("infra", "plan", "-out=tfplan");
  return made;
}

/** Plans over the state that releases of the provider before 3.4 wrote. */
async function aged(program, release) {
  const made = await planned(program, release, THROUGH_A_LOCAL);
  await made.run("infra", "apply", "tfplan");
  const state = join(made.cwd, "infra/terraform.tfstate");
  writeFileSync(state, readFileSync(state, "utf8").replace(/"separator": ?""/g, '"separator": null'));
  await made.run("infra", "plan", "-out=tfplan");
  writeFileSync(join(made.cwd, "infra/plan.json"), await made.run("infra", "show", "-json", "tfplan"));
  return made;
}

const follower = ({ plan }) => plan.changes.find(({ address }) => address === "terraform_data.database");
const refused = (advice) => ({ code: 2, stderr: expect.stringMatching(advice) });

describe.each(BOTH)("a binary plan of %s", (program, release) => {
  test("gives the report of its JSON, however it arrives", async () => {
    const { cwd, run, plansift } = await aged(program, release);
    const expected = await plansift(["infra/plan.json"]);
    expect(follower(expected)).toMatchObject({ verdict: "spurious", confidence: "high" });
    expect(JSON.stringify(expected.plan)).toContain(`${program} init -upgrade`);
    const bytes = readFileSync(join(cwd, "infra/tfplan"));
    writeFileSync(join(cwd, "infra/tfplan.gz"), gzipSync(bytes));
    await run("infra", "plan", "-out=../above");

    expect(await plansift(["infra/tfplan"], { TF_LOG: "trace", TF_CLI_ARGS: "-lock=false" })).toEqual(expected);
    expect(await plansift(["infra/tfplan.gz"])).toEqual(expected);
    expect(await plansift(["--working-directory", "infra", "-"], {}, bytes)).toEqual(expected);
    expect(await plansift(["above"])).toEqual(expected);
  });

  test("has its own copy of the source, which gives lines and replay", async () => {
    const { cwd, plansift } = await aged(program, release);
    rmSync(join(cwd, "infra/main.tf"));
    expect(follower(await plansift(["infra/plan.json"])).confidence).toBe("low");
    expect(follower(await plansift(["infra/tfplan"]))).toMatchObject({
      verdict: "spurious",
      confidence: "high",
      location: { line: 9 },
    });
  });

  test("with no provider is still read by the program that wrote it", async () => {
    const { plansift } = await planned(program, release, 'resource "terraform_data" "a" {}\n');
    expect(await plansift(["infra/tfplan"])).toMatchObject({ code: 0, plan: { changes: [{ action: "create" }] } });
  });
});

describe.each([...BOTH, ["terraform", "tf013"], ["terraform", "tf012"]])("%s from %s", (program, release) => {
  test("reads its plan, and asks for init once the providers are gone", async () => {
    const { cwd, plansift } = await planned(program, release);
    expect(await plansift(["infra/tfplan"])).toMatchObject({ code: 0, plan: { changes: [{ action: "create" }] } });
    for (const name of [".terraform", ".terraform.lock.hcl"]) {
      rmSync(join(cwd, "infra", name), { recursive: true, force: true });
      expect(await plansift(["infra/tfplan"])).toMatchObject(refused(`Run ${program} init there`));
    }
  });
});

test.each([
  ["tf013", "tf115/bin/terraform", /version 0\.13\.7, but .* runs 1\.15\.5/],
  ["tf012", "tf013/bin/terraform", /version 0\.12\.31, but .* runs 0\.13\.7/],
  ["tf115", "tf013/bin/terraform", /version 1\.15\.5, but .* runs 0\.13\.7/],
  ["tf115", "tf012/bin/terraform", /version 1\.15\.5, but .* runs 0\.12\.31/],
  ["tf115", "tf011/bin/terraform", /version 1\.15\.5, but .* runs 0\.11\.14/],
  ["tf115", "tofu/bin/tofu", /version 1\.15\.5, but .* runs 1\.11\.5/],
])("a plan from %s that %s is to read names both versions", async (release, program, advice) => {
  const { plansift } = await planned("terraform", release);
  expect(await plansift(["--terraform-command", inLab(program), "infra/tfplan"])).toMatchObject(refused(advice));
});

test("a plan of 0.11 is refused, with the command that makes its text", async () => {
  const { plansift } = await planned("terraform", "tf011", 'output "a" {\n  value = "b"\n}\n');
  expect(await plansift(["infra/tfplan"])).toMatchObject(refused(/0\.11 or earlier.*plan\.txt/));
});

test("an encrypted plan is read with its key, and refused without", async () => {
  const encryption = (passphrase) => ({
    TF_ENCRYPTION: `
key_provider "pbkdf2" "k" { passphrase = "${passphrase}" }
method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
plan { method = method.aes_gcm.m }`,
  });
  const key = encryption("the right passphrase");
  const { plansift } = await planned("tofu", "tofu", PET, key);
  expect(await plansift(["infra/tfplan"], key)).toMatchObject({ code: 0, plan: { changes: [{ action: "create" }] } });
  for (const env of [{}, encryption("a wrong passphrase")])
    expect(await plansift(["infra/tfplan"], env)).toMatchObject(refused(/encrypted OpenTofu plan.*TF_ENCRYPTION/));
});

test("a Terragrunt unit's plan is read in its cache, or by terragrunt", async () => {
  const files = { "module/main.tf": PET, "unit/terragrunt.hcl": 'terraform {\n  source = "../module"\n}\n' };
  const { cwd, run, plansift } = repository("terragrunt", "terragrunt", files);
  await run("unit", "plan", `-out=${join(cwd, "unit/tfplan")}`);
  await run("unit", "plan", "-out=cached");
  for (const args of [["unit/tfplan"], ["unit/.terragrunt-cache/*/*/cached"]])
    for (const named of [[], ["--terraform-command", "terragrunt"]])
      expect(await plansift([...named, ...args])).toMatchObject({ code: 0, plan: { changes: [{ action: "create" }] } });
});

test("a plan with a const variable is read once that is given again", async () => {
  const { run, plansift } = repository("terraform", "tf115", {
    "infra/main.tf": 'variable "dir" {\n  type  = string\n  const = true\n}\nmodule "m" { source = "./${var.dir}" }\n',
    "infra/inner/main.tf": 'resource "terraform_data" "a" {}\n',
  });
  await run("infra", "init", "-var=dir=inner");
  await run("infra", "plan", "-var=dir=inner", "-out=tfplan");
  expect(await plansift(["infra/tfplan"])).toMatchObject(refused(/const = true.*TF_VAR_/));
  expect((await plansift(["infra/tfplan"], { TF_VAR_dir: "inner" })).code).toBe(0);
});
