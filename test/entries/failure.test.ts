import { expect, test } from "vitest";
import { parseSettings } from "../../src/settings/settings.ts";
import { describeFailure } from "../../src/errors.ts";
import { run } from "../../src/run.ts";
import { NO_OWN_REPOSITORY } from "../support/process.ts";

const SECRET = "hunter2";

test.each([
  ["an error", new TypeError(`Cannot read ${SECRET}`)],
  ["a message that looks like a stack", new Error(`bad\n    at read (/${SECRET}.js:1:2)`)],
  ["a thrown string", SECRET],
])("%s is described without its text", (_, thrown) => {
  expect(describeFailure(thrown)).toContain("failed unexpectedly");
  expect(describeFailure(thrown)).not.toContain(SECRET);
});

test("an error's kind and place are told, for the bug report", () => {
  expect(describeFailure(new RangeError(SECRET))).toMatch(/RangeError at .*failure\.test\.ts:\d+:\d+/);
});

test.each(["stdin", "show"])("an exception in %s is exit 2, even with fail-on: never", async (part) => {
  const lines = [];
  const host = {
    cwd: process.cwd(),
    env: NO_OWN_REPOSITORY,
    show: async () => undefined,
    log: (level, line) => lines.push(`${level}: ${line}`),
    [part]: () => {
      throw new TypeError(SECRET);
    },
  };
  const planFiles = [part === "stdin" ? "-" : "examples/plans/separator.json"];
  const settings = parseSettings({ planFiles, failOn: "never", comment: "never" }, String);
  expect(await run(settings, host)).toMatchObject({ exitCode: 2 });
  expect(lines).toEqual([expect.stringMatching(/^error: .*failed unexpectedly/)]);
  expect(lines[0]).not.toContain(SECRET);
});
