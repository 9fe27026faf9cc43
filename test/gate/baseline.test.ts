import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { create, destroy, keep, planText, reportOn, UNKNOWN, update } from "../support/plan.ts";
import { folderWith, ROOT } from "../support/process.ts";

const sized = (name, to) => update(`acme_lb.${name}`, { size: 1 }, { size: to });
const OLD = planText([sized("same", 2), sized("other", 2), sized("gone", 2)]);
const NEW = planText([sized("same", 2), sized("other", 3), create("acme_lb.fresh", {})]);

async function run(files, ...args) {
  const { code, stdout, stderr } = await cli(["--format=json", ...args], { cwd: folderWith(files) });
  const { plans, notes } = JSON.parse(stdout);
  return { code, stderr, stdout, notes, plans, standings: plans[0].changes.map(({ baseline }) => baseline) };
}

test("each change is new, the same or changed, against a plan or its saved report", async () => {
  const files = { "old.json": OLD, "new.json": NEW, "saved.json": (await run({ "old.json": OLD }, "old.json")).stdout };
  for (const baseline of ["old.json", "saved.json"]) {
    const { code, plans, standings } = await run(files, "--fail-on=new", "--baseline", baseline, "new.json");
    expect([code, ...standings]).toEqual([1, "new", "changed", "same"]);
    expect(plans[0].gone).toEqual([{ address: "acme_lb.gone", action: "update" }]);
  }
  expect((await run(files, "--fail-on=new", "--baseline=saved.json", "old.json")).code).toBe(0);
  const { stdout } = await cli(["--fail-on=new", "--baseline=old.json", "new.json"], { cwd: folderWith(files) });
  expect(stdout).toMatch(
    /^Blocked: 2 changes differ from the baseline[^]*--approve \w{16}. The code covers 2 changes[^]*this plan does not:\s+acme_lb.gone/,
  );
});

test("many plans pair by name, and one without a baseline is exit 2 only under `new`", async () => {
  const plans = { "a/plan.json": OLD, "b/plan.json": NEW };
  const files = {
    ...plans,
    "saved.json": (await run(plans, "*/plan.json")).stdout,
    "c/plan.json": OLD,
    "bad.json": "{",
  };
  expect((await run(files, "--fail-on=new", "--baseline=saved.json", "b/plan.json", "a/plan.json")).code).toBe(0);
  for (const args of [["--baseline=saved.json"], ["--baseline=bad.json"], ["--baseline=none.json"]]) {
    expect(await run(files, "--fail-on=new", ...args, "*/plan.json")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("baseline"),
    });
    expect(await run(files, ...args, "*/plan.json")).toMatchObject({
      code: 0,
      stderr: "",
      notes: [expect.stringContaining("baseline")],
    });
  }
  expect((await run(files, "--fail-on=new", "a/plan.json")).code).toBe(2);
});

test("a report of the first release never proves a change the same, and neither does a report's own word", async () => {
  const report = readFileSync(join(ROOT, "test/fixtures/released/9de1d5a/report.json"), "utf8");
  const forged = report.replaceAll('"blocking"', '"baseline": "same", "blocking"');
  const { standings } = await run({ "a.json": forged, "b.json": report }, "--baseline=b.json", "a.json");
  expect(new Set(standings)).toEqual(new Set(["changed"]));
});

const digestOf = (change, ...others) => reportOn([change, ...others]).changes[0].digest;
const script = (secret, last) => ({ script: `#!/bin/sh\nlogin ${secret}\n${"x ".repeat(5000)}${last}\n` });
const task = (value, image) => ({ task: JSON.stringify([{ image, env: [{ name: "DB_PASSWORD", value }] }]) });
const vault = (text) => keep("acme_vault.a", { text }, { before_sensitive: { text: true } });

test("a digest tells apart what the report cuts, and values beside a secret", () => {
  const digests = [
    ...["a", "b"].map((last) => digestOf(create("a_b.c", script("hunter2", last)), vault("hunter2"))),
    ...["a", "b"].map((image) => digestOf(create("a_b.c", task("hunter2", image)))),
    ...["a", "b"].map((id) => digestOf(destroy("a_b.c", { id }))),
  ];
  expect(new Set(digests).size).toBe(6);
});

test.each([
  ["a marked secret", (text) => digestOf(create("a_b.c", { text }, { after_sensitive: { text: true } }))],
  ["a copy of one", (text) => digestOf(create("a_b.c", script(text, "")), vault(text))],
  ["one in a document", (text) => digestOf(create("a_b.c", task(text, "a")))],
  ["one in YAML", (text) => digestOf(create("a_b.c", { values: `env:\n- name: DB_PASSWORD\n  value: ${text}\n` }))],
  [
    "an old time that is computed anew",
    (time) => digestOf(update("a_b.c", { size: 1, time }, { size: 2, time: UNKNOWN })),
  ],
])("a digest holds nothing of %s", (_, digest) => {
  expect(digest("hunter2")).toBe(digest("swordfish"));
});

test.each([
  ["a URL", (host, secret) => `postgres://app:${secret}@${host}/db`],
  ["a connection string", (host, secret) => `Password=${secret};Server=${host}`],
  ["a command", (host, secret) => `#!/bin/sh\nlogin --password ${secret} --host ${host}\n`],
])("a digest holds all of %s but its secret", (_, text) => {
  const digest = (...parts) => digestOf(create("a_b.c", { text: text(...parts) }));
  expect(digest("one", "hunter2")).toBe(digest("one", "swordfish"));
  expect(digest("one", "hunter2")).not.toBe(digest("two", "hunter2"));
});

test("a digest holds who may assume a role, and the safeguards of what is destroyed", () => {
  const trust = (sub) =>
    JSON.stringify({ Condition: { StringLike: { "token.actions.githubusercontent.com:sub": sub } } });
  const digests = [
    ...["repo:acme/infra:*", "repo:*"].map((sub) =>
      digestOf(create("aws_iam_role.a", { assume_role_policy: trust(sub) })),
    ),
    ...[true, false].map((skip) => digestOf(destroy("aws_db_instance.a", { id: "a", skip_final_snapshot: skip }))),
  ];
  expect(new Set(digests).size).toBe(4);
});

test("a provider action that the baseline lacks blocks, with the change that sets it off", async () => {
  const invoking = (command, changes = [sized("a", 2)]) => {
    const lifecycle_action_trigger = changes.length > 0 ? { triggering_resource_address: "acme_lb.a" } : undefined;
    const action = {
      address: "action.acme_run.a",
      type: "acme_run",
      config_values: { command },
      lifecycle_action_trigger,
    };
    return planText(changes, { action_invocations: [action] });
  };
  const against = (old, fresh) =>
    run({ "a.json": old, "b.json": fresh }, "--fail-on=new", "--baseline=a.json", "b.json");
  const none = planText([sized("a", 2)]);
  expect(await against(invoking("x"), invoking("x"))).toMatchObject({ code: 0, standings: ["same"] });
  for (const [old, fresh] of [
    [none, invoking("x")],
    [invoking("x"), invoking("y")],
    [invoking("x"), none],
  ])
    expect(await against(old, fresh)).toMatchObject({ code: 1, standings: ["changed"] });
  expect(await against(planText([]), invoking("x", []))).toMatchObject({
    code: 1,
    plans: [{ actions: [{ baseline: "new", blocking: true, fingerprint: expect.any(String) }] }],
  });
});
