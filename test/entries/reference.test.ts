import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readFlags } from "../../src/settings/flags.ts";
import { readInputs, readRerunInputs } from "../../src/settings/inputs.ts";
import { COMMENT_MODES, FAIL_ON, FORMATS } from "../../src/settings/settings.ts";

const { inputs, outputs } = parse(readFileSync("action.yml", "utf8"));

const spans = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span);

/** The rows of the table whose first column has this title. */
function table(title) {
  const tables = readFileSync("docs/config.md", "utf8")
    .match(/(^\|.*\n)+/gm)
    .map((text) => text.match(/.+/g).map((line) => line.split(/\s*(?<!\\)\|\s*/).slice(1, -1)));
  return tables.find(([head]) => head[0] === title).slice(2);
}
const namesIn = (rows) => rows.flatMap(([first]) => spans(first));

/** Inputs and flags share a table. Each side's rows are its name, the default and the meaning. */
const INPUT_ROWS = table("Input").flatMap(([input, , ...rest]) => (input ? [[input, ...rest]] : []));
const FLAG_ROWS = table("Input").flatMap(([, flag, ...rest]) => (spans(flag).length > 0 ? [[flag, ...rest]] : []));

/** A default that is a value stands alone in a code span. Any other is described in words. */
const defaultsIn = (rows) =>
  Object.fromEntries(rows.filter(([, cell]) => /^`[^`]+`$/.test(cell)).map((row) => spans(row[0] + row[1])));

function helpOptions() {
  const entries = (readFlags(["--help"], {}) as string)
    .split("Options:\n")[1]
    .split("\n\n")[0]
    .split(/^ {2}(?=-)/m)
    .slice(1);
  return Object.fromEntries(entries.map((entry) => [/--[\w-]+/.exec(entry)[0], entry.replace(/\s+/g, " ")]));
}

test("action.yml, the action and its page have the same inputs", () => {
  const asked = new Set();
  readInputs((name) => (asked.add(name), name === "plan-file" ? "plan.json" : ""), {});
  readRerunInputs((name) => (asked.add(name), ""), { GITHUB_EVENT_NAME: "issue_comment" });
  const declared = Object.keys(inputs).sort();
  expect([...asked].sort()).toEqual(declared);
  expect(namesIn(INPUT_ROWS).sort()).toEqual(declared);
});

test("action.yml and the action's page have the same outputs", () => {
  expect(namesIn(table("Output")).sort()).toEqual(Object.keys(outputs).sort());
});

test("action.yml, the action and its page have the same defaults", () => {
  const values = Object.entries(inputs).filter(([, input]) => input.default && !String(input.default).includes("${{"));
  const declared = Object.fromEntries(values.map(([name, input]) => [name, String(input.default)]));
  expect(defaultsIn(INPUT_ROWS)).toEqual(declared);
  const settingsWith = (given) => readInputs((name) => ({ ...given, "plan-file": "plan.json" })[name] ?? "", {});
  expect(settingsWith(declared)).toEqual(settingsWith({}));
  const required = Object.keys(inputs).filter((name) => inputs[name].required);
  expect(namesIn(INPUT_ROWS.filter(([, cell]) => cell === "required"))).toEqual(required);
});

test("--help, the CLI and its page have the same options and defaults", () => {
  const help = helpOptions();
  expect(namesIn(FLAG_ROWS).sort()).toEqual(Object.keys(help).sort());
  const documented = defaultsIn(FLAG_ROWS);
  const told = Object.entries(help).flatMap(([flag, text]) => {
    const value = /\(default: (\S+)\)/.exec(text)?.[1];
    return value === undefined ? [] : [[flag, value]];
  });
  expect(told.length).toBeGreaterThan(0);
  expect(documented).toMatchObject(Object.fromEntries(told));
  const base = ["plan.json", "--comment", "--repo", "example/infra", "--pr-number", "7"];
  // A switch is off by being left out.
  const valued = Object.entries(documented).filter(([, value]) => value !== "false");
  expect(readFlags([...base, ...valued.flat()], {})).toEqual(readFlags(base, {}));
});

test("every input has a flag, but those that the CLI takes another way", () => {
  const flags = Object.keys(helpOptions());
  expect(Object.keys(inputs).filter((name) => !flags.includes(`--${name}`))).toEqual([
    "plan-file",
    "github-token",
    "applied-plan",
    "job-name",
  ]);
});

test.each([
  ["--fail-on", "fail-on", FAIL_ON],
  ["--comment-when", "comment", COMMENT_MODES],
  ["--format", undefined, FORMATS],
])("every value of %s is told everywhere", (flag, input, values) => {
  const texts = [helpOptions()[flag], FLAG_ROWS.find(([first]) => first === `\`${flag}\``)[2]];
  if (input) {
    texts.push(inputs[input].description);
    expect(namesIn(table(`\`${input}\``))).toEqual(values);
  }
  for (const text of texts) expect(text.split(/[^\w-]+/)).toEqual(expect.arrayContaining([...values]));
});
