import { expect, test } from "vitest";
import { exitCode, gate } from "../../src/gate/gate.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { allChanges } from "../../src/report/queries.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";
import { create, destroy, reportOn, update } from "../support/plan.ts";

const DATABASE = { id: "db-1", identifier: "orders", deletion_protection: true };
const LOSS = reportOn([destroy("aws_db_instance.orders", DATABASE)]);
const WEAKENING = reportOn([update("aws_db_instance.orders", DATABASE, { ...DATABASE, deletion_protection: false })]);
const HARMLESS = reportOn([create("aws_iam_role.app", { name: "app" })]);

/** The plan with a base, where each change has the origin `kind` and each weakening the origin `own`. */
const from = (plan, kind, own = undefined) => ({
  ...plan,
  base: "a".repeat(40),
  changes: plan.changes.map((change) => ({
    ...change,
    origin: { kind, summary: "Because." },
    weakens: change.weakens.map((weakening) => ({ ...weakening, origin: own })),
  })),
});
const saved = (plan) => readSavedReport(JSON.parse(JSON.stringify(gate([plan], ["never"]))));
const commentOn = (plan, level = "unasked") => renderMarkdown(gate([plan], [level]), {});

test.each([
  ["a loss that is asked for", from(LOSS, "edit"), ["stateful"]],
  ["a pending loss", from(LOSS, "pending"), ["unasked", "stateful", "safeguards"]],
  ["a loss of unknown origin", from(LOSS, "unknown"), ["unasked", "stateful", "safeguards"]],
  ["a loss with no base", LOSS, ["unasked", "stateful", "safeguards"]],
  ["a weakening that is asked for", from(WEAKENING, "pending", "edit"), ["safeguards"]],
  [
    "a weakening that rides along with an edit",
    from(WEAKENING, "edit", "drift"),
    ["unasked", "stateful", "safeguards"],
  ],
  ["a weakening with no origin of its own", from(WEAKENING, "edit"), ["unasked", "stateful", "safeguards"]],
  ["a weakening with no base", WEAKENING, ["unasked", "stateful", "safeguards"]],
  ["neither, with no base", HARMLESS, []],
])("%s blocks under the right levels, also from a saved report", (_, plan, blocking) => {
  for (const level of ["unasked", "stateful", "safeguards", "risky", "never"]) {
    const codes = [[plan], saved(plan)].map((plans) => exitCode(gate(plans, [level])));
    expect(codes, level).toEqual(blocking.includes(level) ? [1, 1] : [0, 0]);
  }
});

test.each([LOSS, WEAKENING])("an approval passes what blocks for want of a base, and ends the note", (plan) => {
  const approvals = new Map(plan.changes.map(({ fingerprint }) => [fingerprint, { by: "writer" }]));
  const report = gate([plan], ["unasked"], undefined, approvals);
  expect([exitCode(report), report.notes]).toEqual([0, undefined]);
});

test("an origin that a later release adds is not taken as asked for", () => {
  const [change] = allChanges(gate(saved(from(WEAKENING, "edit", "telepathy")), ["unasked"]));
  expect(change).toMatchObject({ blocking: true, weakens: [{ origin: "unknown" }] });
});

test("the missing base is reported only where a base could help", () => {
  const notes = (plan, level = "unasked") => gate([{ ...plan, noBase: "It is not in git." }], [level]).notes;
  expect(notes(LOSS)).toEqual([expect.stringMatching(/It is not in git\.$/)]);
  expect(notes({ ...LOSS, format: "text" })).toEqual([expect.stringMatching(/text plan.*show -json/)]);
  expect([notes(HARMLESS), notes(LOSS, "risky"), notes(LOSS, "stateful")]).toEqual([undefined, undefined, undefined]);
});

test("the comment denies that the pull request asks for something only where that is known", () => {
  for (const plan of [from(LOSS, "pending"), from(WEAKENING, "edit", "pending")])
    expect(commentOn(plan)).toContain("pull request does not ask for that");
  for (const plan of [LOSS, WEAKENING, from(LOSS, "unknown"), from(WEAKENING, "edit", "unknown")])
    expect(commentOn(plan)).not.toContain("does not ask");
  expect(commentOn(from(WEAKENING, "edit"))).toContain("could not confirm that this pull request asks for that");
});

test("the comment says why a loss passes", () => {
  expect(commentOn(from(LOSS, "edit"))).toContain("passes because the pull request asks for it");
  expect(commentOn(from(LOSS, "pending"), "risky")).toContain("passes only because of `fail-on: risky`");
});
