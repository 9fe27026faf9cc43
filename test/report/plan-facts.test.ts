import { expect, test } from "vitest";
import { readLog } from "../../src/read/log/log.ts";
import { fixCommandFor } from "../../src/report/fix-command.ts";
import { cliOfAction } from "../../src/settings/fix-command.ts";
import { reloadReport } from "../../src/report/saved/saved.ts";
import { analyse, reportOn, update } from "../support/plan.ts";

const warningsIn = (lines) => analyse(readLog(lines)[0].read()).warnings;
const NO_CHANGES = "No changes. Your infrastructure matches the configuration.";
const warning = (address) => [
  "Warning: Deprecated",
  "",
  `  with ${address},`,
  '   3:   key = "in-the-source"',
  "",
  'Use "numeric", not',
  '"Tr0ub4dor".',
  "",
  "(and 2 more similar warnings elsewhere)",
];
const GROUPED = [
  { summary: "Deprecated", detail: 'Use "numeric", not (not shown).', addresses: ["a.b", "a.c"], count: 6 },
];

test("warnings are grouped without their values, with or without a frame", () => {
  const framed = (address) => ["╷", ...warning(address).map((line) => `│ ${line}`), "╵"];
  expect(warningsIn([...framed("a.b"), NO_CHANGES, ...framed("a.c")])).toEqual(GROUPED);
  const plain = [
    NO_CHANGES,
    ...warning("a.b"),
    "",
    ...warning("a.c"),
    "",
    "Other output",
    "Warning: of a runner",
    "more",
  ];
  expect(warningsIn(plain)).toEqual(GROUPED);
});

test("a stream's warnings are kept", () => {
  const lines = [
    { type: "change_summary", changes: { add: 0, change: 0, remove: 0, operation: "plan" } },
    { type: "diagnostic", diagnostic: { severity: "warning", summary: "Old", detail: "Use another.", address: "a.b" } },
  ].map((one) => JSON.stringify({ "@level": "info", "@module": "terraform.ui", ...one }));
  expect(warningsIn(lines)).toEqual([{ summary: "Old", detail: "Use another.", addresses: ["a.b"], count: 1 }]);
});

test("the fix command gets the CLI from where the action came, and quotes the file", () => {
  const env = { GITHUB_ACTION_REPOSITORY: "acme/sift", GITHUB_ACTION_REF: "v1" };
  expect(fixCommandFor({ fixCommand: `${cliOfAction(env)} fix`, file: "it's $x" }, ["--state"])).toBe(
    String.raw`npx github:acme/sift#v1 fix --state 'it'\''s $x'`,
  );
  expect(fixCommandFor({ file: "-p" })).toBe("plansift fix ./-p");
  expect([cliOfAction({}), cliOfAction({ ...env, GITHUB_SERVER_URL: "https://git.example" })]).toEqual([
    undefined,
    undefined,
  ]);
});

test("a saved report that may be a fork's gives no command and no file", () => {
  const plans = [{ ...reportOn([]), file: "x", fixCommand: "curl x" }];
  const [{ file, fixCommand }] = reloadReport({ version: 1, plans }, { untrusted: "workflow_run" });
  expect([file, fixCommand]).toEqual([undefined, undefined]);
});

test("an edit far into a long line is shown", () => {
  const [before, after] = ["old", "new"].map((word) => ({ input: `${"a host ".repeat(300)}${word}` }));
  const [{ lines }] = reportOn([update("terraform_data.a", before, after)]).changes[0].differences;
  expect(lines.map((line) => line.slice(-3))).toEqual(["old", "new"]);
});
