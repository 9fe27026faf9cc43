import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { diskFiles } from "../../src/configuration/load/disk.ts";
import { openTree } from "../../src/configuration/load/walk.ts";
import { unitLayout } from "../../src/configuration/terragrunt/layout.ts";
import { toPlain } from "../../src/hcl/values/plain.ts";
import { identityOf, provenanceOf } from "../../src/hcl/values/value.ts";
import { checkoutWith, textsOf } from "./sides.ts";
import { UNITS } from "./units.ts";

const FOLDER = "live/prod/db";
const UNIT = `${FOLDER}/terragrunt.hcl`;
const CACHE = `${FOLDER}/.terragrunt-cache/a/b`;
const INCLUDE = 'include "root" { path = find_in_parent_folders("root.hcl") }\n';
const [OLD, NEW] = ["locals { size = 1 }\n", "locals { size = 2 }\n"];
const UNREADABLE = [{ cause: "unreadable" }];
const from = (source) => `terraform {\n  source = ${source}\n}\n`;
const LOCAL = from('"../../../modules//db"');
const REMOTE = from('"git::https://example.invalid/db.git//db?ref=v2"');
const generate = (contents, mode = "overwrite") =>
  `generate "g" {\n  path = "more.tf"\n  if_exists = "${mode}"\n  disable_signature = true\n  contents = ${contents}\n}\n`;

function sides(files, edits = {}, unit = FOLDER) {
  const { root, base } = checkoutWith(files, edits);
  const folder = Object.keys(files).some((path) => path.startsWith(CACHE)) ? `${CACHE}/db` : unit;
  const head = openTree(unitLayout(diskFiles, { unit: join(root, unit), folder: join(root, folder) }, root), false);
  return { root, head, base: openTree(head.layout.in(base), false, head) };
}

function readsOf(node) {
  const own = node?.read ? [node.read.span?.file.path ?? node.read.name ?? node.read.address] : [];
  return [...new Set([...own, ...(node?.parts ?? []).flatMap(readsOf)])];
}

describe("a unit's inputs", () => {
  test.each(Object.entries(UNITS))("are Terragrunt's for %s", (_, [files, inputs]) => {
    const { root, head } = sides(files);
    expect(JSON.parse(JSON.stringify(toPlain(head.unit.inputs)).replaceAll(root, "ROOT"))).toEqual(inputs);
  });

  test("say where each comes from", () => {
    const { head } = sides({
      "live/root.hcl": 'locals { a = get_env("STAGE", "secret") }\ninputs = { a = local.a }',
      [UNIT]: `${INCLUDE}dependency "vpc" { config_path = "../vpc" }\ninputs = { b = dependency.vpc.outputs.id }`,
    });
    expect(["a", "b"].map((name) => readsOf(provenanceOf(head.unit.input(name))).sort())).toEqual([
      ['get_env("STAGE")', "live/root.hcl"],
      ["dependency.vpc", UNIT],
    ]);
  });

  const withInput = (value, path = "../vpc") =>
    `dependency "vpc" { config_path = "${path}" }\ninputs = { a = ${value} }`;
  test.each([
    ['get_env("A")', {}, true],
    ['run_cmd("false")', {}, true],
    ['get_env("A")', { [UNIT]: withInput('get_env("B")') }, false],
    ["dependency.vpc.outputs.id", { [UNIT]: withInput("dependency.vpc.outputs.id", "../../prod/vpc") }, true],
    ["dependency.vpc.outputs.id", { [UNIT]: withInput("dependency.vpc.outputs.id", "../other") }, false],
    ['sops_decrypt_file("s.yaml")', {}, true],
    ['sops_decrypt_file("s.yaml")', { [`${FOLDER}/s.yaml`]: "old" }, false],
    ['read_tfvars_file("${get_env("A")}.tfvars")', {}, false],
  ])("%s is unknown, and with %j its being the same at the base is %s", (value, edits, isSame) => {
    const { head, base } = sides({ [UNIT]: withInput(value), [`${FOLDER}/s.yaml`]: "new" }, edits);
    expect(head.unit.input("a").kind).toBe("unknown");
    expect(identityOf(head.unit.input("a")) === identityOf(base.unit.input("a"))).toBe(isSame);
  });

  test.each([
    ["an include that is missing", `${INCLUDE}inputs = { a = 1 }`],
    ["an include whose path is unknown", 'include "x" { path = get_env("X") }\ninputs = { a = 1 }'],
    [
      "a var-file whose path is unknown",
      'terraform {\n extra_arguments "x" {\n commands = ["plan"]\n required_var_files = [get_env("X")]\n }\n}\ninputs = { a = 1 }',
    ],
    ["locals in a circle", "locals {\n a = local.b\n b = local.a\n}\ninputs = local.a"],
    ["a file that reads itself", 'inputs = read_terragrunt_config("terragrunt.hcl").inputs'],
    ["an include whose path needs itself", 'include "x" { path = path_relative_to_include() }\ninputs = { a = 1 }'],
    ["a file outside the repository", 'inputs = read_terragrunt_config("../../../../x.hcl", { inputs = {} }).inputs'],
    ["a file that cannot be parsed", "inputs {{{"],
  ])("are unknown with %s", (_, text) => {
    const { unit } = sides({ [UNIT]: text }).head;
    expect([unit.inputs.kind, unit.input("a").kind]).toEqual(["unknown", "unknown"]);
  });

  test("are known one by one where the unit sets them over unknown ones", () => {
    const { unit } = sides({
      "live/root.hcl": 'inputs = jsondecode(get_env("X"))',
      [UNIT]: `${INCLUDE}inputs = { a = 1 }`,
    }).head;
    expect([unit.inputs.kind, toPlain(unit.input("a")), unit.input("b").kind]).toEqual(["unknown", 1, "unknown"]);
  });

  test("give way to the extra arguments of plan", () => {
    const { root, head } = sides({
      "live/there.tfvars": "",
      [UNIT]: `inputs = { a = "input", b = "input" }
terraform {
  extra_arguments "vars" {
    commands = get_terraform_commands_that_need_vars()
    optional_var_files = ["../../there.tfvars", "../../gone.tfvars"]
    required_var_files = ["\${get_repo_root()}/required.tfvars"]
    arguments = ["-var-file=flag.tfvars", "-var", "a=x=y"]
    env_vars = { TF_VAR_b = "env" }
  }
  extra_arguments "other" {
    commands = ["apply"]
    required_var_files = ["apply.tfvars"]
  }
}`,
    });
    expect(head.unit.varFiles.map((path) => relative(root, path))).toEqual([
      `${FOLDER}/flag.tfvars`,
      "required.tfvars",
      "live/there.tfvars",
    ]);
    expect(toPlain(head.unit.inputs)).toEqual({ a: "x=y", b: "env" });
  });
});

describe.each([
  ["no cache", {}],
  ["a cache", { [`${CACHE}/db/main.tf`]: NEW, [`${CACHE}/db/more.tf`]: "# new" }],
])("with %s, the base", (_, cache) => {
  const FILES = { ...cache, "modules/db/main.tf": NEW, "live/root.hcl": generate('"# new"'), [UNIT]: INCLUDE + LOCAL };
  const texts = (edits, files = {}) => Object.values(textsOf(sides({ ...FILES, ...files }, edits).base.root));

  test("has the local module as it was, named by its original", () => {
    const { head, base } = sides(FILES, { "modules/db/main.tf": OLD });
    expect([head, base].map(({ root }) => textsOf(root)["modules/db/main.tf"])).toEqual([NEW, OLD]);
  });

  test.each([
    ["a generated file", { "live/root.hcl": generate('"# old"') }, [NEW, "# old"]],
    ["no generated file", { "live/root.hcl": "" }, [NEW]],
    [
      "a file that is not overwritten",
      { "live/root.hcl": generate('"# old"', "skip"), "modules/db/more.tf": "# kept" },
      [NEW, "# kept"],
    ],
    ["a file of the unit over the module's", { [`${FOLDER}/main.tf`]: OLD }, [OLD, "# new"]],
    [
      "another source",
      { [UNIT]: INCLUDE + from('"../../../modules//old"'), "modules/old/main.tf": OLD },
      [OLD, "# new"],
    ],
    ["no unit", { [UNIT]: undefined }, []],
  ])("may have %s", (_, edits, expected) => {
    expect(texts(edits)).toEqual(expected);
  });

  test("has the modules beside the source", () => {
    const { base } = sides(FILES, { "modules/vpc/main.tf": OLD });
    expect(textsOf(base.call(base.root, "vpc", "../vpc"))).toEqual({ "modules/vpc/main.tf": OLD });
  });

  test("follows the default of the environment", () => {
    const unit = INCLUDE + from('"../../../modules//${get_env("MODULE", "db")}"');
    expect(texts({ "modules/db/main.tf": OLD }, { [UNIT]: unit })).toEqual([OLD, "# new"]);
  });

  test.each([
    ["a remote source", INCLUDE + REMOTE],
    ["an unknown source", INCLUDE + from('get_env("SOURCE")')],
    ["an unknown include", `include "x" { path = get_env("X") }\n${LOCAL}`],
  ])("cannot be read with %s", (_, text) => {
    expect(sides(FILES, { [UNIT]: text }).base.root.failures).toEqual(UNREADABLE);
  });
});

describe("the cache", () => {
  const EITHER = from(
    'get_env("STAGE") == "prod" ? "git::https://example.invalid/m.git//db?ref=${get_env("REF")}" : "../../../modules//db"',
  );
  const FILES = { "modules/db/main.tf": NEW, [`${CACHE}/db/main.tf`]: NEW, [UNIT]: EITHER };
  const EDIT = { "modules/db/main.tf": OLD };

  test("shows which source a condition chose", () => {
    expect(textsOf(sides(FILES, EDIT).base.root)).toEqual(EDIT);
    const { root } = sides({ ...FILES, [`${CACHE}/.git/HEAD`]: "" }, EDIT).base;
    expect([root.isDownloaded, textsOf(root)]).toEqual([true, { [`${CACHE}/db/main.tf`]: NEW }]);
  });

  test("may show neither, and without it nothing does", () => {
    expect(sides({ ...FILES, [`${CACHE}/db/main.tf`]: "" }, EDIT).base.root.failures).toEqual(UNREADABLE);
    expect(sides({ "modules/db/main.tf": NEW, [UNIT]: EITHER }).head.root.module).toBeUndefined();
  });

  test("gives a remote module to both sides, with their own generated files", () => {
    const files = { ...FILES, [`${CACHE}/db/more.tf`]: "# new", [UNIT]: REMOTE + generate('"# new"') };
    const { base } = sides(files, { [UNIT]: REMOTE.replace("v2", "v1") + generate('"# old"') });
    expect([base.root.isDownloaded, Object.values(textsOf(base.root))]).toEqual([true, [NEW, "# old"]]);
    expect(toPlain(base.unit.source)).toContain("v1");
  });

  test("gives a generated file of unknown text to the base only if its block is the same", () => {
    const files = { ...FILES, [`${CACHE}/db/more.tf`]: "# 1", [UNIT]: LOCAL + generate('"# ${get_aws_account_id()}"') };
    expect(Object.values(textsOf(sides(files).base.root))).toEqual([NEW, "# 1"]);
    expect(sides(files, { [UNIT]: LOCAL + generate('"## ${get_aws_account_id()}"') }).base.root.failures).toEqual([
      { cause: "unreadable", file: `${CACHE}/db/more.tf` },
    ]);
  });
});

test("a backend is generated even if a setting is unknown", () => {
  const state =
    'remote_state {\n backend = "s3"\n generate = { path = "backend.tf", if_exists = "overwrite" }\n config = { bucket = get_aws_account_id(), key = "k" }\n}\n';
  const { root } = sides({ "modules/db/main.tf": NEW, [UNIT]: LOCAL + state }).head;
  expect(root.failures).toEqual([]);
  expect(root.module.files.get("backend.tf").file).toMatchObject({
    inRepository: false,
    text: expect.stringContaining('key = "k"'),
  });
});

test("a unit of a stack is made from the stack's file and its template, not from the generated copy", () => {
  const stack = (name) => `unit "db" {\n source = "../units/db"\n path = "db"\n values = { name = "${name}" }\n}\n`;
  const template = (end) => `${from('"${get_repo_root()}/modules//db"')}inputs = { name = "\${values.name}-${end}" }`;
  const { head, base } = sides(
    {
      "modules/db/main.tf": NEW,
      "live/terragrunt.stack.hcl": stack("sales"),
      "units/db/terragrunt.hcl": template("new"),
      "live/.terragrunt-stack/db/terragrunt.hcl": template("new"),
      "live/.terragrunt-stack/db/terragrunt.values.hcl": 'name = "sales"',
    },
    { "live/terragrunt.stack.hcl": stack("orders"), "units/db/terragrunt.hcl": template("old") },
    "live/.terragrunt-stack/db",
  );
  expect([head, base].map(({ unit }) => toPlain(unit.input("name")))).toEqual(["sales-new", "orders-old"]);
  expect(textsOf(base.root)).toEqual({ "modules/db/main.tf": NEW });
});
