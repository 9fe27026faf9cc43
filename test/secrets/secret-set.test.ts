import fc from "fast-check";
import { expect, test } from "vitest";
import { setOf } from "./secret-set-support.ts";

test("a secret is found among others that start alike, and a near miss is not", () => {
  const secret = fc
    .tuple(fc.integer({ min: 7, max: 2500 }), fc.constantFrom("!", "?"))
    .map(([length, end]) => "é".repeat(length) + end);
  fc.assert(
    fc.property(fc.array(secret, { maxLength: 6 }), secret, (secrets, other) => {
      const set = setOf(secrets);
      for (const one of [...secrets, other]) {
        expect(set.isIn(`(${one})`)).toBe(secrets.some((known) => one.includes(known)));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
