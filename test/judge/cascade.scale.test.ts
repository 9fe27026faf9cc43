import { expect, test } from "vitest";
import { changeAt, moduleOf, refs, replace, reportOn } from "../support/plan.ts";
import { spuriousPet, UNKNOWN } from "../support/plan.ts";

test("a cascade may be longer than the call stack", () => {
  const name = (index) => `terraform_data.n${20_000 - index}`;
  const links = Array.from({ length: 20_000 }, (_, index) => index);
  const changes = links.map((index) =>
    replace(name(index), { id: "x", input: "y" }, { id: UNKNOWN, input: UNKNOWN }, ["input"]),
  );
  const from = (index) => (index === 0 ? "random_pet.user" : name(index - 1));
  const module = moduleOf(
    Object.fromEntries(links.map((index) => [name(index), { input: refs(`${from(index)}.id`) }])),
  );
  const last = changeAt(reportOn([spuriousPet(), ...changes], { module }), name(19_999));
  expect(last).toMatchObject({ verdict: "spurious", rootCauses: ["random_pet.user"], follows: [name(19_998)] });
});
