import { expect, it } from "vitest";
import { renderTerminal } from "../../src/render/terminal.ts";
import { plan, report, riskyDatabase } from "./build.ts";

it("grows in proportion to its depth, and needs no stack", () => {
  const chain = (length: number) => {
    const changes = Array.from({ length }, (_, at) => riskyDatabase(`a.n${at + 1}`, { follows: [`a.n${at}`] }));
    return renderTerminal(report(plan(changes)), { colour: false });
  };
  expect(chain(20_000).length / chain(2_000).length).toBeLessThan(11);
});
