import { expect, it } from "vitest";
import { gate } from "../../src/gate/gate.ts";
import { wantedBy } from "../../src/gate/wanted.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { allChanges } from "../../src/report/queries.ts";
import { change, database, deletedDatabase, difference, pet, plan, report, riskyDatabase } from "./build.ts";
import { expectOnlyOurMarkup } from "./parsed.ts";

const printed = (one, digit) => ({ ...one, fingerprint: digit.repeat(16) });
const codesIn = (gated) =>
  [...expectOnlyOurMarkup(gated).matchAll(/\/plansift approve ([^`]*)`/g)].map(([, code]) => code);
const digitsOf = (all) => all.map(({ fingerprint }) => fingerprint[0]).join("");
const covered = (gated) => codesIn(gated).map((code) => digitsOf(wantedBy(gated).named(code)));
const blocking = (gated) => digitsOf(allChanges(gated).filter((one) => one.blocking));

const changes = [
  printed(pet(), "1"),
  printed(riskyDatabase(), "2"),
  printed(riskyDatabase("aws_db_instance.users"), "3"),
  printed(riskyDatabase("aws_instance.web", { risky: false, stateful: false, loss: undefined }), "4"),
  printed(deletedDatabase, "5"),
  printed(pet("random_pet.a", { reason: "Another." }), "6"),
];
const approval = { by: "writer", reason: "Backed up, cc @reader" };
const approving = (codes, failOn = "risky", all = changes) =>
  gate([plan(all)], [failOn], undefined, new Map(codes.map((code) => [code, approval])));

it.each([
  ["risky", ["23"]],
  ["stateful", ["23", "5"]],
  ["spurious", ["1234", "6"]],
  ["never", []],
] as const)("fail-on: %s offers one code for each cause that blocks", (failOn, members) => {
  expect(covered(report(plan(changes), failOn))).toEqual(members);
});

it("a code approves its changes and no others, and stays the same once some are approved", () => {
  const [code] = codesIn(approving([], "spurious"));
  const partly = approving(["2".repeat(16)], "spurious");
  expect([blocking(partly), codesIn(partly)[0]]).toEqual(["1346", code]);
  expect(blocking(approving([code], "spurious"))).toBe("6");
});

it("a code is void once its finding gains, loses or alters a change, but not for its order or other changes", () => {
  const codes = codesIn(approving([]));
  const after = (all) => blocking(approving(codes, "risky", all));
  expect(after([...changes, printed(riskyDatabase("a.more"), "7")])).toBe("237");
  expect(after(changes.toSpliced(2, 1))).toBe("2");
  expect(after(changes.with(2, printed(changes[2], "8")))).toBe("28");
  expect(after(changes.slice(0, 3).toReversed())).toBe("");
});

it("one wrong variable is one finding, and another cause is another", () => {
  const renamed = (digit, before, after, summary) => {
    const differences = [difference("name", `"${before}"`, `"${after}"`, { forcesReplacement: true })];
    return printed(
      change(`a.n${digit}`, { action: "replace", loss: database, differences, origin: { kind: "unknown", summary } }),
      digit,
    );
  };
  const all = [
    renamed("1", "shop-a", "store-a", "It reads a variable."),
    renamed("2", "shop-b", "store-b", "It reads a variable and a data source."),
    renamed("3", "shop-c", "shop-d", "It is something else."),
  ];
  expect(covered(report(plan(all), "unasked"))).toEqual(["12", "3"]);
});

it("keeps an approved loss in the headline, with who approved it and why", () => {
  const approved = approving(codesIn(approving([])));
  const markdown = expectOnlyOurMarkup(approved);
  expect(markdown).toMatch(/^### ⚠️ 3 databases would be destroyed/);
  expect(markdown.replace(/<details[^]*?<\/details>/g, "")).toContain(
    "`writer` approved `aws_db_instance.orders` and `aws_db_instance.users`. Reason: Backed up, cc `@reader`",
  );
  expect(codesIn(approved)).toEqual([]);
});

it("shows the notes on the run", () => {
  const notes = ["The approval by `reader` does not count."];
  expect(renderMarkdown({ ...report(plan(changes)), notes })).toContain(`> ${notes[0]}`);
});
