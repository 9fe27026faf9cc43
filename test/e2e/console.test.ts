import { expect, test } from "vitest";
import { FUNCTION_NAMES } from "../../src/hcl/functions/functions.ts";
import { EXPRESSIONS } from "../support/expressions.ts";
import { consoleAnswers, ownAnswer } from "./console/answers.ts";
import { ARGUMENTS, OPENTOFU_ONLY } from "./console/functions.ts";
import { hcl, oneOf, seed } from "./console/random.ts";
import { SYNTAX } from "./console/syntax.ts";
import { inLab } from "./lab.ts";

const MAX_GAP_SHARE = 0.05;

const written = oneOf(...EXPRESSIONS.map(([text]) => text));
const calls = (names) => names.map((name) => [name, hcl`${name}(${ARGUMENTS[name]})`]);

test("every function has a generator", () => {
  expect(FUNCTION_NAMES.filter((name) => !Object.hasOwn(ARGUMENTS, name))).toEqual([]);
});

test.each([
  ["Terraform's syntax", inLab("tf115", "bin", "terraform"), Object.entries({ ...SYNTAX, written }), 400],
  [
    "Terraform's functions",
    inLab("tf115", "bin", "terraform"),
    calls(FUNCTION_NAMES.filter((name) => !OPENTOFU_ONLY.includes(name))),
    150,
  ],
  ["OpenTofu's own functions", inLab("tofu", "bin", "tofu"), calls(OPENTOFU_ONLY), 150],
])("%s: the answer is that of the console or a gap, and never another", async (title, program, generators, count) => {
  const cases = generators.flatMap(([name, generator]) => {
    seed(name);
    return [...new Set(Array.from({ length: count }, generator))].map((text) => ({ name, text, own: ownAnswer(text) }));
  });
  const answers = await consoleAnswers(
    program,
    cases.map(({ text }) => text),
  );
  const all = cases.map((one, index) => ({ ...one, real: answers[index] }));
  const gaps = all.filter(({ own }) => typeof own !== "string");
  const equal = all.filter(({ own, real }) => own === real);
  const errors = equal.filter(({ real }) => real === "error");
  console.log(
    `${title}: ${all.length} expressions, ${equal.length} equal (${errors.length} errors), ${gaps.length} gaps`,
  );

  expect(all.filter(({ own, real }) => typeof own === "string" && own !== real).slice(0, 20)).toEqual([]);
  expect(gaps.length / all.length).toBeLessThan(MAX_GAP_SHARE);
  const withValue = new Set(equal.filter(({ real }) => real !== "error").map(({ name }) => name));
  expect(generators.map(([name]) => name).filter((name) => !withValue.has(name))).toEqual([]);
});
