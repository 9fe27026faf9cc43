import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { format } from "../../src/messages/message.ts";
import { RULES } from "../../src/rules/rules.ts";
import { ROOT } from "../support/process.ts";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const tests = readdirSync(join(ROOT, "test/rules")).map((file) => read("test/rules", file));
const rows = read("docs/rules.md")
  .split("\n")
  .map((line) => line.split(/ *\| */));

test.each(RULES)("$id has its tables of cases, and its row in the docs", ({ id, summary, mattersWhen }) => {
  expect(tests.some((text) => text.includes(`testRule("${id}"`))).toBe(true);
  expect(rows).toContainEqual(["", `\`${id}\``, format(summary), format(mattersWhen), ""]);
});
