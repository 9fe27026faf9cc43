import { expect, test } from "vitest";
import { EXPRESSIONS } from "../support/expressions.ts";
import { folderWith, succeed } from "../support/process.ts";
import { inLab } from "./lab.ts";
import { terraformEnvironment } from "./terraform.ts";

test("real Terraform gives each expression the value that the replay gives it", async () => {
  const outputs = EXPRESSIONS.map(([text], index) => `output "n${index}" {\n  value = ${text}\n}\n`);
  const options = { cwd: folderWith({ "main.tf": outputs.join("") }), env: terraformEnvironment({}) };
  const terraform = (...args) => succeed(inLab("tf115", "bin", "terraform"), args, options);
  await terraform("apply", "-auto-approve");
  const values = JSON.parse(await terraform("output", "-json"));
  expect(EXPRESSIONS.map(([text], index) => [text, values[`n${index}`].value])).toEqual(EXPRESSIONS);
});
