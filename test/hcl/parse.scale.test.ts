import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ParseError } from "../../src/hcl/parse/scanner.ts";
import { ROOT } from "../support/process.ts";
import { parse, FILE } from "./parse-support.ts";

test("a cut or spliced file is read or refused, and never crashes the parser", () => {
  const folder = join(ROOT, "test/fixtures");
  const names = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".tf"))
    .filter((name) => statSync(join(folder, name)).isFile());
  const file = fc.constantFrom(FILE, ...names.sort().map((name) => readFileSync(join(folder, name), "utf8")));
  const junk = fc.array(fc.constantFrom(...'"{}[]()\\\n.,:?*~=', "${", "%{", "<<-A\n", "for ", "/*"), { maxLength: 4 });
  const outcomes = new Set();
  fc.assert(
    fc.property(file, fc.nat(), fc.nat(40), junk, (text, at, length, pieces) => {
      try {
        parse(text.slice(0, at % text.length) + pieces.join("") + text.slice((at % text.length) + length));
        outcomes.add("read");
      } catch (error) {
        expect(error).toBeInstanceOf(ParseError);
        outcomes.add("refused");
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(outcomes).toEqual(new Set(["read", "refused"]));
});
