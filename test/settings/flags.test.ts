import { expect, test } from "vitest";
import { readFlags } from "../../src/settings/flags.ts";

test.each([
  [["--format", "json", "a"], { format: "json", planFiles: ["a"] }],
  [["a", "--format=json", "b"], { format: "json", planFiles: ["a", "b"] }],
  [["a", "--format", "text", "--format", "json"], { format: "json", planFiles: ["a"] }],
  [["--plan-name", "-odd", "-"], { planName: "-odd", planFiles: ["-"] }],
  [["--comment", "a", "--repo=x/y", "--pr-number=7"], { comment: "on-changes", planFiles: ["a"] }],
  [["--", "--format"], { format: "text", planFiles: ["--format"] }],
])("%j is read", (args, settings) => {
  expect(readFlags(args, {})).toMatchObject(settings);
});

test.each([
  [["--comment", "a", "-h"], /^Usage: plansift .*Exit codes:/s],
  [["--unheard-of", "--help"], /^Usage: plansift /],
  [["--help", "-V"], /^\d+\.\d+\.\d+\n$/],
])("%j is answered", (args, answer) => {
  expect(readFlags(args, {})).toMatch(answer);
});

test.each([
  [["--fromat", "json"], "unknown option '--fromat' (Did you mean --format?)"],
  [["--unheard-of", "--other"], "unknown option '--unheard-of'"],
  [["--constructor"], "unknown option '--constructor'"],
  [["-x"], "unknown option '-x'"],
  [["--comment=no"], "unknown option '--comment=no' (Did you mean --comment?)"],
  [["--format"], "option '--format <format>' argument missing"],
])("%j is a mistake", (args, message) => {
  expect(() => readFlags(args, {})).toThrow(`${message}. See plansift --help.`);
});

test("fix is a subcommand, and a plan of that name is given as a path", () => {
  expect(readFlags(["fix", "a", "--state", "b", "--", "-var", "x=1"], {})).toMatchObject({
    planFiles: ["a", "b"],
    state: true,
    planArguments: ["-var", "x=1"],
  });
  expect(readFlags(["./fix"], {})).not.toHaveProperty("planArguments");
  expect(readFlags(["fix", "--help"], {})).toContain("Usage: plansift fix");
  expect(() => readFlags(["fix", "--format", "json"], {})).toThrow("See plansift fix --help.");
  expect(() => readFlags(["--format", "json", "fix", "a"], {})).toThrow("Put fix before its options.");
});
