import { expect, test } from "vitest";
import { evaluate } from "../../src/hcl/evaluate/evaluate.ts";
import { solid, Unevaluable } from "../../src/hcl/evaluate/live.ts";
import { parseExpression as read } from "../../src/hcl/parse/body.ts";
import { referencesOf } from "../../src/hcl/hcl.ts";
import { EXPRESSIONS } from "../support/expressions.ts";

const empty = {
  spend: () => undefined,
  resolve() {
    throw new Unevaluable();
  },
};
const valueOf = (text) => solid(evaluate(read(text), empty));

test.each(EXPRESSIONS)("%s", (text, value) => {
  expect(valueOf(text)).toEqual(value);
});

test.each([
  "timestamp()",
  'try(uuid(), "a fallback must not stand in for what is merely unknown here")',
  'replace("aaa", "/(a+)+b/", "")',
  'upper("straße")',
  '"${1 / 3}"',
])("%s is left unevaluated, not guessed at", (text) => {
  expect(() => valueOf(text)).toThrow(Unevaluable);
});

test("a member is evaluated without its neighbours", () => {
  expect(valueOf('merge({ a = timestamp() }, { b = "x" }).b')).toBe("x");
});

test("references are written as in a plan, without bound names and computed keys", () => {
  const text =
    '"${a.b["k"].c}${d.e[count.index].f}%{ for x in var.g }${x.y}${local.h}%{ endfor }${[for z in i.j[*].k : z]}"';
  expect(referencesOf(read(text))).toEqual(['a.b["k"].c', "d.e.f", "count.index", "var.g", "local.h", "i.j.k"]);
});
