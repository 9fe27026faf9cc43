import fc from "fast-check";
import { test } from "vitest";
import { keyOf } from "../../src/plan/value.ts";
import { found } from "./diff-support.ts";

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
