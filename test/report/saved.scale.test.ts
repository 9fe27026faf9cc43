import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { exitCode, gate } from "../../src/gate/gate.ts";
import { edited } from "./saved-support.ts";

test("no one field, missing or with an unknown value, turns a block into a pass", () => {
  const parts = [(change) => change, (change) => change.differences[0], (_, plan) => plan, (_, __, report) => report];
  const exitAfter = (edit) => {
    try {
      return exitCode(gate(edited(edit), ["risky"]));
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      return 2;
    }
  };
  const values = fc.constantFrom(undefined, null, "later", "", 0, false, true, {}, [0]);
  const property = fc.property(fc.constantFrom(...parts), fc.nat(), values, (partOf, index, value) => {
    const exit = exitAfter((...all) => {
      const part = partOf(...all);
      const keys = Object.keys(part);
      part[keys[index % keys.length]] = value;
    });
    expect(exit).not.toBe(0);
  });
  fc.assert(property, { numRuns: 1500 });
});
