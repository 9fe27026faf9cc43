import { stripVTControlCharacters } from "node:util";
import { expect, it } from "vitest";
import { renderTerminal } from "../../src/render/terminal.ts";
import { many } from "./large.ts";
import { change, deletedDatabase, pet, plan, queue, report, riskyDatabase } from "./build.ts";

const blocked = report(plan([pet(), riskyDatabase(), queue, pet("random_pet.noise")]));

it("says what the comment says, without markup", () => {
  const text = renderTerminal(blocked, { colour: false });
  expect(text).toMatch(/^Blocked: The database aws_db_instance.orders would be replaced/);
  expect(text).toContain("-/+ aws_db_instance.orders");
  expect(text).toContain("  ~ aws_sqs_queue.jobs\n  ~     delay_seconds = 0 -> 30\n");
  expect(text).toContain("random_pet.noise");
  expect(text).not.toMatch(/[`*<|]/);
});

it("has no titles of folds, and names a resource once", () => {
  const created = change("a.new", { action: "create", values: many(40, (at) => ({ path: `k${at}`, value: "1" })) });
  const text = renderTerminal(report(plan([created])), { colour: false });
  expect(text).toMatch(/\+ a.new\n( {2}\+ {5}k\d+ = 1\n){40}$/);
  expect(text.match(/a\.new|Other values/g)).toEqual(["a.new"]);
});

it("asks for a comment only in a pull request", () => {
  const gated = report(plan([riskyDatabase(undefined, { fingerprint: "a".repeat(16) })]));
  expect(renderTerminal(gated, { colour: false, inPullRequest: true })).toContain(
    `Comment /plansift approve ${"a".repeat(16)}`,
  );
  expect(renderTerminal(gated, { colour: false })).toContain("a".repeat(16));
  expect(renderTerminal(gated, { colour: false })).not.toMatch(/comment/i);
});

it("adds only colour when asked for colour", () => {
  const text = renderTerminal(blocked, { colour: true });
  expect(text).toContain("\u001b[31mBlocked");
  expect(stripVTControlCharacters(text)).toBe(renderTerminal(blocked, { colour: false }));
});

it("is green only when nothing is lost or spurious", () => {
  const green = (changes) => renderTerminal(report(plan(changes)), { colour: true }).includes("\u001b[32m");
  expect([[queue], [deletedDatabase], [pet()]].map(green)).toEqual([true, false, false]);
});
