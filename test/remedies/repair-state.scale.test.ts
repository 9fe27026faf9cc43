import { expect, test } from "vitest";
import { reportOn } from "../support/plan.ts";
import { spuriousPet } from "../support/plan.ts";
import { repairsOf, snippetsOf, COMMAND } from "./repair-state-support.ts";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test.each([
  ["one block", (index) => `module.m["t${index}"].random_pet.user`],
  ["as many blocks", (index) => `random_pet.user_${index}`],
  ["blocks with long escaped keys", (index) => `random_pet.user_${index}["${"語".repeat(40)}"]`],
])("5,000 instances of %s are all repaired, in a report of linear size", (_, addressOf) => {
  const reportFor = (count) => reportOn(many(count, (index) => spuriousPet(addressOf(index))));
  const report = reportFor(5000);
  expect(repairsOf(report)).toHaveLength(5000);
  expect(snippetsOf(report)).toEqual([COMMAND]);
  expect(JSON.stringify(report).length).toBeLessThan(2.3 * JSON.stringify(reportFor(2500)).length);
});
