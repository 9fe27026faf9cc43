import { appendFileSync, cpSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, folderWith, freshBundles, ROOT } from "../support/process.ts";

const DIST = freshBundles();

test("another checkout, with a linked node_modules, builds the same bytes until its source changes", async () => {
  const cwd = folderWith();
  for (const path of ["src", "scripts", "package.json", "tsconfig.json"]) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  }
  symlinkSync(realpathSync(join(ROOT, "node_modules")), join(cwd, "node_modules"), "junction");
  const check = () =>
    execute(process.execPath, ["scripts/bundle.js", "--check", "--no-library", "--out", DIST], { cwd });
  expect(await check()).toMatchObject({ code: 0, stderr: "" });

  appendFileSync(join(cwd, "src/cli.ts"), "console.log();\n");
  expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining("source: cli.js.") });
});
