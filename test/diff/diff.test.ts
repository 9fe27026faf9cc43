import fc from "fast-check";
import { expect, test } from "vitest";
import { diff } from "../../src/diff/diff.ts";
import { parseJsonDocument } from "../../src/plan/json.ts";
import { formatPath } from "../../src/plan/path.ts";
import { keyOf, UNKNOWN } from "../../src/plan/value.ts";

const guide = {
  keys: () => [(element) => element?.name],
  open({ before, after }) {
    const sides = { before: parseJsonDocument(before), after: parseJsonDocument(after) };
    return sides.before && sides.after && { format: "json", ...sides };
  },
};
const found = (before, after) =>
  diff({ x: before }, { x: after }, guide).map(({ kind, path }) => `${kind} ${formatPath(path)}`);

test.each([
  ["a reorder is one difference", ["a", "b", "c"], ["c", "a", "b"], ["order x"]],
  ["an insertion shifts nothing", ["a", "b"], ["z", "a", "b"], ["added x[0]"]],
  ["duplicates count", ["a", "a", "b"], ["b", "a"], ["order x", "removed x[1]"]],
  ["an edit in place is one difference", ["a", "b"], ["a", "c"], ["value x[1]"]],
  [
    "blocks pair by key",
    [
      { name: "a", n: 1 },
      { name: "b", n: 2 },
    ],
    [{ name: "b", n: 3 }],
    ["value x[0].n", "removed x[0]"],
  ],
  ["a map key is added", { a: "1" }, { a: "1", b: null }, ["added x.b"]],
  ["an absent attribute of a block is null", [{ a: 1 }], [{ a: 1, b: null }], []],
  ["null against an empty list", null, [], ["value x"]],
  ["an unknown element takes the place of the one that went", ["a", "b"], ["b", UNKNOWN], ["unknown x[1]"]],
  ["a document that only looks different", '{"a":1,"b":2}', '{ "b": 2, "a": 1 }', ["format x"]],
  ["an edit in a document has its own path", '{"a":{"b":[1]}}', '{ "a": { "b": [2] } }', ["value x.a.b[0]"]],
])("%s", (_, before, after, expected) => {
  expect(found(before, after)).toEqual(expected);
});

test("two values differ exactly when a difference is found", () => {
  const scalar = fc.oneof(fc.constantFrom("", "a", "b"), fc.nat(2), fc.boolean());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("name", "k"), tie("value")),
    ),
  }));
  fc.assert(
    fc.property(
      value,
      value,
      (before, after) => (found(before, after).length === 0) === (keyOf(before) === keyOf(after)),
    ),
    { seed: 1, numRuns: 3000 },
  );
});
