/** Repositories with a unit in `live/prod/db`, and the inputs that Terragrunt 1.0 gives it. `ROOT` is the repository. */

const UNIT = "live/prod/db/terragrunt.hcl";
const include = (name, more = "") =>
  `include "${name}" {\n  path = find_in_parent_folders("${name}.hcl")\n  ${more}\n}\n`;

const PATHS = `{
  own = get_terragrunt_dir(), original = get_original_terragrunt_dir(), parent = get_parent_terragrunt_dir()
  to = path_relative_to_include(), from = path_relative_from_include(), root = get_repo_root()
  down = get_path_from_repo_root(), up = get_path_to_repo_root(), near = file("near.txt")
}`;
const NEAR = { "live/near.txt": "live", "live/prod/near.txt": "prod", "live/prod/db/near.txt": "db" };
const OF_UNIT = {
  own: "ROOT/live/prod/db",
  original: "ROOT/live/prod/db",
  root: "ROOT",
  down: "live/prod/db",
  up: "../../..",
};
const INCLUDED = { ...OF_UNIT, parent: "ROOT/live", to: "prod/db", from: "../.." };

const UNDER = `inputs = { a = "under", list = [1], map = { x = 1, y = { p = 1 } }, empty = "x", off = true, gone = "x", kind = "x" }`;
const OVER = `inputs = { b = "over", list = [2], map = { y = { q = 2 } }, empty = "", off = false, gone = null, kind = "y" }`;
const BOTH = { a: "under", b: "over", empty: "", off: false, gone: null, kind: "y" };

export const UNITS = {
  "paths in the unit": [
    { ...NEAR, "live/root.hcl": "", [UNIT]: `${include("root")}inputs = ${PATHS}` },
    { ...INCLUDED, near: "db" },
  ],
  "paths in an included file": [
    { ...NEAR, "live/root.hcl": `inputs = ${PATHS}`, [UNIT]: include("root") },
    { ...INCLUDED, near: "live" },
  ],
  "paths in a file that is read": [
    {
      ...NEAR,
      "live/prod/env.hcl": `locals {\n all = ${PATHS}\n}`,
      [UNIT]: `inputs = read_terragrunt_config("../env.hcl").locals.all`,
    },
    {
      ...OF_UNIT,
      own: "ROOT/live/prod",
      parent: "ROOT/live/prod",
      to: ".",
      from: ".",
      down: "live/prod",
      up: "../..",
      near: "prod",
    },
  ],
  "a shallow merge": [
    { "live/root.hcl": UNDER, [UNIT]: include("root") + OVER },
    { ...BOTH, list: [2], map: { y: { q: 2 } } },
  ],
  "a deep merge": [
    { "live/root.hcl": UNDER, [UNIT]: include("root", 'merge_strategy = "deep"') + OVER },
    { ...BOTH, list: [1, 2], map: { x: 1, y: { p: 1, q: 2 } } },
  ],
  "several includes": [
    {
      "live/root.hcl": `inputs = { a = "root", b = "root", c = "root" }`,
      "live/_common/db.hcl": `inputs = { b = "common", c = "common" }`,
      [UNIT]: `${include("root")}include "common" {
  path = "\${dirname(find_in_parent_folders("root.hcl"))}/_common/db.hcl"
}
inputs = { c = path_relative_to_include("common") }`,
    },
    { a: "root", b: "common", c: "../prod/db" },
  ],
  "an exposed include that is not merged": [
    {
      "live/root.hcl": `locals {\n  b = "\${local.a}-b"\n  a = "a"\n}\ninputs = { hidden = 1 }`,
      [UNIT]: `${include("root", 'expose = true\nmerge_strategy = "no_merge"')}locals { b = include.root.locals.b }
inputs = { b = local.b, shown = include.root.inputs.hidden }`,
    },
    { b: "a-b", shown: 1 },
  ],
  "an include without a label": [
    {
      "live/terragrunt.hcl": `locals { a = "a" }`,
      [UNIT]: `include {\n  path = find_in_parent_folders()\n  expose = true\n}\ninputs = { a = include.locals.a }`,
    },
    { a: "a" },
  ],
  "files that may be missing": [
    {
      [UNIT]: `inputs = {
  a = find_in_parent_folders("no-such.hcl", "fallback")
  b = read_terragrunt_config("no-such.hcl", { locals = { b = 1 } }).locals.b
  c = try(read_terragrunt_config(find_in_parent_folders("no-such.hcl")), "caught")
}`,
    },
    { a: "fallback", b: 1, c: "caught" },
  ],
  "var-files that an included file reads": [
    {
      "live/root.hcl": `inputs = merge([for name in ["../a.tfvars", "../b.tfvars.json"] : jsondecode(read_tfvars_file(name))]...)`,
      "live/prod/a.tfvars": `\uFEFFa = ["x"]\r\nb = 1\r\n`,
      "live/prod/b.tfvars.json": `{ "b": 2 }`,
      [UNIT]: include("root"),
    },
    { a: ["x"], b: 2 },
  ],
  "features and values": [
    {
      "live/prod/db/terragrunt.values.hcl": `name = "orders"`,
      [UNIT]: `feature "big" { default = true }\ninputs = { big = feature.big.value, name = values.name }`,
    },
    { big: true, name: "orders" },
  ],
  "a dependency whose outputs are skipped": [
    {
      "live/prod/vpc/terragrunt.hcl": "",
      "live/root.hcl": `inputs = { id = dependency.vpc.outputs.id }`,
      [UNIT]: `${include("root")}dependency "vpc" {\n  config_path = "../vpc"\n  skip_outputs = true\n  mock_outputs = { id = "mock" }\n}`,
    },
    { id: "mock" },
  ],
  "lists of commands": [
    {
      [UNIT]: `inputs = { vars = get_terraform_commands_that_need_vars(), locking = get_terraform_commands_that_need_locking(), input = get_terraform_commands_that_need_input(), parallelism = get_terraform_commands_that_need_parallelism() }`,
    },
    {
      vars: ["apply", "console", "destroy", "import", "plan", "push", "refresh"],
      locking: ["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"],
      input: ["apply", "import", "init", "plan", "refresh"],
      parallelism: ["apply", "plan", "destroy"],
    },
  ],
};
