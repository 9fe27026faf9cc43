import { existsSync, readdirSync } from "node:fs";
import { join, win32 } from "node:path";
import { expect, test } from "vitest";
import { localDisk } from "../../src/read/disk.ts";
import { findPlanFiles } from "../../src/read/files.ts";
import { folderWith } from "../support/process.ts";

// These tests do not run on Windows. They pass in `path.win32`, over a folder that stands for the drives and shares.
const FILES = {
  "D:/a/infra/.git/HEAD": "",
  "D:/a/infra/envs/dev/plan.json": "dev",
  "D:/a/infra/envs/Prod/plan.json": "prod",
  "C:/Program Files (x86)/plans/one.json": "one",
  "server/share/infra/.git/HEAD": "",
  "server/share/infra/net/plan.json": "net",
};

function windowsDisk(top) {
  const stepsOf = (path) => path.split("\\").filter(Boolean);
  const spelled = (path) =>
    stepsOf(path).reduce((steps, step) => {
      const folder = join(top, ...steps);
      const names = existsSync(folder) ? readdirSync(folder) : [];
      return [...steps, names.find((name) => name.toLowerCase() === step.toLowerCase()) ?? step];
    }, []);
  const local = (path) => join(top, ...spelled(path));
  return {
    path: win32,
    exists: (path) => localDisk.exists(local(path)),
    read: (path) => localDisk.read(local(path)),
    realPath: (path) => (path.startsWith("\\\\") ? "\\\\" : "") + spelled(path).join("\\"),
    glob: (pattern, folder) => localDisk.glob(pattern, local(folder)),
  };
}

const DEV = { "envs/dev/plan.json": "dev" };
const PROD = { "envs/Prod/plan.json": "prod" };
const find = (patterns) => findPlanFiles(patterns, { cwd: "D:\\a\\infra", disk: windowsDisk(folderWith(FILES)) });

test.each([
  [["envs\\dev\\plan.json"], DEV],
  [[".\\envs\\*\\plan.json"], { ...PROD, ...DEV }],
  [["**\\plan.json"], { ...PROD, ...DEV }],
  [["D:\\a\\infra/envs/d*/plan.json"], DEV],
  [["d:/a/infra/envs\\{dev,test}\\plan.json"], DEV],
  [["\\a\\infra\\envs\\d*\\plan.json"], DEV],
  [["..\\infra\\envs\\d*\\plan.json"], DEV],
  [["d:\\A\\infra\\ENVS\\prod\\plan.json", "envs/Prod/plan.json"], PROD],
  [["c:\\Program Files (x86)\\plans\\*.json"], { "C:/Program Files (x86)/plans/one.json": "one" }],
  [["\\\\server\\share\\infra\\*\\plan.json"], { "net/plan.json": "net" }],
])("%j is read, and named with forward slashes", async (patterns, expected) => {
  const files = await find(patterns);
  expect(await Promise.all(files.map(async (file) => [file.name, String(await file.read())]))).toEqual(
    Object.entries(expected),
  );
});

test("what is not there is named with forward slashes too", async () => {
  expect(await find(["envs\\test\\plan.json", "stacks\\*.json"])).toMatchObject([
    { name: "envs/test/plan.json", absent: true },
    { name: "stacks/*.json", absent: true },
  ]);
});
