import { describe, expect, test } from "vitest";
import { labelName, resultOf } from "../../src/forge/labels.ts";
import { gate } from "../../src/gate/gate.ts";
import { commit, PLANS } from "../support/commenter.ts";
import { cli } from "../support/entry.ts";
import { FORGES } from "../support/forge.ts";
import { create, destroy, reportOn, update } from "../support/plan.ts";
import { ROOT } from "../support/process.ts";

const [A, B] = [..."ab"].map(commit);

function run(forge, plan, ...flags) {
  const { args, env } = forge.job(A);
  return cli([plan, "--labels", ...args, ...flags], { cwd: ROOT, env });
}

const reformatted = update("aws_iam_policy.a", { policy: '{"a":1}' }, { policy: '{ "a": 1 }' });
test.each([
  ["no changes", reportOn([])],
  ["only noise", reportOn([reformatted])],
  ["changes", reportOn([reformatted, create("acme_thing.a", { size: 1 })])],
  ["changes", { ...reportOn([]), complete: false }],
  ["changes", { ...reportOn([]), partial: true }],
  ["changes", { ...reportOn([reformatted]), partial: true }],
  ["destroys", reportOn([destroy("aws_iam_policy.a", { id: "a" })])],
  ["blocked", { ...reportOn([]), errored: true }],
])("the result is %s", (result, plan) => {
  expect(resultOf(gate([plan], ["unasked"]))).toBe(result);
});

test("every key gives a label of its own that each forge takes", () => {
  const keys = ["prod", "Prod", "a,b", "a b", "x".repeat(27), "x".repeat(199), "x".repeat(200)];
  const names = keys.map((key) => labelName("no changes", key).toLowerCase());
  expect(new Set(names).size).toBe(keys.length);
  for (const name of names) expect(name).toMatch(/^[^,]{1,50}$/);
});

describe.each(FORGES)("on $name, the label", ({ start }) => {
  test("follows the result, spares other labels and keys, and is written only when it changes", async () => {
    const forge = await start();
    forge.labels.names = ["bug"];
    expect(await run(forge, PLANS.blocked)).toMatchObject({ code: 1 });
    await run(forge, PLANS.clear, "--comment-key", "envs/dev");
    expect(forge.labels.names).toEqual(["bug", "plansift: blocked", "plansift (envs/dev): no changes"]);
    const { writes } = forge.labels;
    await run(forge, PLANS.blocked);
    expect(forge.labels.writes).toBe(writes);
    await run(forge, PLANS.clear);
    expect(await run(forge, "missing.json", "--comment-key", "envs/dev")).toMatchObject({ code: 2 });
    expect(forge.labels.names).toEqual(["bug", "plansift: no changes", "plansift (envs/dev): blocked"]);
    expect(forge.comments()).toEqual([]);
  });

  test("is left alone by a run for an older commit", async () => {
    const forge = await start();
    forge.setCommits([A, B]);
    forge.labels.names = ["plansift: blocked"];
    expect(await run(forge, PLANS.clear)).toMatchObject({ code: 0 });
    expect(forge.labels).toMatchObject({ names: ["plansift: blocked"], writes: 0 });
  });

  test.each([
    [PLANS.clear, 0],
    [PLANS.blocked, 1],
  ])("that is refused leaves the exit code of %s, and names the permission", async (plan, code) => {
    const forge = await start();
    forge.labels.refusal = 403;
    const stderr = expect.stringMatching(/warning.*was not set.*(pull-requests: write|Developer|write:issue)/);
    expect(await run(forge, plan)).toMatchObject({ code, stderr });
  });
});
