import { expect, test } from "vitest";
import { givenApprovals } from "../../src/gate/given.ts";
import { format } from "../../src/messages/message.ts";
import { PLANS } from "../support/commenter.ts";
import { cli, runEntry } from "../support/entry.ts";
import { inputVariables, runnerFor } from "../support/runner.ts";

const OTHER = "0123456789abcdef";
const codeOf = async () => /--approve ([\da-f]{16})/.exec((await cli([PLANS.blocked])).stdout)[1];

test.each(["text", "markdown"])("without a forge, %s says who may approve and how", async (kind) => {
  const { stdout } = await cli([PLANS.blocked, "--format", kind]);
  expect(stdout).toMatch(/Whoever\s+runs\s+this\s+job/);
  expect(stdout).not.toContain("/plansift approve");
});

test("the report's code passes its finding, and one that matches nothing is a note", async () => {
  const { code, stdout } = await cli([PLANS.blocked, "--approve", OTHER, "--approve", (await codeOf()).toUpperCase()]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Whoever ran the job approved/);
  expect(stdout).toMatch(new RegExp(`${OTHER}\\W+matches\\s+nothing`));
});

test("a change's own fingerprint counts", async () => {
  const { plans } = JSON.parse((await cli([PLANS.blocked, "--format", "json"])).stdout);
  const prints = plans[0].changes.filter(({ blocking }) => blocking).map(({ fingerprint }) => fingerprint);
  expect((await cli([PLANS.blocked, "--approve", prints.join(",")])).code).toBe(0);
});

test.each(["", OTHER, "all"])("%j passes nothing", async (given) => {
  expect((await cli([PLANS.blocked, "--approve", given])).code).toBe(1);
});

test("the input takes one a line", async () => {
  const inputs = { "plan-file": PLANS.blocked, comment: "never", approve: `${OTHER}\r\n${await codeOf()}\n` };
  expect((await runEntry("action", [], { env: { ...inputVariables(inputs), ...runnerFor("{}").env } })).code).toBe(0);
});

test("a code that leaves out a weakening does not count", () => {
  const wanted = { fingerprints: ["new"], named: () => [{ fingerprint: "new", flaw: "outdated" as const }] };
  const { granted, notes } = givenApprovals([OTHER], wanted);
  expect(granted.size).toBe(0);
  expect(notes.map((note) => format(note))).toEqual([expect.stringMatching(/does not count.*weakens a safeguard/)]);
});
