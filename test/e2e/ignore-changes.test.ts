import { expect, test } from "vitest";
import { freshBundles } from "../support/process.ts";
import { expectCure, paste, rootAfter, store } from "./cure.ts";
import { rootWith } from "./root.ts";

const dist = freshBundles();
const FOLLOWER = store("next", "triggers_replace = terraform_data.db.id");

test.each(["terraform", "tofu"])("%s: a new lifecycle block keeps the object and its follower", async (tool) => {
  const main = (value) => store("db", `triggers_replace = ${value}`) + FOLLOWER;
  const root = await rootAfter(dist, { "main.tf": main('"5432"') }, { "main.tf": main("5432") }, { tool });
  expect(await expectCure(root, "ignore-changes", 2, paste)).toHaveLength(1);
});

test("the snippet goes on ignoring what was ignored before", async () => {
  const lifecycle = 'lifecycle {\n    ignore_changes = [input["a b"]]\n  }';
  const main = (value, input) =>
    store("db", `triggers_replace = ${value}\n  input = { "a b" = ${input} }\n  ${lifecycle}`);
  const root = await rootAfter(dist, { "main.tf": main('"5432"', 1) }, { "main.tf": main("5432", 2) });
  await expectCure(root, "ignore-changes", 1, (_, { snippet }) =>
    root.write("main.tf", root.read("main.tf").replace(lifecycle, snippet)),
  );
});

test("imported random values are kept", async () => {
  const main = `resource "random_integer" "asn" {\n  min = 1\n  max = 99\n}
resource "random_string" "suffix" {\n  length = 6\n  special = false\n  upper = false\n}\n`;
  const root = await rootWith(dist, { "main.tf": main });
  await root.run("import", "random_integer.asn", "42,1,99");
  await root.run("import", "random_string.suffix", "abc123");
  // The import also leaves an empty map of keepers, which forces nothing.
  await expectCure(root, "ignore-changes", 2, paste, { "random_integer.asn": "update" });
});

test("it is not offered for a null separator, which is replaced all the same", async () => {
  const pet = (more) => `resource "random_pet" "name" {\n  separator = ""\n${more}}\n`;
  const root = await rootAfter(dist, { "main.tf": pet("") }, {});
  root.write("terraform.tfstate", root.read("terraform.tfstate").replace(/"separator": ?""/, '"separator": null'));
  const { remedies } = await root.plan();
  expect([...remedies("ignore-changes"), ...remedies("edit-config")]).toEqual([]);
  root.write("main.tf", pet("lifecycle {\n  ignore_changes = [separator]\n}\n"));
  expect((await root.plan()).actions).toEqual({ "random_pet.name": "delete,create" });
});
