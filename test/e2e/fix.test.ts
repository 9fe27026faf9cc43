import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { freshBundles } from "../support/process.ts";
import { rootAfter, store } from "./cure.ts";
import { inLab } from "./lab.ts";

const dist = freshBundles();
const FIX = `${process.execPath} ${join(dist, "cli.js")} fix`;
const PET = 'resource "random_pet" "name" {\n  separator = ""\n}\n';
const BIG = "12345678901234567890123";
const FILES = {
  "main.tf": PET + store("database", "triggers_replace = random_pet.name.id") + store("big", `input = ${BIG}`),
  "a.tf": store("a", 'triggers_replace = "a" # kept'),
  "b.tf": store("b", 'triggers_replace = "b"'),
};
const EDITED = {
  "a.tf": FILES["a.tf"].replace('= "a"', '= "a\\n"'),
  "b.tf": FILES["b.tf"].replace('= "b"', '= "b\\n"'),
};
const NAMED = "--address terraform_data.a --address terraform_data.b";

/** A planned root that needs a repair of its state, and an edit in each of two files. */
async function blocked(options = {}) {
  const root = await rootAfter(dist, FILES, EDITED, options);
  root.write("terraform.tfstate", root.read("terraform.tfstate").replace(/"separator": ?""/, '"separator": null'));
  await root.shell("git init -q");
  const { ids } = await root.plan();
  const files = () => Object.fromEntries(["a.tf", "b.tf", "terraform.tfstate"].map((name) => [name, root.read(name)]));
  return { ...root, ids, files };
}

test.each(["terraform", "tofu"])("one command leads to a clean plan, with %s", async (tool) => {
  const root = await blocked({ tool });
  const aged = JSON.parse(root.read("terraform.tfstate"));
  const { code, stdout } = await root.shell(`${FIX} --verify --state ${NAMED} tfplan`);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("No changes remain.") });
  expect(root.files()).toMatchObject({ "a.tf": FILES["a.tf"], "b.tf": FILES["b.tf"] });
  expect(root.read("terraform.tfstate")).toContain(BIG);
  expect(await root.plan()).toMatchObject({ actions: {}, ids: root.ids });
  await root.run("fmt", "-check");

  const [, restore, backup] = /run (.+ -force (.+)) there/.exec(stdout);
  expect(backup.startsWith(root.stateHome)).toBe(true);
  expect([backup, dirname(backup)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  expect((await root.shell(restore)).code).toBe(0);
  expect(JSON.parse(root.read("terraform.tfstate")).resources).toEqual(aged.resources);
});

test("without --state, the state is not touched", async () => {
  const root = await blocked();
  const state = root.read("terraform.tfstate");
  expect((await root.shell(`${FIX} tfplan`)).stdout).toContain("add --state");
  expect(root.read("terraform.tfstate")).toBe(state);
});

test("a shifted count becomes for_each", async () => {
  const source = (names) =>
    `variable "names" {\n  default = ${names}\n}\n${store("site", "count            = length(var.names)\n  triggers_replace = var.names[count.index]")}`;
  const root = await rootAfter(dist, { "main.tf": source('["a", "b", "c"]') }, { "main.tf": source('["b", "c"]') });
  await root.shell("git init -q");
  await root.plan();
  expect((await root.shell(`${FIX} --verify --address terraform_data.site tfplan`)).code).toBe(0);
  expect(Object.values((await root.plan()).actions)).toEqual(["delete"]);
  await root.run("fmt", "-check");
});

async function expectRefusal(root, words, prefix = "") {
  const before = root.files();
  const { code, stderr } = await root.shell(`${prefix}${FIX} --state ${NAMED} plan.json`);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(words) });
  expect(root.files()).toEqual(before);
  expect(readdirSync(root.cwd).filter((name) => name.includes("plansift"))).toEqual([]);
}

test("a locked state leaves all as it was", async () => {
  const root = await blocked();
  // An apply that waits for its "yes" holds the lock.
  const holder = spawn(inLab("tf115/bin/terraform"), ["apply"], { cwd: root.cwd, env: { CHECKPOINT_DISABLE: "1" } });
  onTestFinished(() => holder.kill("SIGKILL") && once(holder, "close"));
  await vi.waitUntil(() => existsSync(join(root.cwd, ".terraform.tfstate.lock.info")), 30_000);
  await expectRefusal(root, "The state is locked");
});

test("a state that has moved on leaves all as it was", async () => {
  const root = await blocked();
  await root.run("apply", "-auto-approve", "-target=random_pet.name");
  await expectRefusal(root, "no longer matches");
});

test("with many plans, a failure says which states were done", async () => {
  const [first, second] = [await blocked(), await blocked()];
  await second.run("apply", "-auto-approve", "-target=random_pet.name");
  const before = second.files();
  const { code, stderr } = await first.shell(`${FIX} --state plan.json ${join(second.cwd, "plan.json")}`);
  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringContaining("Only the state of plan.json was repaired."),
  });
  expect(second.files()).toEqual(before);
  expect((await first.plan()).actions).not.toHaveProperty(["random_pet.name"]);
});

test("a disk that takes no more leaves all as it was", async () => {
  const root = await blocked();
  for (const blocks of [0, 1]) await expectRefusal(root, "could not be written", `ulimit -f ${blocks}; `);
});

test.each(["state pull", "state push", "plan -input=false"])(
  "a kill after %s leaves files and state whole",
  async (step) => {
    const root = await blocked();
    root.write("killer", `#!/bin/sh\nterraform "$@"\n[ "$1 $2" != "${step}" ] || kill -9 $PPID\n`);
    chmodSync(join(root.cwd, "killer"), 0o755);
    const killed = await root.shell(`${FIX} --verify --state ${NAMED} --terraform-command ./killer plan.json; echo $?`);
    expect(killed.stdout).toMatch(/137\n$/);
    expect(root.files()).toMatchObject(
      step.startsWith("state") ? EDITED : { "a.tf": FILES["a.tf"], "b.tf": FILES["b.tf"] },
    );
    expect((await root.plan()).ids).toEqual(root.ids);
    await root.shell(`${FIX} --state ${step.startsWith("state") ? NAMED : ""} plan.json`);
    expect((await root.plan()).actions).toEqual({});
  },
);
