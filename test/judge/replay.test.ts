import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readArchive } from "../../src/read/binary/archive.ts";
import {
  changeAt,
  constant,
  examineFile,
  followingDatabase,
  keep,
  moduleOf,
  planText,
  realPet,
  refs,
  replace,
} from "../support/plan.ts";
import { said, spuriousPet, UNKNOWN, update, verdicts } from "../support/plan.ts";
import { folderWith, recorded, ROOT } from "../support/process.ts";

const DB = "aws_db_instance.orders";
const PETS = 'resource "random_pet" "user" {}\nresource "random_pet" "other" { length = 3 }\n';
const PET_CONFIG = { "random_pet.user": {}, "random_pet.other": { length: constant(3) } };
const database = (body) => `resource "aws_db_instance" "orders" {\n${body}\n}\n`;

function examine(files, changes, module, more = {}, surroundings = {}) {
  const { at = "plan.json", ...plan } = more;
  const root = folderWith({ ...files, [at]: planText([spuriousPet(), realPet(), ...changes], { module, ...plan }) });
  return examineFile(join(root, at), root, surroundings);
}

/** The database's user name was `old`, and now comes from `local.login`. */
async function throughLocal(locals, old = "svc_calmotter", files = {}, more = {}, surroundings = {}) {
  const module = moduleOf({ ...PET_CONFIG, [DB]: { username: refs("local.login") } });
  const source = locals && { "main.tf": `${PETS}${database("username = local.login")}locals {\n${locals}\n}\n` };
  return examine({ ...source, ...files }, [followingDatabase(DB, old)], module, more, surroundings);
}
const saidOf = async (report) => verdicts(await report)[DB];

describe("a cascade", () => {
  test.each([
    ['login = "svc_${random_pet.user.id}"', "spurious/high/risky"],
    ['login = "app_${random_pet.user.id}"', "real/high"],
    ['login = "SVC_${random_pet.user.id}"', "real/low/risky"],
    ['login = "svc_${random_pet.other.id}"', "real/high"],
    ['login = provider::x::reverse("svc_${random_pet.user.id}")', "spurious/low/risky"],
    [
      'all = { a = random_pet.other.id, b = random_pet.user.id }\nlogin = format("svc_%s", local.all.b)',
      "spurious/high/risky",
    ],
    ['login = true ? "svc_${random_pet.user.id}" : random_pet.other.id', "spurious/high/risky"],
    ['login = "${local.login}${random_pet.user.id}"', "spurious/low/risky"],
  ])("through %s is %s", async (locals, verdict) => {
    expect(await saidOf(throughLocal(locals))).toBe(verdict);
  });

  test("through locals that double at each step stays in doubt, and ends", async () => {
    const steps = Array.from({ length: 60 }, (_, n) => `n${n + 1} = "\${local.n${n}}\${local.n${n}}"`);
    expect(await saidOf(throughLocal(`n0 = random_pet.user.id\n${steps.join("\n")}\nlogin = local.n60`))).toBe(
      "spurious/low/risky",
    );
  });

  test("is followed into each instance of a downloaded module, with its typed variables", async () => {
    const files = {
      "main.tf": `${PETS}module "db" {\n source = "acme/db/aws"\n for_each = { a = random_pet.user, b = random_pet.other }\n settings = { name = each.value.id }\n}\n`,
      ".terraform/modules/modules.json": JSON.stringify({ Modules: [{ Key: "db", Dir: ".terraform/modules/db" }] }),
      ".terraform/modules/db/main.tf": `variable "settings" {\n type = object({ name = string, parts = optional(set(string), ["z", "y"]) })\n}\n${database('username = join("_", var.settings.parts, [var.settings.name])')}`,
    };
    const inner = moduleOf({ [DB]: { username: refs("var.settings.parts", "var.settings.name") } });
    const module = moduleOf(PET_CONFIG, {
      module_calls: { db: { module: inner, expressions: { settings: refs("each.value.id") } } },
    });
    const report = await examine(
      files,
      [
        followingDatabase(`module.db["a"].${DB}`, "y_z_calmotter"),
        followingDatabase(`module.db["b"].${DB}`, "y_z_bold-heron"),
      ],
      module,
    );
    const [a, b] = ["a", "b"].map((key) => changeAt(report, `module.db["${key}"].${DB}`));
    expect([said(a), a.rootCauses, said(b), b.rootCauses]).toEqual([
      "spurious/high/risky",
      ["random_pet.user"],
      "real/high",
      ["random_pet.other"],
    ]);
    expect(a.location).toEqual({ file: ".terraform/modules/db/main.tf", line: 5, inRepository: false });
  });

  test.each([
    ["x-calmotter", "spurious/high/risky"],
    ["y-calmotter", "real/high"],
  ])("is followed through a dynamic block that held %s", async (old, verdict) => {
    const body =
      'dynamic "login" {\n for_each = ["fixed", "x-${random_pet.user.id}"]\n content {\n name = login.value\n }\n}';
    const change = replace(
      DB,
      { login: [{ name: "fixed" }, { name: old }] },
      { login: [{ name: "fixed" }, { name: UNKNOWN }] },
      ["login"],
    );
    expect(
      await saidOf(examine({ "main.tf": PETS + database(body) }, [change], moduleOf({ ...PET_CONFIG, [DB]: {} }))),
    ).toBe(verdict);
  });

  test.each([
    ["random_pet.user", "spurious/high/risky"],
    ["random_pet.user.id, random_pet.other.separator", "spurious/high/risky"],
    ["random_pet.user, random_pet.other.length", "real/high"],
  ])("that replace_triggered_by starts on %s is %s", async (triggers, verdict) => {
    const change = replace(DB, { id: "a" }, { id: UNKNOWN }, [], { action_reason: "replace_by_triggers" });
    const source = PETS + database(`lifecycle {\n replace_triggered_by = [${triggers}]\n}`);
    const found = changeAt(await examine({ "main.tf": source }, [change], moduleOf({ ...PET_CONFIG, [DB]: {} })), DB);
    expect([said(found), found.location.line]).toEqual([verdict, 5]);
  });

  test.each(["classic-pet-separator-db", "classic-pet-local-module"])("in %s is proven", async (name) => {
    const report = await examineFile(recorded(name), ROOT);
    expect(
      new Set([...report.changes, ...report.outputs].map(({ verdict, confidence }) => `${verdict}/${confidence}`)),
    ).toEqual(new Set(["spurious/high"]));
  });
});

describe("a swallowed change", () => {
  const swallowed = async (body, expression, variable = "") => {
    const module = moduleOf({ ...PET_CONFIG, [DB]: { group: expression } }, { variables: { v: {} } });
    const source = `${PETS}variable "v" {}\n${database(body)}`;
    const report = await examine({ "main.tf": source }, [keep(DB, { group: "old" })], module, {
      variables: { v: { value: variable } },
    });
    return report.swallowed.map(({ confidence, location }) => `${confidence} ${location.line}`);
  };

  test("is proven through a variable", async () => {
    expect(await swallowed("group = var.v", refs("var.v"))).toEqual(["high 5"]);
  });

  test("is none where the expression replaces the empty value", async () => {
    expect(await swallowed('group = coalesce(var.v, "old")', refs("var.v"))).toEqual([]);
  });

  test.each([
    ["[group]", []],
    ["all", []],
    ["[tags]", ["high 5"]],
  ])("under ignore_changes = %s", async (ignored, expected) => {
    expect(await swallowed(`group = ""\nlifecycle {\n ignore_changes = ${ignored}\n}`, constant(""))).toEqual(expected);
  });
});

describe("the source", () => {
  const whole = (prefix) =>
    `${PETS}${database("username = local.login")}locals {\n login = "${prefix}_\${random_pet.user.id}"\n}\n`;
  const PROVEN = "spurious/high/risky";

  test("may be JSON", async () => {
    const resource = {
      random_pet: { user: {}, other: { length: 3 } },
      aws_db_instance: { orders: { "//": "note", username: "${local.login}" } },
    };
    const text = JSON.stringify({ locals: { login: 'svc_${lower("${random_pet.user.id}")}' }, resource }, null, 1);
    const change = changeAt(await throughLocal(undefined, undefined, { "main.tf.json": text }), DB);
    expect([said(change), text.split("\n")[change.location.line - 1]]).toEqual([
      PROVEN,
      expect.stringContaining('"username"'),
    ]);
  });

  test("may have a BOM and CRLF", async () => {
    expect(
      await saidOf(throughLocal(undefined, undefined, { "main.tf": `\uFEFF${whole("svc").replaceAll("\n", "\r\n")}` })),
    ).toBe(PROVEN);
  });

  test("is read from .tofu files in place of .tf files, if OpenTofu made the plan", async () => {
    const files = { "main.tf": whole("app"), "main.tofu": whole("svc") };
    expect(await saidOf(throughLocal(undefined, undefined, files, { timestamp: "2026-01-01T00:00:00Z" }))).toBe(PROVEN);
    expect(await saidOf(throughLocal(undefined, undefined, files))).toBe("real/high");
  });

  test("takes its override files last", async () => {
    const override = 'locals {\n login = "svc_${random_pet.user.id}"\n}\n';
    expect(
      await saidOf(throughLocal(undefined, undefined, { "main.tf": whole("app"), "a_override.tf": override })),
    ).toBe(PROVEN);
  });

  test("is found in the working directory, and below it by the plan's own path", async () => {
    const files = { "live/prod/main.tf": whole("svc"), "live/dev/main.tf": whole("app") };
    expect(await saidOf(throughLocal(undefined, undefined, files, {}, { workingDirectory: "live/prod" }))).toBe(PROVEN);
    expect(
      await saidOf(
        throughLocal(undefined, undefined, files, { at: "out/prod/plan.json" }, { workingDirectory: "live" }),
      ),
    ).toBe(PROVEN);
  });

  test("is found in Terragrunt's cache, and named by its original", async () => {
    const cache = "live/prod/.terragrunt-cache/aaa/bbb/modules/db";
    const files = {
      "live/prod/terragrunt.hcl": 'terraform { source = "../..//modules/db" }',
      [`${cache}/terragrunt.hcl`]: "",
      [`${cache}/main.tf`]: whole("svc"),
      "modules/db/main.tf": whole("svc"),
    };
    const change = changeAt(await throughLocal(undefined, undefined, files, { at: "json/live/prod/tfplan.json" }), DB);
    expect([said(change), change.location]).toEqual([
      PROVEN,
      { file: "modules/db/main.tf", line: 4, inRepository: true },
    ]);
  });

  test("is read from the snapshot in a binary plan", async () => {
    const name = "classic-pet-local-module";
    const root = folderWith({ "plan.json": readFileSync(recorded(name)) });
    const { snapshot } = readArchive(readFileSync(recorded(name, "tfplan")));
    expect(
      verdicts(await examineFile(join(root, "plan.json"), root, { snapshot }))["module.via_local.aws_db_instance.this"],
    ).toBe(PROVEN);
  });

  test.each([
    ["has another reference", whole("svc").replace("username = local.login", "username = local.other")],
    ["has another argument", whole("svc").replace("username =", "port = 1\nusername =")],
    ["lacks a resource", whole("svc").replace('resource "random_pet" "other" { length = 3 }', "")],
  ])("that %s is left out, and the report says so", async (_, text) => {
    const report = await throughLocal(undefined, undefined, { "main.tf": text });
    expect([verdicts(report)[DB], report.notes]).toEqual([
      "spurious/low/risky",
      [expect.stringContaining("not the ones that were planned")],
    ]);
  });

  test.each([
    ["does not parse", "resource {{{ \u0000"],
    ["nests too deeply", `locals {\n a = ${"[".repeat(20_000)}${"]".repeat(20_000)}\n}\n`],
  ])("that %s is left out, and the report says why", async (_, text) => {
    const report = await throughLocal(undefined, undefined, { "main.tf": text });
    expect([verdicts(report)[DB], report.notes]).toEqual([
      "spurious/low/risky",
      [expect.stringMatching(/could not be parsed|not the ones that were planned/)],
    ]);
  });

  test.each(["big = 1e30", "odd = a ?? b"])("survives %s beside what is replayed", async (other) => {
    expect(await saidOf(throughLocal(`${other}\nlogin = "svc_\${random_pet.user.id}"`))).toBe(PROVEN);
  });

  test("is not read for a plan of plain real edits", async () => {
    const root = folderWith({
      "main.tf": "not a configuration",
      "plan.json": planText([update("a_b.c", { x: 1 }, { x: 2 })]),
    });
    expect((await examineFile(join(root, "plan.json"), root)).notes).toEqual([]);
  });
});
