import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutBulk } from "../../src/plan/json-defer.ts";
import { parseJson } from "../../src/plan/json.ts";

const noOp = (before, after = before) =>
  `{"actions":["no-op"],"before":${before},"after":${after},"after_unknown":{},"before_sensitive":{"a":true},"after_sensitive":{}}`;
const stored = (values) => `{"schema_version":0,"values":${values},"sensitive_values":{"a":[false]}}`;
const PADDING = " ".repeat(1_000_000);

function read(text) {
  try {
    const { root, toValue } = parseJson(text);
    return toValue(root);
  } catch (error) {
    return error.name;
  }
}

test("the values of no-ops and of the state are put aside, and those of changes are not", () => {
  const update = '{"actions":["update"],"before":{"a":1},"after":{"a":2}}';
  const text = `[${noOp('{"a":[{"b":"}\\""}]}')},${update},${stored('{"a":-1.5}')}]`;
  const aside = [];
  expect(withoutBulk(text, (json) => String(aside.push(json)))).toContain(update);
  expect(aside).toEqual(['{"a":[{"b":"}\\""}]}', '{"a":true}', "{}", '{"a":-1.5}', '{"a":[false]}']);
});

test.each([
  '{"a":12345678901234567890}',
  '{"a":0.12345678901234567890,"b":1e3}',
  '{"a":[[[[[[[[1]]]]]]]]}',
  '{"__proto__":{"a":1}}',
  '{"a":1,}',
  '{"a":[1,]}',
  '{"a":[1}}',
  '{"a":01}',
  '{"a":"\\x"}',
  '{"a":"\n"}',
])("a large text is read as a small one is: %j", (values) => {
  const text = `[${noOp('{"a":1}', values)},${noOp(values)},${stored(values)}]`;
  expect(read(text + PADDING)).toEqual(read(text));
});

test("so is any value, whole or with a piece cut out", () => {
  const cut = fc.tuple(fc.nat(), fc.nat(3));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 4 })), cut, (values, [at, length]) => {
      const whole = `[${noOp(JSON.stringify(values))},${stored(JSON.stringify(values))}]`;
      const text = whole.slice(0, at % whole.length) + whole.slice((at % whole.length) + length);
      expect(read(text + PADDING)).toEqual(read(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an object with millions of members is read", () => {
  const [{ values }] = read(`[${stored(`{"a":[${"0,".repeat(6_000_000)}1]}`)}]`);
  expect(values.a.at(-1)).toBe(1);
});
