import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalDecimal, Decimal } from "../../src/plan/decimal.ts";
import { parseJsonDocument } from "../../src/plan/json.ts";

test("long numbers stay exact wherever they stand, and strings that look like them stay strings", () => {
  const digits = fc.stringMatching(/^-?[1-9]\d{16,30}(\.\d{0,5}[1-9])?$/);
  const noise = fc
    .array(fc.oneof(digits, fc.constantFrom('"', "\\", ":", ",", "[", " ", "a")), { maxLength: 6 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(fc.tuple(noise, digits), { maxLength: 5 }), (pairs) => {
      const parsed = parseJsonDocument(
        `[${pairs.map(([text, number]) => `${JSON.stringify(text)}, ${number}`).join()}]`,
      );
      const texts = parsed.map((one) =>
        typeof one === "number" ? canonicalDecimal(String(one)) : one instanceof Decimal ? one.text : [one],
      );
      expect(texts).toEqual(pairs.flatMap(([text, number]) => [[text], number]));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
