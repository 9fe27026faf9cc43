import { expect, test } from "vitest";
import { UNKNOWN } from "../../src/plan/value.ts";
import { found } from "./diff-support.ts";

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
