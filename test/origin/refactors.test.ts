import { describe, expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { repositoryWith } from "../support/git.ts";
import {
  create,
  destroy,
  entry,
  keep,
  moduleOf,
  planText,
  refs,
  replace,
  reportOn,
  UNKNOWN,
  update,
  verdicts,
} from "../support/plan.ts";
import { changeOf, DB, lost, resource, variables } from "./support.ts";

const main = (body, more = "") => ({ "main.tf": resource(body) + more });
const variable = (name, value) => `variable "${name}" {\n default = ${value}\n}\n`;
const named = (from, to, address = DB) => replace(address, { username: from }, { username: to }, ["username"]);
const gone = (key = "[0]") => [destroy(DB + key, { username: "old" })];

/** `passes`, or the origin of a change that blocks. */
async function resultOf(...given: Parameters<typeof changeOf>) {
  const { blocking, origin } = await changeOf(...given);
  return blocking ? `${origin.kind}: ${origin.summary}` : "passes";
}

describe("a rename that is incomplete blocks", () => {
  const using = (name) => main(`username = var.${name}`, variable(name, '"new"'));
  const unread = (place) => expect.stringContaining(`The old value of \`var.user\` is still in \`${place}\``);
  const planned = variables({ user: "new" });

  test("where the var-file keeps the old name", async () => {
    const base = { ...using("user"), "terraform.tfvars": 'user = "old"' };
    expect(await resultOf(base, using("login"), [lost()], variables({ login: "new" }))).toEqual(
      unread("terraform.tfvars"),
    );
  });

  test("where only Terragrunt's input is renamed", async () => {
    const base = { ...using("user"), "terragrunt.hcl": 'inputs = { user = "old" }' };
    expect(await resultOf(base, { "terragrunt.hcl": 'inputs = { usr = "old" }' }, [lost()], planned)).toEqual(
      unread("inputs"),
    );
  });

  test("where the file is no longer read, but not where the assignment is taken out", async () => {
    const base = { ...using("user"), "terraform.tfvars": 'user = "old"\nsize = 1' };
    const copy = { "prod.tfvars": 'user = "old"' };
    expect(await resultOf(base, { "terraform.tfvars": null, ...copy }, [lost()], planned)).toEqual(
      unread("prod.tfvars"),
    );
    expect(await resultOf(base, { "terraform.tfvars": "size = 1", ...copy }, [lost()], planned)).toBe("passes");
  });

  test("where a type drops the old attribute", async () => {
    const typed = (name) => ({
      "db/main.tf": `variable "db" {\n type = object({ ${name} = optional(string, "new") })\n}\n${resource(`username = var.db.${name}`)}`,
    });
    const base = { "main.tf": 'module "db" {\n source = "./db"\n db = { user = "old" }\n}', ...typed("user") };
    expect(await resultOf(base, typed("login"), [lost(`module.db.${DB}`)])).toContain(
      "`user` is set, but the type of `var.db` lacks it",
    );
  });

  test("and is not called pending where the variable was set from outside", async () => {
    const counted = (name) => main(`count = var.${name} ? 1 : 0`, variable(name, "false"));
    expect(await resultOf(counted("on"), counted("enabled"), gone(), variables({ enabled: false }))).toContain(
      "unknown: The value of `var.on` on the base branch is not known.",
    );
  });
});

describe("a value that newly comes from", () => {
  const DATA = 'data "aws_region" "r" {}';
  const found = {
    prior_state: {
      values: {
        root_module: {
          resources: [{ address: "data.aws_region.r", mode: "data", type: "aws_region", values: { name: "eu" } }],
        },
      },
    },
  };
  const head = main('username = "db-${data.aws_region.r.name}"', DATA);

  test("a data source blocks if that could have given the stored one", async () => {
    expect(await resultOf(main('username = "db-us"'), head, [named("db-us", "db-eu")], found)).toContain(
      "It now comes from `data.aws_region.r`",
    );
    expect(await resultOf(main('username = "db"'), head, [named("db", "db-eu")], found)).toBe("passes");
  });

  test("the workspace blocks too", async () => {
    const sides = [main('username = "old"'), main("username = terraform.workspace")] as const;
    expect(await resultOf(...sides, [lost()], {}, {}, ["--workspace=new"])).toContain(
      "It now comes from `terraform.workspace`",
    );
  });
});

test("new line endings ask for no loss", async () => {
  const base = { ...main('username = length(file("a.sql"))'), "a.sql": "a\n" };
  expect(await resultOf(base, { "a.sql": "a\r\n\r\n" }, [named("2", "3")])).toContain(
    "Only whitespace or line endings change in `a.sql`.",
  );
  expect(await resultOf(base, { "a.sql": "ab\r\n" }, [named("2", "3")])).toBe("passes");
});

test("an instance that only shifts to another index blocks", async () => {
  const volumes = (zones) => ({
    "main.tf": `locals {\n zones = ${JSON.stringify(zones)}\n}\nresource "aws_ebs_volume" "a" {\n count = length(local.zones)\n availability_zone = local.zones[count.index]\n size = count.index + 1\n}`,
  });
  const moving = (to) => [
    destroy("aws_ebs_volume.a[1]", { availability_zone: "b", size: 2 }),
    replace("aws_ebs_volume.a[0]", { availability_zone: "a", size: 1 }, { availability_zone: to, size: 1 }, [
      "availability_zone",
    ]),
  ];
  expect(await resultOf(volumes(["a", "b"]), volumes(["b"]), moving("b"))).toContain("Its values go to another index");
  expect(await resultOf(volumes(["a", "b"]), volumes(["c"]), moving("c"))).toBe("passes");
});

test("a `removed` block that names nothing keeps nothing", async () => {
  const base = { "main.tf": resource("") + resource("", "b") };
  const removing = (from) => ({ "main.tf": `removed {\n from = ${from}\n lifecycle {\n destroy = false\n }\n}` });
  expect(await resultOf(base, removing("aws_db_instance.aa"), gone(""))).toContain(
    "names `aws_db_instance.aa`, which does not exist",
  );
  const forgotten = entry("aws_db_instance.b", ["forget"], {}, null);
  expect(await resultOf(base, removing("aws_db_instance.b"), [...gone(""), forgotten])).toBe("passes");
});

test("a `moved` block that leads to a missing key is in doubt, and one to a `count` of 0 is not", () => {
  const moved = (key) =>
    verdicts(reportOn([destroy(DB + key, { username: "old" }, { previous_address: DB })]))[DB + key];
  expect([moved('["orders"]'), moved("[0]")]).toEqual(["real/low/risky", "real/high"]);
});

test("a delete needs the workspace where the base's instances depend on it", async () => {
  const counts = (own) => main(`count = { default = ${own}, prod = 0 }[terraform.workspace]`);
  expect(await resultOf(counts(1), counts(0), gone())).toContain("Set `workspace`.");
  expect(await resultOf(counts(1), counts(0), gone(), {}, {}, ["--workspace=default"])).toBe("passes");
});

describe("what is moved", () => {
  test("is still the same var-file", async () => {
    const base = { ...main("count = var.n", variable("n", 0)), "prod.tfvars": "n = 2" };
    const head = { "prod.tfvars": null, "envs/prod.tfvars": "n = 1" };
    expect(await resultOf(base, head, gone("[1]"), variables({ n: 1 }))).toBe("passes");
  });

  test("is still the same module, unless the old one stays", async () => {
    const calling = (folder) => ({ "main.tf": `module "db" {\n source = "./${folder}"\n}` });
    const base = { ...calling("a"), "a/main.tf": resource('username = "old"') };
    const head = { ...calling("b"), "b/main.tf": resource('username = "new"') };
    const changes = [lost(`module.db.${DB}`)];
    expect(await resultOf(base, { ...head, "a/main.tf": null }, changes)).toBe("passes");
    expect(await resultOf(base, head, changes)).toContain("module-upgrade");
  });

  test("asks for no value that holds its path", async () => {
    const at = (folder) => ({
      "main.tf": `module "db" {\n source = "./${folder}"\n}`,
      [`${folder}/main.tf`]: resource("username = path.module"),
    });
    const head = { ...at("new"), "old/main.tf": null };
    expect(await resultOf(at("old"), head, [lost(`module.db.${DB}`)])).toContain("The value holds `path.module`");
  });

  test("is no upgrade if it is a Terragrunt unit", async () => {
    const unit = 'terraform {\n source = "../db"\n}';
    const base = { "db/main.tf": resource('username = "new"'), "a/terragrunt.hcl": unit };
    const plan = { "b/plan.json": planText([lost()]) };
    expect(await resultOf(base, { "a/terragrunt.hcl": null, "b/terragrunt.hcl": unit }, [lost()], {}, plan)).toContain(
      "has no root module in this folder",
    );
  });
});

test("a generated root is neither new nor unchanged", async () => {
  for (const changes of [[lost()], [create(DB, { username: "new" }), keep("aws_db_instance.b", {})]]) {
    const root = {
      "out/main.tf": resource('username = "new"') + resource("", "b"),
      "out/plan.json": planText(changes),
    };
    const { origin } = await changeOf({ "main.ts": "a" }, { "main.ts": "b" }, changes, {}, root);
    expect(origin.summary).toContain("The root module is not in git");
  }
});

test("an edit of a file that a data source reads is named", async () => {
  const base = {
    ...main(
      "username = data.archive_file.z.output_md5",
      'data "archive_file" "z" {\n source_dir = "${path.module}/src"\n}',
    ),
    "src/a.js": "1",
  };
  const resources = [
    { address: "data.archive_file.z", mode: "data", type: "archive_file", values: { output_md5: "new" } },
  ];
  const found = { prior_state: { values: { root_module: { resources } } } };
  expect(await resultOf(base, { "src/a.js": "2" }, [lost()], found)).toContain("This pull request edits `src/a.js`");
  expect(await resultOf(base, { "other.js": "2" }, [lost()], found)).toContain("lookup");
});

describe("the command", () => {
  async function run(base, files, flags, env = {}) {
    const repository = repositoryWith(base);
    repository.commit({ "README.md": "Hello" });
    repository.write(files);
    return cli(["--base-ref=HEAD~", ...flags, "plan.json"], { cwd: repository.cwd, env });
  }

  test.each([
    ["rewrites", { "terraform.tfvars": 'user = "new"', "plan.json": planText([lost()], variables({ user: "new" })) }],
    ["deletes", { "main.tf": null, "plan.json": planText(gone(""), variables({ user: "old" })) }],
  ])("does not take a file that a CI job %s for the pull request's edit", async (_, files) => {
    const base = { ...main("username = var.user"), "v.tf": 'variable "user" {}', "terraform.tfvars": 'user = "old"' };
    expect((await run(base, files, [], { CI: "true" })).code).toBe(1);
    expect((await run(base, files, [], { CI: "" })).code).toBe(0);
  });

  test("explains a weakened safeguard by its own origin, and not by an edit beside it", async () => {
    const source = (size) => main(`deletion_protection = false\nsize = ${size}`);
    const changes = [update(DB, { deletion_protection: true, size: 1 }, { deletion_protection: false, size: 2 })];
    const { stdout } = await run(source(1), { ...source(2), "plan.json": planText(changes) }, ["--format=markdown"]);
    expect(stdout).toMatch(/^> This pull request does not change the value/m);
    expect(stdout).not.toContain("is edited");
  });

  test("says which resource is tainted, and says it once", async () => {
    const base = main("username = random_pet.a.id", 'resource "random_pet" "a" {}');
    const tainted = replace("random_pet.a", { id: "old" }, { id: UNKNOWN }, [], {
      action_reason: "replace_because_tainted",
    });
    const module = moduleOf({ "random_pet.a": {}, [DB]: { username: refs("random_pet.a.id") } });
    const { stdout } = await run(base, { "plan.json": planText([tainted, named("old", UNKNOWN)], { module }) }, [
      "--format=markdown",
    ]);
    expect(stdout.match(/.*It is tainted/g)).toEqual(["> `random_pet.a`: It is tainted"]);
  });
});
