import { expect, test } from "vitest";
import { exitCode, gate } from "../../src/gate/gate.ts";
import { renderJson } from "../../src/render/json.ts";
import { checkReportSize, isSavedReport, startsLikeReport } from "../../src/read/saved-report.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";
import { recordedCases } from "../support/labelled.ts";
import { judged, RISKY, SAVED, edited } from "./saved-support.ts";

const database = ([plan]) => plan.changes.find(({ type }) => type === "aws_db_instance");

test("every recorded plan comes back from its saved report as it was judged", () => {
  const cases = recordedCases();
  expect(cases.length).toBeGreaterThan(0);
  for (const { name, text } of cases) {
    const plan = judged(text, name);
    const saved = renderJson(gate([plan], ["stateful", "spurious"]));
    expect([startsLikeReport(saved), startsLikeReport(text), isSavedReport(JSON.parse(text))]).toEqual([
      true,
      false,
      false,
    ]);
    expect(readSavedReport(JSON.parse(saved))).toEqual([plan]);
  }
});

test("what the saving gate decided, and what a later release added, is left out", () => {
  const plans = edited((change, plan, report) => {
    Object.assign(change, { blocking: false, allowed: { reason: "x" }, approved: { by: "writer" }, cost: 3 });
    change.remedies.push({ kind: "a-later-kind", summary: "x", snippet: "y" });
    Object.assign(plan, { engine: "tofu" });
    Object.assign(report, { blocked: false, summary: null, failOn: ["a-later-level"], notes: ["x"] });
  });
  expect(plans).toEqual([RISKY]);
});

test.each([
  ["risky is denied", { risky: false }, { risky: true }],
  ["the loss is left out", { risky: false, loss: undefined }, { risky: true, loss: { noun: "stateful resource" } }],
  ["the confidence is new", { risky: false, verdict: "real", confidence: "medium" }, { confidence: "low" }],
  [
    "the action is new",
    { risky: false, loss: undefined, verdict: "real", confidence: "high", action: "rebuild" },
    { action: "unknown", confidence: "low" },
  ],
])("a change still blocks when %s", (_, fields, expected) => {
  const plans = edited((change) => Object.assign(change, fields));
  expect(database(plans)).toMatchObject(expected);
  expect(exitCode(gate(plans, ["risky"]))).toBe(1);
});

test("a report from before fingerprints blocks, and says why it cannot be approved", () => {
  const plans = edited((change) => delete change.fingerprint && delete change.causesShown);
  expect(database(plans).warnings.join()).toContain("cannot be approved");
  expect(exitCode(gate(plans, ["risky"]))).toBe(1);
});

test.each([
  ["fingerprint", "3F9C1A7B2D40E5C8"],
  ["fingerprint", "3f9c1a7b2d40e5c8\n"],
  ["fingerprint", "3f9c1a7b2d40e5c8 0123456789abcdef"],
  ["verdict", "harmless"],
  ["risky", undefined],
])("a %s of %j makes its plan unreadable, and no other", (field, value) => {
  const [first, second] = edited((change, plan, report) => {
    report.plans.push({ ...structuredClone(plan), name: "dev" });
    change[field] = value;
  });
  expect(first).toMatchObject({ name: "prod", errored: true, error: expect.stringContaining(`].${field}\``) });
  expect(first.error).not.toContain(String(value));
  expect(second).toEqual({ ...RISKY, name: "dev" });
});

test("a plan with an error is errored, whatever it says", () => {
  expect(edited((_, plan) => (plan.error = "It is empty."))).toMatchObject([{ errored: true }]);
});

test("a list too long to check is refused", () => {
  const [plan] = edited((change) => (change.differences = Array(300_000).fill({})));
  expect(plan.error).toContain("holds more than");
});

test.each([
  [{ version: 2 }, /version 2, and this plansift reads version 1/],
  [{ plans: [{ name: " " }] }, /no usable name/],
  [{ plans: Array(2001).fill({ name: "a" }) }, /more than 2,000 plans/],
])("a whole report is refused: %#", (fields, message) => {
  expect(() => edited((_, __, report) => Object.assign(report, fields))).toThrow(message);
});

test("a report has a largest size", () => {
  expect(() => checkReportSize(SAVED.padEnd(64 * 2 ** 20))).not.toThrow();
  expect(() => checkReportSize(SAVED.padEnd(64 * 2 ** 20 + 1))).toThrow(/more than 64 MiB/);
  expect(() => checkReportSize(JSON.stringify(Array(1_000_001).fill({})))).toThrow(/2 million values/);
});
