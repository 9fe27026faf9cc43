import { expect, test } from "vitest";
import { freshBundles } from "../support/process.ts";
import { expectCure, paste, rootAfter, store } from "./cure.ts";
import { startMoto } from "./moto.ts";
import { rootWith } from "./root.ts";

const dist = freshBundles();
const JSON_TEXT = String.raw`"{\"a\":1,\"b\":2}"`;
const RESPELT = String.raw`"{ \"b\": 2, \"a\": 1 }"`;
const triggered = (value) => store("db", `triggers_replace = ${value}`);

test.each(["terraform", "tofu"])("%s: the snippets give the very values that the state has", async (tool) => {
  const pairs = [
    [JSON_TEXT, RESPELT],
    ['"9007199254740993"', "9007199254740993"],
    ["12345678901234567890.5", '"12345678901234567890.5"'],
    ['"$${a} %%{b} $$${c}\\nEOT\\n  \\"é🚀\\\\\\n"', '"$${a} %%{b} $$${c}\\r\\nEOT\\r\\n  \\"é🚀\\\\\\r\\n"'],
    ['"one\\ntwo"', '"one\\r\\ntwo"'],
    ['"one \\r\\n\\u202etwo\\r\\n"', '"one \\n\\u202etwo\\n"'],
    ['jsonencode({ "a b" = "<$${x}>", for = [1.5, null] })', '"{\\"for\\": [1.5, null], \\"a b\\": \\"<$${x}>\\"}"'],
    [`{ "k.1" = [${JSON_TEXT}], on = true }`, `{ "k.1" = [${RESPELT}], on = true }`],
  ];
  const main = (side) => pairs.map((pair, index) => store(`db${index}`, `triggers_replace = ${pair[side]}`)).join("");
  const root = await rootAfter(dist, { "main.tf": main(0) }, { "main.tf": main(1) }, { tool });
  await expectCure(root, "edit-config", pairs.length, paste);
});

test("an edit of a local fixes a resource in a module, and what follows it", async () => {
  const main = (value) =>
    `locals {\n  settings = ${value}\n}\nmodule "app" {\n  source = "./app"\n  config = local.settings\n}\n`;
  const app = `variable "config" {}\n${triggered("var.config")}${store("next", "triggers_replace = terraform_data.db.id")}`;
  const root = await rootAfter(dist, { "main.tf": main(JSON_TEXT), "app/main.tf": app }, { "main.tf": main(RESPELT) });
  const remedies = await expectCure(root, "edit-config", 2, paste);
  expect(remedies).toMatchObject([{ location: { file: "main.tf", line: 2 } }]);
});

test.each(['for_each = toset(["a", "b c"])', "count = 2"])("with %s, each instance keeps its value", async (repeat) => {
  const key = repeat.startsWith("count") ? "count.index" : "each.key";
  const main = (space) => store("db", `${repeat}\n  triggers_replace = "{\\"n\\":${space}\\"\${${key}}\\"}"`);
  const root = await rootAfter(dist, { "main.tf": main("") }, { "main.tf": main(" ") });
  await expectCure(root, "edit-config", 2, paste);
});

test("an imported random_integer is kept by writing its empty seed", async () => {
  const root = await rootWith(dist, { "main.tf": 'resource "random_integer" "asn" {\n  min = 1\n  max = 99\n}\n' });
  await root.run("import", "random_integer.asn", "42,1,99");
  // The import also leaves an empty map of keepers, which forces nothing.
  await expectCure(root, "edit-config", 1, paste, { "random_integer.asn": "update" });
});

test("without its depends_on, a module's data source is read during the plan", async () => {
  const main = (release) =>
    `${store("setup", `input = ${release}`)}module "app" {\n  source = "./app"\n  depends_on = [terraform_data.setup]\n}\n`;
  const files = {
    "main.tf": main(1),
    "network.tfstate": JSON.stringify({ version: 4, outputs: { zone: { value: "a", type: "string" } } }),
    "app/main.tf": `data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "network.tfstate" }
}
resource "aws_s3_bucket" "data" {
  bucket = "data-\${data.terraform_remote_state.network.outputs.zone}"
}
`,
    "provider.tf": `provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  s3_use_path_style           = true
}
`,
  };
  const options = { providers: { aws: "6.46.0" }, env: { AWS_ENDPOINT_URL: await startMoto() } };
  const root = await rootAfter(dist, files, { "main.tf": main(2) }, options);
  await expectCure(root, "edit-config", 1, paste, { "terraform_data.setup": "update" });
});
