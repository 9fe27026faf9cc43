import { expect, it } from "vitest";
import { documentedDefaults, statedDefault } from "../../scripts/catalog/docs.js";
import { fieldsOf, flatten } from "../../scripts/catalog/schema.js";

it.each([
  ["The tier. Defaults to `Hot`.", "string", "Hot"],
  ["The tier.\n  Default value is `HOT`.\n  Possible values are: `HOT`, `Default`.", "string", "HOT"],
  ["If not set, defaults to 30.", "number", 30],
  ["Defaults to `30`.", "string", "30"],
  ["The default is false.", "bool", false],
  ["Defaults to `0` for the basic tier.", "number", undefined],
  ["Defaults to `1`. With replicas, the default is `3`.", "number", undefined],
  ["Defaults to 30 days.", "number", undefined],
  ["Defaults to automatic.", "string", undefined],
  ["Defaults to `Hot`.", "bool", undefined],
  ["Defaults to `{name}-disk`.", "string", undefined],
])("reads %j as a %s default of %j", (description, kind, value) => {
  expect(statedDefault(description, kind)).toBe(value);
});

it("gives a default only to the argument of the block that states it", () => {
  const attributes = { size: { type: "number", optional: true } };
  const block = { nesting_mode: "list", block: { attributes } };
  const fields = flatten(fieldsOf({ attributes, block_types: { disk: block, cache: block, log: block } }));
  const page = [
    "## Arguments Reference",
    "* `size` - (Optional) The size.",
    "A `disk` block supports the following:",
    "* `size` - (Optional) Defaults to `2`.",
    "* `gone` - (Optional) Defaults to `3`.",
    "### Other blocks",
    "* `size` - (Optional) Defaults to `4`.",
    "A `log` block supports the following:",
    "* `size` - (Optional) Defaults to `5`.",
    "Inside `cache`",
    "* `size` - (Optional) Defaults to `6`.",
    "## Attributes Reference",
  ].join("\n\n");
  expect([...documentedDefaults(page, fields)]).toEqual([["disk.size", 2]]);
});
