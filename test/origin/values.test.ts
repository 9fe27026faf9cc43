import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { create, destroy, moduleOf, refs, replace, UNKNOWN, update } from "../support/plan.ts";
import { changeOf, DB, edit, lost, originOf, resource, variables } from "./support.ts";

const main = (body, more = "") => ({ "main.tf": resource(body) + more });
const named = (from, to) => [replace(DB, { username: from }, { username: to }, ["username"])];
const summaryOf = async (...given: Parameters<typeof changeOf>) => (await changeOf(...given)).origin.summary;

describe("a side that disagrees with the plan", () => {
  test("is the base, with both values", async () => {
    const [base, head] = [main('username = "stg-orders"'), main('username = "stg-sales"')];
    const { origin } = await changeOf(base, head, named("prod-orders", "stg-sales"));
    expect(origin.kind).toBe("unknown");
    expect(origin.summary).toContain("The state does not match");
    expect(origin.detail).toContain('gives `"stg-orders"` for `username`, but the state has `"prod-orders"`.');
  });

  test("is the head", async () => {
    expect(await summaryOf(main('username = "old"'), main('username = "other"'))).toContain(
      "The plan does not match the code.",
    );
  });

  test("does not print a secret that only the base has", async () => {
    const key = (value) => `variable "key" {\n sensitive = true\n default = "${value}"\n}`;
    const [base, head] = [main("username = var.key", key("hunter2")), main('username = "new"', key("other"))];
    const change = await changeOf(base, head, [lost()], variables({ key: "other" }));
    expect(change.origin.summary).toContain("The state does not match");
    expect(JSON.stringify(change)).not.toContain("hunter2");
  });

  test("does not print a part of a sensitive value", async () => {
    const marks = { before_sensitive: { username: true }, after_sensitive: { username: true } };
    const change = replace(DB, { username: "hunter2-a" }, { username: "new" }, ["username"], marks);
    expect(await summaryOf(main('username = "hunter2"'), main('username = "new"'), [change])).not.toContain("hunter2");
  });
});

describe("unchanged source", () => {
  test("gives the hash of a map whose numbers turn into strings", async () => {
    const files = main('username = sha1(jsonencode(tomap({ size = 2, tier = "gold" })))');
    const hash = createHash("sha1").update('{"size":"2","tier":"gold"}').digest("hex");
    expect(await originOf(files, {}, named("old", hash))).toBe("pending");
  });

  test("says nothing of a value that the provider may work out from an edited one", async () => {
    const files = main('name_prefix = "old"');
    expect([
      await originOf(files, edit(files), named("x", UNKNOWN)),
      await originOf(files, {}, named("x", UNKNOWN)),
    ]).toEqual(["unknown", "pending"]);
  });
});

test("a number that turns into a string is an edit, if that is the difference", async () => {
  const files = { "main.tf": 'resource "terraform_data" "a" {\n triggers_replace = 1\n}' };
  const change = replace("terraform_data.a", { triggers_replace: 1 }, { triggers_replace: "1" }, ["triggers_replace"]);
  expect(await originOf(files, edit(files, "1", '"1"'), [change])).toBe("main.tf:2");
});

test("the edited line is found where another block has the same one", async () => {
  const files = main(
    "  username = local.a.user",
    'locals {\n  b = {\n    user = "new"\n  }\n  a = {\n    user = "old"\n  }\n}',
  );
  expect(await originOf(files, edit(files))).toBe("main.tf:9");
});

test("a provider block in an override file is followed", async () => {
  const files = {
    ...main("size = 1", 'provider "aws" {\n region = "other"\n}'),
    "p_override.tf": 'provider "aws" {\n region = "old"\n}',
  };
  const changes = [replace(DB, { region: "old" }, { region: "new" }, ["region"])];
  expect(await originOf(files, edit(files), changes)).toBe("p_override.tf:2");
  expect(await originOf(edit(files), edit(edit(files), "other", "third"), changes)).toBe("pending");
});

describe("a var-file", () => {
  const root = main("username = var.user", 'variable "user" {}\nvariable "size" {}\n');
  const planned = variables({ user: "new", size: 2 });

  test("in JSON has a line for each variable", async () => {
    const files = {
      ...main('username = "${var.prefix}${var.user}"', 'variable "user" {}\nvariable "prefix" {}\nvariable "all" {}'),
      "a.auto.tfvars.json": '{\n "prefix": "",\n "all": { "user": ["}", 1] },\n "user": "old"\n}',
    };
    const { origin } = await changeOf(
      files,
      edit(files),
      [lost()],
      variables({ user: "new", prefix: "", all: { user: ["}", 1] } }),
    );
    expect(origin).toMatchObject({ summary: "`var.user` is edited.", location: { line: 4 } });
  });

  test("of another environment asks for nothing", async () => {
    const files = { ...root, "prod.tfvars": 'user = "new"\nsize = 2', "dev.tfvars": 'user = "old"\nsize = 1' };
    expect(await originOf(files, edit(files), [lost()], planned)).toBe("pending");
  });

  test("that is brought up to another is told by the stored value", async () => {
    const files = { ...root, "prod.tfvars": 'user = "new"\nsize = 2', "dev.tfvars": 'user = "old"\nsize = 2' };
    expect(await originOf(files, edit(files), [lost()], planned)).toBe("dev.tfvars:1");
  });

  test.each([
    ["prod.tfvars", "pending"],
    ["dev.tfvars", "dev.tfvars:1"],
  ])("that is named counts, where two agree with the plan: %s", async (name, origin) => {
    const files = { ...root, "prod.tfvars": 'user = "new"\nsize = 2', "dev.tfvars": 'user = "old"\nsize = 2' };
    expect(await originOf(files, edit(files), [lost()], planned, {}, [`--var-file=${name}`])).toBe(origin);
  });
});

describe("a variable from outside that the base does not read", () => {
  test("does not ask for a replacement", async () => {
    const head = main("username = var.user", 'variable "user" {}');
    const { origin } = await changeOf(main('username = "old"'), head, [lost()], variables({ user: "new" }));
    expect(origin).toMatchObject({ kind: "unknown", summary: expect.stringContaining("It now uses `var.user`") });
  });

  test("does not ask for a delete", async () => {
    const head = main("count = var.on ? 1 : 0", 'variable "on" {\n default = true\n}');
    expect(await originOf(main("count = 1"), head, [destroy(`${DB}[0]`, {})], variables({ on: false }))).toBe(
      "unknown",
    );
  });

  test("is not one that both sides read", async () => {
    const files = main('username = "${var.env}-old"', 'variable "env" {}');
    expect(await originOf(files, edit(files), named("a-old", "a-new"), variables({ env: "a" }))).toBe("main.tf:2");
  });
});

describe("the workspace", () => {
  const files = main(
    "username = local.all[terraform.workspace]",
    'locals {\n all = {\n prod = "old"\n dev = "new"\n }\n}',
  );

  test.each([
    ["is named", {}, ["--workspace=prod"], "main.tf:6"],
    ["is another one", {}, ["--workspace=dev"], "pending"],
    ["is the selected one", { ".terraform/environment": "prod" }, [], "main.tf:6"],
    ["is not known", {}, [], "unknown"],
  ])("%s", async (_, untracked, flags, origin) => {
    expect(await originOf(files, edit(files), [lost()], {}, untracked, flags)).toBe(origin);
  });
});

describe("a module's upgrade", () => {
  const call = (version, user) => ({
    "main.tf": `module "db" {\n source = "git::https://me:hunter2@example.com/db?ref=${version}"\n user = "${user}"\n}`,
  });
  const installed = (expression) => ({
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: [{ Key: "db", Source: "git::https://me:hunter2@example.com/db?ref=v2", Dir: ".terraform/modules/db" }],
    }),
    ".terraform/modules/db/main.tf": `variable "user" {}\n${resource(`username = ${expression}`)}`,
  });
  const changes = [lost(`module.db.${DB}`)];

  test("is named by its releases, and not by its source", async () => {
    const { origin } = await changeOf(call("v1", "old"), call("v2", "old"), changes, {}, installed('"new"'));
    expect(origin).toMatchObject({ kind: "module-upgrade", summary: "`module.db` goes from `v1` to `v2`." });
  });

  test("does not hide an input that is edited with it", async () => {
    expect(await originOf(call("v1", "old"), call("v2", "new"), changes, {}, installed("var.user"))).toBe("main.tf:3");
  });

  test("is the origin where the edited input does not lead from the stored value", async () => {
    expect(await originOf(call("v1", "old"), call("v2", "ne"), changes, {}, installed('"${var.user}w"'))).toBe(
      "module-upgrade",
    );
  });
});

describe("a data source", () => {
  const reading = (name, filter, more = "") =>
    main(
      `username = "\${data.x_y.${name}.id}${more}"`,
      `data "x_y" "${name}" {\n filter = "${filter}"\n}\nvariable "env" {}`,
    );
  const found = {
    prior_state: {
      values: { root_module: { resources: [{ address: "data.x_y.b", mode: "data", values: { id: "new" } }] } },
    },
  };

  test.each([
    ["that is renamed looks up the same", reading("a", "f"), "lookup"],
    ["whose argument is edited may have found anything", reading("b", "g"), "unknown"],
  ])("%s", async (_, base, origin) => {
    expect(await originOf(base, reading("b", "f"), [lost()], found)).toBe(origin);
  });

  test("does not hide a variable from outside", async () => {
    const files = reading("b", "f", "${var.env}");
    expect(await summaryOf(files, {}, [lost()], { ...found, ...variables({ env: "" }) })).toContain("uses `var.env`");
  });
});

describe("a weakened safeguard has its own origin", () => {
  const guarded = (isOn, size) => main(`deletion_protection = ${isOn}\nsize = ${size}`);
  const changes = [update(DB, { deletion_protection: true, size: 1 }, { deletion_protection: false, size: 2 })];
  const kindsOf = ({ origin, weakens }) => [origin.kind, ...weakens.map((one) => one.origin)];

  test.each([
    ["that is edited", guarded(true, 1), "edit"],
    ["that was pending", guarded(false, 1), "pending"],
  ])("%s", async (_, base, kind) => {
    expect(kindsOf(await changeOf(base, guarded(false, 2), changes))).toEqual(["edit", kind]);
  });

  test("that a variable from outside turns off", async () => {
    const head = main("deletion_protection = var.on\nsize = 2", 'variable "on" {\n default = true\n}');
    expect(kindsOf(await changeOf(guarded(true, 1), head, changes, variables({ on: false })))).toEqual([
      "edit",
      "unknown",
    ]);
  });

  const versioning = (status) => ({
    "main.tf": `resource "aws_s3_bucket_lifecycle_configuration" "a" {\n bucket = "b"\n rule {\n expiration {\n days = ${status}\n }\n }\n}`,
  });
  const expiry = [
    create("aws_s3_bucket_lifecycle_configuration.a", {
      bucket: "b",
      rule: [{ status: "Enabled", expiration: [{ days: 7 }] }],
    }),
  ];

  test.each([
    ["in a new root", { "README.md": "" }, ["edit", "edit"]],
    ["in a resource whose creation was pending, and that is edited", versioning(0), ["pending", "unknown"]],
  ])("%s", async (_, base, kinds) => {
    expect(kindsOf(await changeOf(base, versioning(7), expiry))).toEqual(kinds);
  });
});

describe("an element of a list", () => {
  const listing = (...all) => main(`zones = ${JSON.stringify(all)}`);
  const zones = (before, after) => [replace(DB, { zones: before }, { zones: after }, ["zones"])];
  const [open, noted, other] = [
    { port: 22, note: "a" },
    { port: 22, note: "b" },
    { port: 443, note: "c" },
  ];

  test.each([
    ["that is added", listing("a"), listing("a", "b"), zones(["a"], ["a", "b"]), "main.tf:2"],
    ["that is removed", listing("a", "b"), listing("b"), zones(["a", "b"], ["b"]), "main.tf:2"],
    ["that was removed before", listing("a", "c"), listing("a"), zones(["a", "b", "c"], ["a"]), "unknown"],
    ["that was added before", listing("a", "b"), listing("a", "b", "c"), zones(["a"], ["a", "b", "c"]), "pending"],
    [
      "that was added before, and is edited",
      listing(other, open),
      listing(other, noted),
      zones([other], [other, noted]),
      "unknown",
    ],
  ])("%s", async (_, base, head, changes, origin) => {
    expect(await originOf(base, head, changes)).toBe(origin);
  });
});

describe("a loss that follows an update", () => {
  const files = (name, tag) =>
    main(
      "username = terraform_data.up.output.name",
      `resource "terraform_data" "up" {\n input = { name = "${name}", tag = "${tag}" }\n}`,
    );
  const [before, after] = [
    { name: "old", tag: "a" },
    { name: "new", tag: "b" },
  ];
  const changes = [
    ...named("old", UNKNOWN),
    update("terraform_data.up", { input: before, output: before }, { input: after, output: UNKNOWN }),
  ];
  const module = moduleOf({
    [DB]: { username: refs("terraform_data.up.output.name") },
    "terraform_data.up": { input: {} },
  });

  test("is not asked for by an edit of another part of it", async () => {
    const { origin } = await changeOf(files("new", "a"), files("new", "b"), changes, { module });
    expect(origin).toMatchObject({ kind: "unknown", summary: expect.stringContaining("only part") });
  });

  test("names the resource that is edited", async () => {
    expect(await summaryOf(files("old", "a"), files("new", "b"), changes, { module })).toContain(
      "`input` in `terraform_data.up` is edited.",
    );
  });
});

describe("a Terragrunt input", () => {
  const unit = (input) => ({
    ...main("username = var.user", 'variable "user" {}'),
    "terragrunt.hcl": `dependency "net" {\n config_path = "net"\n}\ninputs = {\n user = ${input}\n}`,
  });
  const planned = variables({ user: "prod-new" });

  test.each([
    ["from a dependency", "dependency.net.outputs.name", "lookup"],
    ["from the environment", 'get_env("USER_NAME")', "unknown"],
  ])("%s", async (_, input, origin) => {
    expect(await originOf(unit(input), {}, named("prod-old", "prod-new"), planned)).toBe(origin);
  });

  test("is edited beside a `get_env` whose default gives the planned value", async () => {
    const files = unit('"${get_env("STAGE", "prod")}-old"');
    expect(await originOf(files, edit(files), named("prod-old", "prod-new"), planned)).toBe("terragrunt.hcl:5");
  });

  test("is not edited where the environment overrides the default", async () => {
    const files = unit('get_env("NAME", "prod-old")');
    expect(await originOf(files, edit(files, "old", "other"), named("prod-old", "prod-new"), planned)).toBe("unknown");
  });
});

test("a value that is taken away points at the line of its instance", async () => {
  const files = (zones) =>
    main("for_each = local.all\nzones = each.value", `locals {\n all = {\n a = ${zones}\n b = ${zones}\n }\n}`);
  const changes = [replace(`${DB}["b"]`, { zones: ["x", "y"] }, { zones: ["x"] }, ["zones"])];
  expect(await originOf(files('["x", "y"]'), files('["x"]'), changes)).toBe("main.tf:8");
});
