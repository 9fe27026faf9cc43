import { expect, test } from "vitest";
import { Catalog } from "../../src/catalog/catalog.ts";
import { readJsonPlan } from "../../src/read/json/plan.ts";
import { prefilterFor } from "../../src/secrets/prefilter.ts";
import { LARGE, parsePlanJson } from "../../src/read/json/skip.ts";
import { collectSecrets } from "../../src/secrets/collect.ts";

const SAMPLE = { id: "a", size: 1.5, zones: ["b"], tags: { c: "d" }, wanted: null, empty: {} };

test.each([
  [SAMPLE, { tags: { c: "d" }, wanted: null }],
  [
    { ...SAMPLE, id: 'x"},', zones: [], tags: [{ "]": ["{"] }], wanted: "{" },
    { tags: [{ "]": ["{"] }], wanted: "{" },
  ],
  [{ ...SAMPLE, id: "{}" }, undefined],
  [{ ...SAMPLE, zones: ["b", "[]"] }, undefined],
  [{ ...SAMPLE, zones: [{}] }, undefined],
  [{ ...SAMPLE, empty: { a: 1 } }, undefined],
  [{ ...SAMPLE, more: 1 }, undefined],
])("a prefilter gives of %j: %j", (values, expected) => {
  expect(prefilterFor(SAMPLE, (name) => name === "wanted")(JSON.stringify(values))).toEqual(expected);
});

const SECRET = "hunter2-Zq81";
const PLAIN = { id: "plain-text", name: "plain", value: "", password: null, note: "", list: ["a"], map: {}, pin: null };
const PIN = { type: "t", attribute: "pin", kind: "secret", value: true, when: "", source: "" };

test.each([
  ["its name", { password: SECRET }],
  ["its label", { name: "DB_PASSWORD", value: SECRET }],
  ["the catalog", { pin: SECRET }],
  ["a name in a map", { map: { token: SECRET } }],
  ["a name in a block", { list: [{ token: SECRET }] }],
  ["a name in a document", { note: JSON.stringify({ token: SECRET }) }],
  ["a name in a document in a list", { list: [JSON.stringify({ token: SECRET })] }],
  ["a name that the others lack", { api_key: SECRET }],
  ["a mark that the others have", { id: SECRET }, { id: true }, { id: true }],
  ["a mark of its own", { note: SECRET }, { note: true }],
  ["a mark on all of it", { note: SECRET }, true],
])("the last of many no-ops gives up a secret that is known by %s", (_, own, mask = {}, othersMask = {}) => {
  const entry = (index, before, after_sensitive) => ({
    ...{ address: `t.a[${index}]`, mode: "managed", type: "t", name: "a", index },
    change: { actions: ["no-op"], before, after: before, before_sensitive: {}, after_sensitive },
  });
  const others = Array.from({ length: 300 }, (__, index) => entry(index, PLAIN, othersMask));
  const text = JSON.stringify({ resource_changes: [...others, entry(300, { ...PLAIN, ...own }, mask)] });
  const plan = readJsonPlan(parsePlanJson(text + " ".repeat(LARGE)));
  expect(plan.resources.at(-1).beforeJson).toContain(SECRET);
  expect(collectSecrets(plan, new Catalog([PIN])).exact.has(SECRET)).toBe(true);
});
