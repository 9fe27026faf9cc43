import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { repositoryWith } from "../support/git.ts";
import { planText } from "../support/plan.ts";
import { changeOf, lost, resource, variables } from "./support.ts";

test("a unit whose old module cannot be read blocks, whatever its inputs were", async () => {
  const unit = (release, name) => ({
    "terragrunt.hcl": `terraform {\n source = "git::https://example.test/m.git?ref=${release}"\n}\ninputs = { name = "${name}" }`,
  });
  const base = { ...unit("v2", "old"), "main.tf": `variable "name" {}\n${resource("username = var.name")}` };
  const change = await changeOf(base, unit("v3", "new"), [lost()], variables({ name: "new" }));
  expect(change).toMatchObject({ blocking: true, origin: { kind: "module-upgrade" } });
});

test("so does a root in a submodule that was at another commit", async () => {
  const repository = repositoryWith({ a: "" });
  repository.write({ "inner/main.tf": resource('username = "old"') });
  const inner = repositoryWith({}, join(repository.cwd, "inner"));
  repository.commit();
  inner.commit({ "main.tf": resource('username = "new"') });
  repository.commit();
  rmSync(join(inner.cwd, ".git"), { recursive: true });
  inner.write({ "plan.json": planText([lost()]) });
  const { code, stdout } = await cli(["--base-ref=HEAD~", "inner/plan.json"], { cwd: repository.cwd });
  expect([code, stdout]).toEqual([1, expect.stringContaining("submodule at another commit")]);
});
