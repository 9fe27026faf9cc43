import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { repositoryWith } from "../support/git.ts";
import { create, destroy, planText, replace, reportOn, update } from "../support/plan.ts";
import { DB, edit, lost, originOf, resource, variables } from "./support.ts";

const MODULE = { "db/main.tf": `variable "user" {}\n${resource("username = var.user")}` };
const IN_MODULE = [lost(`module.db.${DB}`)];

describe("an edit is followed", () => {
  test.each([
    ["in the argument", { "main.tf": resource('size = 1\nusername = "old"') }, "main.tf:3"],
    [
      "through two locals, to the line of its key",
      {
        "main.tf": resource("username = lower(local.a.user)"),
        "x.tf": 'locals {\n a = merge(local.b, {})\n b = {\n size = 1\n user = "old"\n }\n}',
      },
      "x.tf:5",
    ],
    [
      "into a template",
      {
        "main.tf": resource('username = templatefile("${path.module}/t/a.txt", {})'),
        "t/a.txt": "%{ if true ~}\nold%{ endif }",
      },
      "t/a.txt:2",
    ],
    ["into a template's directive", { "main.tf": resource('username = "%{if true}old%{endif}"') }, "main.tf:2"],
  ])("%s", async (_, base, line) => {
    expect(await originOf(base, edit(base))).toBe(line);
  });

  test.each([
    ["a default", { "v.tf": 'variable "user" {\n default = "old"\n}' }, "v.tf:2"],
    ["terraform.tfvars", { "v.tf": 'variable "user" {}', "terraform.tfvars": '\nuser = "old"' }, "terraform.tfvars:2"],
    [
      "the named file that agrees with the plan",
      { "v.tf": 'variable "user" {}', "env/prod.tfvars": 'user = "old"', "env/dev.tfvars": 'user = "older"' },
      "env/prod.tfvars:1",
    ],
    [
      "Terragrunt's inputs",
      { "v.tf": 'variable "user" {}', "terragrunt.hcl": 'locals {\n a = "old"\n}\ninputs = { user = local.a }' },
      "terragrunt.hcl:2",
    ],
  ])("through a variable, to %s", async (_, files, line) => {
    const base = { "main.tf": resource("username = var.user"), ...files };
    expect(await originOf(base, edit(base), [lost()], variables({ user: "new" }))).toBe(line);
  });

  test("through a file that a Terragrunt unit includes", async () => {
    const base = {
      "root.hcl":
        'locals {\n env = read_terragrunt_config(find_in_parent_folders("env.hcl"))\n}\ninputs = { user = local.env.locals.user }',
      "prod/env.hcl": 'locals {\n user = "old"\n}',
      "prod/db/terragrunt.hcl": 'include "root" {\n path = find_in_parent_folders("root.hcl")\n}',
      "prod/db/main.tf": `variable "user" {}\n${resource("username = var.user")}`,
    };
    const plan = { "prod/db/plan.json": planText([lost()], variables({ user: "new" })) };
    expect(await originOf(base, edit(base, `"old"`, `"new"`), [lost()], {}, plan)).toBe("prod/env.hcl:2");
  });

  test.each([
    ["n", "ew", "terragrunt.hcl:4"],
    ["n", "ewer", "unknown"],
  ])("beside a dependency's output, if the plan agrees: %s%s", async (start, end, origin) => {
    const unit = (suffix) =>
      `dependency "x" {\n config_path = "../x"\n}\ninputs = { user = "\${dependency.x.outputs.y}${suffix}" }`;
    const base = { "main.tf": `variable "user" {}\n${resource("username = var.user")}`, "terragrunt.hcl": unit("ow") };
    const change = replace(DB, { username: "now" }, { username: "new" }, ["username"]);
    const planned = variables({ user: `${start}ew` });
    expect(await originOf(base, { "terragrunt.hcl": unit(end) }, [change], planned)).toBe(origin);
  });

  test("through a module's input, and another's output", async () => {
    const base = {
      ...MODULE,
      "main.tf": 'module "db" {\n source = "./db"\n user = module.name.user\n}\nmodule "name" {\n source = "./name"\n}',
      "name/main.tf": 'output "user" {\n value = "old"\n}\nresource "x_y" "z" {}',
    };
    expect(await originOf(base, edit(base), [...IN_MODULE, create("module.name.x_y.z", {})])).toBe("name/main.tf:2");
  });

  test("through `for_each` and `dynamic`", async () => {
    const base = {
      "main.tf": resource(
        'for_each = local.all\ndynamic "login" {\n for_each = each.value.users\n content {\n name = login.value\n }\n}',
      ),
      "x.tf": 'locals {\n all = {\n a = { users = ["old"] }\n b = { users = ["new"] }\n }\n}',
    };
    const change = (key) => update(`${DB}["${key}"]`, { login: [{ name: "old" }] }, { login: [{ name: "new" }] });
    expect([await originOf(base, edit(base), [change("a")]), await originOf(base, edit(base), [change("b")])]).toEqual([
      "x.tf:3",
      "pending",
    ]);
  });

  test.each([
    [
      "default_tags",
      'default_tags {\n tags = { Team = "old" }\n}',
      update(DB, { tags_all: { Team: "old" } }, { tags_all: { Team: "new" } }),
      "p.tf:3",
    ],
    ["the region", 'region = "old"', replace(DB, { region: "old" }, { region: "new" }, ["region"]), "p.tf:2"],
  ])("to the provider's %s", async (_, body, change, line) => {
    const base = { "main.tf": resource("size = 1"), "p.tf": `provider "aws" {\n${body}\n}` };
    const module = { resources: [{ address: DB, expressions: { size: { constant_value: 1 } } }] };
    expect(await originOf(base, edit(base), [change], { module })).toBe(line);
  });

  test("through a link to a shared file", async () => {
    const repository = repositoryWith({
      "main.tf": resource("username = local.a"),
      "shared/x.tf": 'locals {\n a = "old"\n}',
    });
    symlinkSync("shared/x.tf", join(repository.cwd, "x.tf"));
    repository.commit();
    repository.commit({ "plan.json": planText([lost()]) });
    const kind = async () =>
      JSON.parse((await cli(["--format=json", "--base-ref=HEAD~", "plan.json"], repository)).stdout).plans[0].changes[0]
        .origin.kind;
    repository.commit({ "shared/x.tf": 'locals {\n a = "new"\n}' });
    expect(await kind()).toBe("edit");
    repository.commit({ "README.md": "" });
    expect(await kind()).toBe("pending");
  });
});

describe("a loss is no edit", () => {
  const base = (body, more = "") => ({ "main.tf": resource(body) + more });

  test.each([
    [
      "for formatting, or a move to another file",
      base('username="new"'),
      { "main.tf": "", "b.tf": `# Ours\r\n${resource('  username = "${"new"}" // a')}` },
    ],
    ["for an edit that rides along", base('username = "new"\nsize = 1'), base('username = "new"\nsize = 2')],
    [
      "for a value that moves into a local",
      base('username = "new"'),
      base("username = local.a", 'locals {\n a = "new"\n}'),
    ],
    ...[
      ["for another key of the same local", "local.a.user", '{ user = "new", size = "old" }'],
      ["for a branch that is not taken", 'true ? "new" : local.a', '"old"'],
      ["for a key that is overridden", 'merge(local.a, { user = "new" }).user', '{ user = "old" }'],
      ["for a list of which it takes the length", 'length(local.a) == 1 ? "new" : ""', '["old"]'],
    ].map(([name, expression, local]) => {
      const files = base(`username = ${expression}`, `locals {\n a = ${local}\n}`);
      return [name, files, edit(files, '"old"', '"other"')];
    }),
  ])("%s", async (_, before, after) => {
    expect(await originOf(before, after)).toBe("pending");
  });

  test("for an edit that may not reach it", async () => {
    const files = base("username = provider::x::pick(local.a)", 'locals {\n a = { b = "old" }\n}');
    expect(await originOf(files, edit(files))).toBe("unknown");
  });

  test("for an edit elsewhere in the block that forces it", async () => {
    const files = base("disk {\n image = data.x_y.z.id\n size = 1\n}", 'data "x_y" "z" {}');
    const change = replace("acme_server.a", { disk: [{ image: "a", size: 1 }] }, { disk: [{ image: "b", size: 2 }] }, [
      "disk",
    ]);
    const own = edit(files, "aws_db_instance", "acme_server");
    expect(await originOf(own, edit(own, "size = 1", "size = 2"), [change])).toBe("lookup");
  });

  test.each([
    ["that is set from outside", {}, {}],
    ["whose file the job wrote", {}, { "ci.auto.tfvars": 'user = "new"' }],
    ["that is edited in a file which was not used", { "dev.tfvars": 'user = "new"\nsize = 9' }, {}],
  ])("for a variable %s", async (_, head, untracked) => {
    const files = base("username = var.user", 'variable "user" {\n default = "old"\n}\nvariable "size" {}');
    expect(await originOf(files, head, [lost()], variables({ user: "new", size: 1 }), untracked)).toBe("unknown");
  });

  test("for a root that the base has elsewhere, or cannot parse", async () => {
    const text = resource('username = "new"');
    expect(await originOf({ "old/main.tf": text }, { "old/main.tf": null, "main.tf": text })).toBe("unknown");
    expect(await originOf({ "main.tf": "resource {{{" }, { "main.tf": text })).toBe("unknown");
  });

  test("for a rename with its `moved` block", async () => {
    const head = { "main.tf": `${resource('username = "new"')}moved {\n from = aws_db_instance.b\n to = ${DB}\n}` };
    const change = lost(DB, { previous_address: "aws_db_instance.b" });
    expect(await originOf({ "main.tf": resource('username = "new"', "b") }, head, [change])).toBe("pending");
  });
});

describe("a create or a delete", () => {
  const keyed = (...keys) => ({
    "main.tf": resource("for_each = toset(local.a)"),
    "x.tf": `locals {\n a = ${JSON.stringify(keys)}\n}`,
  });
  const other = { "main.tf": 'resource "x_y" "z" {}' };

  test.each([
    ["of a block that is added", other, { "b.tf": resource("") }, create(DB, {}), "b.tf:1"],
    ["of a block that is removed", { ...other, "b.tf": resource("") }, { "b.tf": null }, destroy(DB, {}), "edit"],
    ["of a block that was removed before", other, {}, destroy(DB, {}), "pending"],
    ["of a key that is removed", keyed("a", "b"), keyed("a"), destroy(`${DB}["b"]`, {}), "x.tf:2"],
    ["of a key that was removed before", keyed("a", "c"), keyed("a"), destroy(`${DB}["b"]`, {}), "pending"],
    [
      "beyond a lower count",
      { "main.tf": resource("count = 2") },
      { "main.tf": resource("count = 1") },
      destroy(`${DB}[1]`, {}),
      "main.tf:2",
    ],
    [
      "in a module that is removed",
      { ...other, "b.tf": 'module "db" {\n source = "a/b/c"\n}' },
      { "b.tf": null },
      destroy(`module.db.${DB}`, {}),
      "edit",
    ],
    ["in a module that was removed before", other, {}, destroy(`module.db.${DB}`, {}), "pending"],
    ["in a new root", { "README.md": "" }, { "main.tf": resource("") }, create(DB, {}), "main.tf:1"],
  ])("%s", async (_, base, head, change, origin) => {
    expect(await originOf(base, head, [change])).toBe(origin);
  });
});

describe("without a base", () => {
  const kindOf = (change, drift) => reportOn([change], { resource_drift: [drift] }).changes[0].origin?.kind;
  const sized = (from, to) => update(DB, { size: from }, { size: to });

  test("only a change that undoes drift has an origin", () => {
    expect(kindOf(sized(200, 100), sized(100, 200))).toBe("drift");
    expect(kindOf(create(DB, { size: 1 }), destroy(DB, { size: 1 }))).toBe("drift");
    expect(kindOf(sized(200, 300), sized(100, 200))).toBeUndefined();
  });
});
