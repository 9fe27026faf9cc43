import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gate } from "../../src/gate/gate.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";
import { analyseText, destroy, replace, reportOn, reportOnRecorded, UNKNOWN, update } from "../support/plan.ts";

const DB = "aws_db_instance.scratch";
const WEEKLY = { address: [DB], attributes: ["snapshot"], reason: "Restored\nevery week.\n" };
const BEFORE = { snapshot: "week-1", zone: "a", size: 1 };

const gated = (plan, entries = [WEEKLY]) => gate([plan], ["stateful", "spurious"], { entries, today: "2030-06-30" });
const restored = (after = {}, paths = ["snapshot"], more = {}) =>
  reportOn([replace(DB, BEFORE, { ...BEFORE, snapshot: "week-2", ...after }, paths, more)]);

test("an allowed loss passes, and the comment still tells it, with the reason and the edits beside it", () => {
  const report = gated(restored({ size: 2 }), [{ ...WEEKLY, expires: "2030-06-30" }]);
  expect(report.blocked).toBe(false);
  expect(report.plans[0].changes[0].allowed).toEqual({ reason: "Restored every week.", expires: "2030-06-30" });
  const comment = renderMarkdown(report);
  expect(comment).toMatch(/^### ⚠️ The database \S+ would be replaced\n.*the config file allows it/s);
  expect(comment).toMatch(/losing its data.*size = 1 -> 2.*Restored every week\..*until 2030-06-30/s);
  expect(comment).not.toMatch(/#### Changes|Fix:/);
});

test.each([
  ["another forcing attribute", restored({ zone: "b" }, ["snapshot", "zone"]), /does not name `zone`/],
  ["a forcing path that shows no difference", restored({}, ["snapshot", "password_wo"]), /another cause/],
  ["-replace", restored({}, ["snapshot"], { action_reason: "replace_by_request" }), /another cause/],
  ["a trigger", restored({}, ["snapshot"], { action_reason: "replace_by_triggers" }), /another cause/],
  ["no replace paths", restored({}, []), /another cause/],
  ["an untraced unknown", restored({ snapshot: UNKNOWN }), /does not show why `snapshot` is unknown/],
  ["a forcing difference that is not shown", reportOnRecorded("classic-pet-twin-length"), /another cause/],
  ["a taint", restored({}, [], { action_reason: "replace_because_tainted" }), /loses its data/],
  ["a delete", reportOn([destroy(DB, BEFORE)]), /loses its data/],
])("a loss with %s still blocks", (_, plan, why) => {
  const pet = { type: ["random_pet"], attributes: ["length"], reason: "Rotated." };
  const report = gated(plan, [
    WEEKLY,
    pet,
    { ...pet, address: ["*.orders"], type: undefined, attributes: ["username"] },
  ]);
  expect(report.blocked).toBe(true);
  expect(renderMarkdown(report)).toMatch(why);
});

test.each([{ plan: ["prod"] }, { type: ["aws_instance"] }, { address: [`${DB}[0]`] }, { attributes: ["size"] }])(
  "an entry for something else has no say: %j",
  (other) => {
    const [change] = gated(restored({ size: 2 }), [{ ...WEEKLY, ...other }]).plans[0].changes;
    expect(change.blocking).toBe(true);
    expect(change.warnings.join()).not.toMatch(/allowance/);
  },
);

test("an expired entry says so, unless a current one applies", () => {
  const expired = { ...WEEKLY, expires: "2030-06-29" };
  expect(renderMarkdown(gated(restored(), [expired]))).toMatch(/Blocked.*does not apply: it expired on `2030-06-29`/s);
  expect(gated(restored(), [expired, WEEKLY]).blocked).toBe(false);
});

test("an update is allowed only if every difference is named", () => {
  const allowed = (after) => gated(reportOn([update(DB, BEFORE, { ...BEFORE, ...after })])).plans[0].changes[0].allowed;
  expect(allowed({ snapshot: "week-2" })).toBeDefined();
  expect(allowed({ snapshot: "week-2", size: 2 })).toBeUndefined();
});

test("a cascade is allowed only if each of its changes is", () => {
  const plan = analyseText(readFileSync("examples/plans/separator.json", "utf8"));
  const pet = { type: ["random_pet"], attributes: ["separator"], reason: "Rotated." };
  const database = { type: ["aws_db_instance"], attributes: ["username"], reason: "Rotated." };
  expect(gated(plan, [pet]).blocked).toBe(true);
  expect(renderMarkdown(gated(plan, [database]))).toMatch(/Blocked.*follows from random_pet\.\w+,[\s#]+which is not/s);
  expect(gated(plan, [pet, database]).blocked).toBe(false);
});

test("a saved report is gated afresh", () => {
  const saved = (entries) => readSavedReport(JSON.parse(JSON.stringify(gated(restored(), entries))))[0];
  expect(gated(saved([WEEKLY]), [])).toEqual(gated(restored(), []));
  expect(gated(saved([{ ...WEEKLY, expires: "2020-01-01" }]))).toEqual(gated(restored()));
});

test("a reason stays text", () => {
  const comment = renderMarkdown(gated(restored(), [{ ...WEEKLY, reason: "a | b <img src=x> [c](d)" }]));
  expect(comment).toContain("\n#     a | b <img src=x> [c](d)\n```");
});
