import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UNITS } from "../configuration/units.ts";
import { folderWith, succeed } from "../support/process.ts";
import { pathWith } from "./lab.ts";

test.each(Object.entries(UNITS))("Terragrunt gives the inputs that are expected for %s", async (_, [files, inputs]) => {
  const root = realpathSync(folderWith(files));
  const env = { PATH: pathWith("terragrunt", "tf115"), HOME: root };
  await succeed("git", ["init", "-q"], { cwd: root, env });
  const rendered = await succeed("terragrunt", ["render", "--json"], { cwd: join(root, "live/prod/db"), env });
  expect(JSON.parse(rendered.replaceAll(root, "ROOT")).inputs).toEqual(inputs);
});
