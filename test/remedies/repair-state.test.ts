import { expect, test } from "vitest";
import { changeAt, followingDatabase, keep, moduleOf, realPet, refs, replace, reportOn } from "../support/plan.ts";
import { reportOnRecorded, spuriousPet, UNKNOWN } from "../support/plan.ts";
import { repairsOf, snippetsOf, COMMAND } from "./repair-state-support.ts";

test("the command is given at the root cause, and not at what follows it", () => {
  const module = moduleOf({
    "random_pet.user": {},
    "aws_db_instance.orders": { username: refs("random_pet.user.id") },
  });
  const report = reportOn([spuriousPet(), followingDatabase()], { module });
  expect(changeAt(report, "aws_db_instance.orders")).toMatchObject({ risky: true, remedies: [] });
  expect(snippetsOf(report)).toEqual([COMMAND]);
});

test.each([
  ["a real edit", realPet()],
  ["a name that has another separator", spuriousPet("random_pet.user", "calm-otter")],
  ["a tainted object", { ...spuriousPet(), action_reason: "replace_because_tainted" }],
  [
    "a real edit beside the spurious one",
    replace(
      "random_pet.user",
      { id: "calmotter", length: 2, separator: null },
      { id: UNKNOWN, length: 3, separator: "" },
      ["separator", "length"],
    ),
  ],
  [
    "a value that the next refresh would read again",
    replace("aws_db_instance.orders", { id: "db", db_name: "ORDERS" }, { id: UNKNOWN, db_name: "orders" }, ["db_name"]),
  ],
])("%s is not written into the state", (_, change) => {
  expect(repairsOf(reportOn([change]))).toEqual([]);
});

test("what an import left empty is repaired with the cause, so that no update remains", () => {
  const [{ summary }] = repairsOf(reportOnRecorded("classic-integer-import"));
  expect(summary).toContain("`seed` and `keepers`");
});

test("a doubtful repair says so, and shares no command with a proven one", () => {
  const before = { id: "db", snapshot_identifier: null };
  const restored = replace("aws_db_instance.a", before, { id: UNKNOWN, snapshot_identifier: "snap" }, [
    "snapshot_identifier",
  ]);
  const [doubtful, proven] = repairsOf(reportOn([restored, spuriousPet()]));
  expect(doubtful.summary).toMatch(/^If the real resource already has the planned/);
  expect(doubtful.snippet).toBe("plansift fix --state --address aws_db_instance.a tfplan");
  expect(proven.snippet).toBe(COMMAND);
});

test("an object that is still to be imported gets no command", () => {
  const [remedy] = repairsOf(reportOnRecorded("core-import-block"));
  expect(remedy).toEqual({
    kind: "repair-state",
    ids: ["remedy.repairIfTrue", "remedy.importFirst"],
    summary: expect.stringContaining("`terraform import`"),
  });
});

const SECRET = "hunter2-Zx81-secret";
const restoredFrom = (value, more) =>
  replace(
    "aws_db_instance.a",
    { id: "db", snapshot_identifier: null },
    { id: UNKNOWN, snapshot_identifier: value },
    ["snapshot_identifier"],
    more,
  );
const holder = keep("terraform_data.vault", { input: SECRET }, { before_sensitive: { input: true } });

test.each([
  ["a sensitive value", [restoredFrom(SECRET, { after_sensitive: { snapshot_identifier: true } })]],
  ["a value that is sensitive elsewhere", [restoredFrom(`from-${SECRET}`), holder]],
  ["an instance key that is sensitive elsewhere", [spuriousPet(`random_pet.user["${SECRET}"]`), holder]],
  ["such a key before a move", [{ ...spuriousPet(), previous_address: `random_pet.user["${SECRET}"]` }, holder]],
])("%s gets a command that does not show it", (_, changes) => {
  const report = reportOn(changes);
  expect(repairsOf(report)).toMatchObject([{ snippet: expect.stringMatching(/^plansift fix --state /) }]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});

test.each([
  [
    'module.m["$(touch ran)"].aws_db_instance.a["\'; x"]',
    ["plansift fix --state --address module.m.aws_db_instance.a tfplan"],
  ],
  ["aws_db_instance.a;ls", ["plansift fix --state --address 'aws_db_instance.a;ls' tfplan"]],
])("nothing in %s reaches a shell", (address, snippets) => {
  expect(snippetsOf(reportOn([{ ...restoredFrom("snap"), address }]))).toEqual(snippets);
});
