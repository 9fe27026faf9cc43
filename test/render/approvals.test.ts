import { expect, it } from "vitest";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { renderTerminal } from "../../src/render/terminal.ts";
import { deletedDatabase, pet, plan, report, riskyDatabase } from "./build.ts";
import { expectOnlyOurMarkup } from "./parsed.ts";

const printed = (change, digit) => ({ ...change, fingerprint: digit.repeat(16) });
const linesIn = (text) =>
  [...text.matchAll(/\/plansift approve((?: \w{16})+)/g)].map(([, all]) => all.replace(/ (.)\w+/g, "$1"));

const changes = [
  printed(pet(), "1"),
  printed(riskyDatabase(), "2"),
  printed(riskyDatabase("aws_db_instance.users"), "3"),
  printed(riskyDatabase("aws_instance.web", { risky: false, stateful: false, loss: undefined }), "4"),
  printed(deletedDatabase, "5"),
  printed(pet("random_pet.a"), "6"),
  printed(pet("random_pet.b"), "7"),
];

it.each([
  ["risky", ["23"]],
  ["stateful", ["23", "5"]],
  ["spurious", ["2134", "6", "7"]],
  ["never", []],
] as const)("fail-on: %s offers one line for each root cause that blocks", (failOn, lines) => {
  const gated = report(plan(changes), failOn);
  for (const text of [expectOnlyOurMarkup(gated), renderTerminal(gated, { colour: false })]) {
    expect(linesIn(text)).toEqual(lines);
    expect(text.includes("re-run this job")).toBe(lines.length > 0);
  }
});

function approving(digits, failOn) {
  const gated = report(plan(changes), failOn);
  const approved = { by: "writer", reason: "Backed up, cc @reader" };
  for (const change of gated.plans[0].changes) {
    if (digits.includes(change.fingerprint[0])) Object.assign(change, { blocking: false, approved });
  }
  return { ...gated, blocked: gated.plans[0].changes.some((change) => change.blocking) };
}

it("keeps an approved loss in the headline, with who approved it and why", () => {
  const markdown = expectOnlyOurMarkup(approving("23", "risky"));
  expect(markdown).toMatch(/^### ⚠️ 3 databases would be destroyed/);
  expect(markdown).toContain(
    "**Approved** by `writer`: `aws_db_instance.orders` and `aws_db_instance.users`. Reason: Backed up, cc `@reader`",
  );
  expect(linesIn(markdown)).toEqual([]);
});

it("offers only what is not yet approved, and folds no approval away", () => {
  const markdown = renderMarkdown(approving("26", "spurious"));
  expect(linesIn(markdown)).toEqual(["134", "7"]);
  expect(markdown.split("<details")[0]).toContain("**Approved** by `writer`: `random_pet.a`.");
});

it("shows the notes on the run", () => {
  const notes = ["The approval by `reader` does not count."];
  expect(renderMarkdown({ ...report(plan(changes)), notes })).toContain(`> ${notes[0]}`);
});
