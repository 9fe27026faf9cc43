import { expect, test } from "vitest";
import { parseYamlDocuments } from "../../src/plan/yaml.ts";

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
const nested = (inner) => `${"[".repeat(100)}${inner}${"]".repeat(100)}`;

test("aliases stand for their anchors", () => {
  expect(parseYamlDocuments(`a: ${nested("")}\nb: &b [1]\nc: *b`)).toMatchObject([{ b: [1], c: [1] }]);
});

test.each([
  ["multiply", `- &a0 []\n${lines(40, (n) => `- &a${n + 1} [*a${n}, *a${n}]`)}`],
  ["repeat a long value", `- &a ${"x".repeat(999)}\n${lines(999, () => "- *a")}`],
  ["repeat a long key", `- &a { ${"x".repeat(999)}: 1 }\n${lines(999, () => "- *a")}`],
  ["repeat a long tag", `- &a !${"x".repeat(999)} 1\n${lines(999, () => "- *a")}`],
  ["nest too deeply", `- &a0 1\n${lines(3, (n) => `- &a${n + 1} ${nested(`*a${n}`)}`)}`],
  ["hold themselves", "&a [*a]"],
])("a text whose aliases %s stays a string", (_, text) => {
  expect(parseYamlDocuments(text)).toBeUndefined();
});
