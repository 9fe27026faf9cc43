import { describe, expect, test } from "vitest";
import { reportOn, replace, update } from "./plan.ts";

/**
 * Judges one attribute. `at` is `type.attribute`, with block indexes. The change is a replacement forced by it, unless
 * `inPlace` is set. `beside` holds the resource's other values, `was` and `becomes` those of one side only.
 */
export function judgeAttribute({
  at,
  before,
  after,
  beside = {},
  was = {},
  becomes = {},
  inPlace = false,
  others = [],
  plan = {},
}) {
  const [type, ...steps] = at.split(".");
  const nest = (value) => steps.reduceRight((inner, step) => (step === "0" ? [inner] : { [step]: inner }), value);
  const sides = [
    { ...beside, ...was, ...nest(before) },
    { ...beside, ...becomes, ...nest(after) },
  ];
  const address = `${type}.this`;
  const change = inPlace ? update(address, ...sides) : replace(address, ...sides, [steps.join(".")]);
  return reportOn([change, ...others], plan).changes.find((one) => one.address === address);
}

const title = ({ at, before, after }) => `${at}: ${JSON.stringify(before)} → ${JSON.stringify(after)}`.slice(0, 200);

/** A rule's test is its tables. `proven` and `likely` are spurious by this rule; `doubted` and `real` are its real twins. */
export function testRule(id, { proven = [], likely = [], doubted = [], real = [] }) {
  const rows = (cases) => cases.map((one) => [title(one), one]);
  describe(id, () => {
    test("has cases on both sides", () => {
      expect(Math.min(proven.length + likely.length + doubted.length, doubted.length + real.length)).toBeGreaterThan(0);
    });
    for (const [name, cases, verdict, confidence] of [
      ["proven", proven, "spurious", "high"],
      ["likely", likely, "spurious", "low"],
      ["doubted", doubted, "real", "low"],
      ["real", real, "real", "high"],
    ]) {
      test.each(rows(cases))(`${name}: %s`, (_, one) => {
        const change = judgeAttribute(one);
        expect([change.verdict, change.confidence]).toEqual([verdict, confidence]);
        if (verdict === "spurious") expect(change.differences.map(({ rule }) => rule)).toContain(id);
      });
    }
  });
}
