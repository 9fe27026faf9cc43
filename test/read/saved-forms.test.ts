import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { gate } from "../../src/gate/gate.ts";
import { renderJson } from "../../src/render/json.ts";
import { entry, planText, update } from "../support/plan.ts";
import { inputFile } from "../support/process.ts";
import { fixture, FORMS, plansOf, prefixed, pretty, unit, wrapped } from "../support/saved.ts";

const RISKY = fixture("classic-pet-separator-db");
const RISKY_TEXT = fixture("classic-pet-separator-db", "plan.txt");
const REAL = fixture("classic-pet-twin-length");
const QUIET = fixture("core-no-changes");
const STATE = '{"format_version":"1.0","values":{}}';

const read = (content) => plansOf({ p: content });
const outline = async (content) =>
  (await read(content)).map(({ name, error, changes }) => `${name}: ${error ?? changes.length}`);
const without = (json, ...keys) =>
  JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(json)).filter(([key]) => !keys.includes(key))));

describe.each(Object.entries(FORMS))("%s", (_, save) => {
  test("gives the report of the clean plan", async () => {
    const clean = await read(RISKY);
    expect(clean[0].changes.some(({ risky }) => risky)).toBe(true);
    expect(await read(save(RISKY))).toEqual(clean);
  });

  test("gives the report of the clean saved report", async () => {
    const report = renderJson(gate(await plansOf({ prod: RISKY }), ["risky"])).trimEnd();
    const clean = await read(report);
    expect(clean).toMatchObject([{ name: "prod", errored: false }]);
    expect(await read(save(report))).toEqual(clean);
  });
});

test("a tar archive is named as the cause", async () => {
  const header = `${"plan.json".padEnd(257, "\0")}ustar  `.padEnd(512, "\0");
  expect(await outline(gzipSync(header + RISKY))).toEqual([expect.stringContaining("tar archive")]);
});

test.each([
  ["indented", (all) => all.map((one) => JSON.stringify(one, null, 2)).join("\n"), "stream that was reformatted"],
  ["as a list", (all) => JSON.stringify(all, null, 2), "stream that was reformatted"],
  ["behind a prefix", (all) => all.map((one) => `[a] b> ${JSON.stringify(one)}`).join("\n"), "know the prefix"],
])("a stream that is saved %s is an error that says so", async (_, save, cause) => {
  const lines = fixture("classic-dynamodb-gsi-reorder-3", "plan.jsonl").trim().split("\n");
  expect(await outline(save(lines.map((line) => JSON.parse(line))))).toEqual([expect.stringContaining(cause)]);
});

test("what is spelled like a colour code is still a difference", async () => {
  const json = planText([update("a_b.c", { x: "a^[[0m" }, { x: "a" })]);
  expect(await read(prefixed("03:04:05 ", json))).toEqual(await read(json));
});

test("a byte that is not UTF-8 is a replacement character", async () => {
  const json = planText([update("a_b.c", { x: "é" }, { x: "e" })]);
  expect(await read(Buffer.from(json, "latin1"))).toEqual(await read(json.replaceAll("é", "\ufffd")));
});

test("a loss that only such bytes explain does not pass", async () => {
  const sides = [{ identifier: "é" }, { identifier: "è" }];
  const json = planText([
    entry("aws_db_instance.a", ["delete", "create"], ...sides, { replace_paths: [["identifier"]] }),
  ]);
  expect(await read(Buffer.from(json, "latin1"))).toMatchObject([{ changes: [{ risky: true }] }]);
});

test.each([
  ["without configuration and prior_state", without(RISKY, "configuration", "prior_state")],
  [
    "redacted by HCP Terraform",
    JSON.stringify({
      plan_format_version: "1.2",
      resource_changes: JSON.parse(RISKY).resource_changes,
      provider_format_version: "1.0",
      provider_schemas: {},
    }),
  ],
])("a plan %s still blocks", async (_, json) => {
  const [{ changes }] = await read(json);
  expect(changes.filter(({ risky }) => risky)).toMatchObject([{ type: "aws_db_instance" }]);
});

test("a redacted plan with nothing to do is a plan", async () => {
  const json = '{"plan_format_version":"1.2","provider_format_version":"1.0","provider_schemas":{}}';
  expect(await outline(json)).toEqual(["p: 0"]);
});

test("a text plan whose lines end in a bare CR is read", async () => {
  expect(await read(`${RISKY_TEXT.replaceAll("\n", "\r")}\n`)).toEqual(await read(RISKY_TEXT));
});

test("a refresh-only plan may be applyable with no drift, unless it shows a loss", async () => {
  const json = readFileSync(inputFile("refresh-only.json"), "utf8");
  expect(await outline(json)).toEqual(["p: 0"]);
  const root = JSON.parse(json);
  root.configuration.root_module.resources.pop();
  expect(await outline(JSON.stringify(root))).toEqual([expect.stringContaining("damaged or filtered")]);
});

describe("several documents", () => {
  test.each([
    [`${RISKY}\n${QUIET}\n`],
    [RISKY + QUIET],
    [pretty(RISKY) + pretty(QUIET)],
    [`\ufeff${pretty(RISKY)}\r\n\ufeff${QUIET}`],
    [`${wrapped(RISKY)}\n${wrapped(QUIET)}`],
    [Buffer.concat([gzipSync(RISKY), gzipSync(QUIET)])],
  ])("are named by position: %#", async (content) => {
    expect(await outline(content)).toEqual(["p#1: 2", "p#2: 0"]);
  });

  test("are named by unit, even where their lines are mixed", async () => {
    const [a, b] = [unit("prod", pretty(RISKY)).split("\n"), unit("dev", pretty(QUIET)).split("\n")];
    const mixed = [...a.flatMap((line, index) => [line, b[index] ?? ""]), ...b.slice(a.length), unit("dev", QUIET)];
    expect(await outline(mixed.join("\n"))).toEqual(["p#prod: 2", "p#dev: 0", "p#dev#2: 0"]);
  });

  test("have names of their own, whatever their labels", async () => {
    const plans = await read([unit("1", QUIET), QUIET, unit("a#2", QUIET), unit("a", `${QUIET}\n${QUIET}`)].join("\n"));
    expect(plans.map(({ name }) => name)).toEqual(["p#1", "p#2", "p#a#2", "p#a", "p#a#3"]);
  });

  test.each([
    ["cut off", `${REAL.slice(0, 900)}\n`, "cut off"],
    ["cut off with no line break", REAL.slice(0, 900), "cut off"],
    ["pretty and cut off", `${pretty(REAL).slice(0, 900)}\n`, "cut off"],
    ["cut off at once", '{"for\n', "cut off"],
    ["without its start", `${REAL.slice(900)}\n`, "cut off"],
    ["pretty and without its start", `${pretty(REAL).slice(900)}\n`, "cut off"],
    ["state", `${STATE}\n`, "state, not a plan"],
    ["no plan", '{"a":1}\n', "not a Terraform plan"],
  ])("one that is %s fails, and the whole ones are reported", async (_, bad, cause) => {
    const lines = await outline(`${QUIET}\n${bad}${RISKY}`);
    expect(lines).toEqual(["p#1: 0", expect.stringMatching(new RegExp(`^p#2: At line \\d+: .*${cause}`)), "p#3: 2"]);
  });

  test("take plan-name in place of the file's name", async () => {
    const plans = await plansOf({ p: RISKY + QUIET }, { planName: "all" });
    expect(plans.map(({ name }) => name)).toEqual(["all#1", "all#2"]);
  });

  test.each([
    [{ "envs/a/anything": QUIET }, "envs/a", []],
    [{ log: unit("dev", QUIET) }, "dev,prod", ["prod"]],
    [{ log: `${unit("dev", QUIET)}\n${unit("prod", QUIET)}` }, "dev,prod", []],
  ])("answer to expected-plans: %#", async (files, expectedPlans, missing) => {
    const plans = await plansOf(files, { expectedPlans });
    expect(plans.filter(({ errored }) => errored).map(({ name }) => name)).toEqual(missing);
  });

  test("find their source in their units", async () => {
    const source = { "live/db/terragrunt.hcl": "", "live/db/main.tf": fixture("classic-pet-separator-db", "main.tf") };
    const log = `${unit("db", RISKY)}\n${unit("app", RISKY)}`;
    const plans = await plansOf({ ...source, "live/log": log }, { planFiles: ["live/log"] });
    expect(plans.map((plan) => JSON.stringify(plan).includes("live/db/main.tf"))).toEqual([true, false]);
  });
});

describe("a log with text", () => {
  test("that is the same plan as its JSON gives the JSON's report", async () => {
    expect(await read(`${RISKY_TEXT}\n{\n  "Account": "1"\n}\n${RISKY}`)).toEqual(await read(RISKY));
    expect(await read(`${fixture("classic-pet-separator-db", "plan.jsonl")}\n${RISKY}`)).toEqual(await read(RISKY));
  });

  test.each([
    ["another plan", `${RISKY_TEXT}\n${QUIET}`, ["p#1: 0", "p#2: 2"]],
    ["one more plan", `${RISKY_TEXT}\n${RISKY_TEXT}\n${RISKY}`, ["p#1: 2", "p#2: 2"]],
    ["another unit's plan", `${unit("a", RISKY_TEXT)}\n${unit("b", RISKY)}`, ["p#b: 2", "p#a: 2"]],
    ["a cut-off plan", `${RISKY_TEXT.replace(/^Plan:[^]*/m, "")}\n${RISKY}`, ["p#1: 2", /cut off/]],
    ["an error", `${QUIET}\nError: No value for required variable`, ["p#1: 0", /shows an error/]],
    ["cut-off JSON", `${RISKY_TEXT}\n${RISKY.slice(0, 99)}`, [/cut off/, "p#2: 2"]],
  ])("and %s hides neither", async (_, log, expected) => {
    expect(await outline(log)).toEqual(expected.map((line) => expect.stringMatching(line)));
  });

  test.each([[QUIET], [pretty(QUIET)]])("takes JSON in a heredoc for a value: %#", async (json) => {
    const text = [
      "Terraform will perform the following actions:",
      "  # a_b.c will be created",
      '  + resource "a_b" "c" {',
      "      + body = <<-EOT",
      prefixed(" ".repeat(12), json),
      "        EOT",
      "    }",
      "Plan: 1 to add, 0 to change, 0 to destroy.",
    ];
    expect(await outline(text.join("\n"))).toEqual(["p: 1"]);
  });
});

test.each([
  [wrapped(QUIET, 1)],
  [`${QUIET}\n::error::OpenTofu exited with code 1.`],
  [`${QUIET}::debug::exitcode: 1`],
  [`${QUIET}\n2026-01-02T03:04:05Z ##[error]Process completed with exit code 1.`],
  [`${QUIET}\n{"time":"2026-01-02T03:04:05Z","level":"error","msg":"Unit b failed"}`],
])("a command that failed does not pass: %#", async (log) => {
  expect(await outline(log)).toEqual(["p#1: 0", expect.stringContaining("a command failed")]);
});

test.each([
  [" \r\n", "empty"],
  ["\ufeff", "empty"],
  ["Initializing the backend...\n", "holds no plan"],
  ["plan.json\0\0\0\0", "neither text"],
  [wrapped("", 1), "exit code 1"],
  [wrapped(STATE), "state, not a plan"],
  [`[${QUIET}]`, "JSON list"],
  [RISKY.slice(0, -1), "cut off"],
  [gzipSync(RISKY).subarray(0, -9), "gzip data is cut off"],
])("what is no plan says why: %#", async (content, cause) => {
  expect(await outline(content)).toEqual([expect.stringMatching(new RegExp(`^p: .*${cause}`))]);
});
