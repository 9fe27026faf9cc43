import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../support/plan.ts";
import { parseJson } from "../../src/plan/json.ts";
import { MAX_ENTRY_LENGTH } from "../../src/read/json/entry.ts";
import { LARGE, parsePlanJson, withoutBulk } from "../../src/read/json/skip.ts";
import { recordedCases } from "../support/labelled.ts";
import { readPlan } from "../support/read.ts";

const head = (key = "é") => `"address":"t.a[\\"${key}\\"]","mode":"managed","type":"t","name":"a","index":"${key}"`;
const MASKS = '"after_unknown":{},"before_sensitive":{"ü":true},"after_sensitive":{}';
const noOp = (before, after = before, key = undefined) =>
  `{${head(key)},"change":{"actions":["no-op"],"before":${before},"after":${after},${MASKS}}}`;
const stored = (values, key = undefined) =>
  `{${head(key)},"schema_version":0,"values":${values},"sensitive_values":{"a":[false]},"depends_on":["t.b"]}`;
const PADDING = " ".repeat(LARGE);

function read(text, parse = parsePlanJson) {
  const parsed = parse(text);
  return parsed?.toValue(parsed.root);
}

function plainly(text) {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

const expectReadAlike = (text) => expect(read(text + PADDING)).toEqual(read(text, plainly));

function putAside(text) {
  const aside = [];
  return { lean: withoutBulk(text, (entry) => String(aside.push(entry))), aside };
}

test("no-ops and the state's entries are put aside, and changes are not", () => {
  const update = noOp('{"a":"ß"}', '{"a":2}').replace("no-op", "update");
  const { lean, aside } = putAside(`[${noOp('{"a":[{"b":"}\\"€"}]}')},${update},${stored('{"a":-1.5}')}]`);
  expect(lean).toBe(`[1,${update},2]`);
  const identity = { address: 't.a["é"]', type: "t", managed: true };
  expect(aside).toMatchObject([
    { ...identity, isNoOp: true, valuesJson: '{"a":[{"b":"}\\"€"}]}', members: { before_sensitive: { ü: true } } },
    { ...identity, isNoOp: false, valuesJson: '{"a":-1.5}', members: { depends_on: ["t.b"] } },
  ]);
});

test("an entry is put aside up to the longest, and left whole wherever that length ends in it", () => {
  const bare = stored('{"a":""}').length;
  for (let over = 0; over < bare; over++) {
    const entry = stored(`{"a":"${"é".repeat(MAX_ENTRY_LENGTH - bare + over)}"}`);
    expect(putAside(`${entry},${stored("{}")}`).lean === (over === 0 ? "1,2" : `${entry},1`)).toBe(true);
  }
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
  `{"a":${stored("{}")}}`,
])("a large text is read as a small one is: %j", (values) => {
  expectReadAlike(`[${noOp('{"a":1}', values)},${noOp(values)},${stored(values)}]`);
});

test("so is any value, whole or with a piece cut out", () => {
  const cut = fc.tuple(fc.nat(), fc.nat(3));
  const value = fc.jsonValue({ maxDepth: 4, stringUnit: "grapheme" });
  fc.assert(
    fc.property(fc.dictionary(fc.string(), value), cut, (values, [at, length]) => {
      const whole = `[${noOp(JSON.stringify(values))},${stored(JSON.stringify(values))}]`;
      expectReadAlike(whole.slice(0, at % whole.length) + whole.slice((at % whole.length) + length));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an object with millions of members is read", () => {
  const [{ values }] = read(`[${stored(`{"a":[${"0,".repeat(6_000_000)}1]}`)}]`);
  expect(values.a.at(-1)).toBe(1);
});

const planWith = (members) => readPlan(`{"format_version":"1.2",${members}}${PADDING}`);

test.each([
  ["an import", '"after_unknown"', '"importing":{"id":"x"},"after_unknown"', { importing: true }],
  ["a move", ',"mode"', ',"previous_address":"t.b","mode"', { previousAddress: "t.b" }],
  ["a later `actions`", '"after_unknown"', '"actions":["delete"],"after_unknown"', { action: "delete" }],
])("%s is not taken for a plain no-op", (_, part, instead, expected) => {
  const entries = [noOp("{}", "{}", "first"), noOp("{}").replace(part, instead)];
  expect(planWith(`"resource_changes":[${entries}]`).resources[1]).toMatchObject(expected);
});

test.each([
  ["a misnamed list of changes", `"planned_values":{},"resource_change":[${noOp("{}")}]`],
  [
    "a planned resource with no entry",
    `"planned_values":{"root_module":{"resources":[${stored("{}")},${stored("{}", "new")}]}},"resource_changes":[${noOp("{}")}]`,
  ],
])("%s is found in a large plan too", (_, members) => {
  expect(() => planWith(members)).toThrow("damaged or filtered");
});

test.each(recordedCases())("$name gets the same report when it is large", ({ text }) => {
  const large = readPlan(text + PADDING);
  expect(analyse(large, { name: "plan" })).toEqual(analyse(readPlan(text), { name: "plan" }));
});
