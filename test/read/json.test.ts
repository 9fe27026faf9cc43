import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { parseAddress, splitAddress } from "../../src/plan/address.ts";
import { canonicalDecimal } from "../../src/plan/decimal.ts";
import { readPlan } from "../support/read.ts";
import { UNKNOWN } from "../../src/plan/value.ts";
import { analyseText, entry, planText, reportOn, said, update } from "../support/plan.ts";

describe("what is not a plan", () => {
  test.each([
    ["", "empty"],
    [" \n", "empty"],
    ['{"format_version":"1.2","resource_changes":[{"addr', "cut off"],
    ['{"format_version":"1.0","values":{"root_module":{}}}', "state, not a plan"],
    ['{"format_version":"1.0"}', "state, not a plan"],
    ['{"version":4,"serial":3,"lineage":"x","resources":[]}', "state file"],
    ['{"meta":{},"encrypted_data":"AA==","encryption_version":"v0"}', "encrypted"],
    ['{"remote_plan_format":1,"run_id":"run-1"}', "HCP Terraform"],
    ['{"format_version":"1.0","valid":true}', "validate"],
    ["{}", "not a Terraform plan"],
    ['{"format_version":"2.0","resource_changes":[]}', "Upgrade plansift"],
    ['{"format_version":"1.2","plan_format_version":1,"resource_changes":[]}', "`plan_format_version`"],
    ['{"format_version":"1.2","resource_changes":{}}', "`resource_changes` is missing or has the wrong type"],
    ['{"format_version":"1.2","resource_changes":[{"address":"a.b","type":"a"}]}', "`resource_changes[0].change`"],
    ['{"format_version":"2.0","resource_changes":{}}', "Upgrade plansift"],
    ['{"resource_changes":[null]}', "`resource_changes[0]` is"],
    ['{"resource_changes":[],"errored":null}', "`errored` is"],
    ['{"output_changes":{"a":{"actions":[1]}}}', "`output_changes.actions` is"],
    [
      '{"resource_changes":[{"address":"a.b","type":"a","change":{"actions":[],"replace_paths":[[{}]]}}]}',
      "`resource_changes[0].change.replace_paths` is",
    ],
  ])("%j is refused: %s", (text, cause) => {
    expect(() => readPlan(text)).toThrow(InputError);
    expect(() => readPlan(text)).toThrow(cause);
  });

  test("an error quotes nothing from the file", () => {
    expect(() => readPlan('{"password": hunter2-hunter2}')).toThrow(/^(?!.*hunter2)/s);
  });

  test("values nested too deeply are refused", () => {
    const text = planText([update("a_b.c", { x: "DEEP" }, {})]).replace('"DEEP"', "[".repeat(1e5) + "]".repeat(1e5));
    expect(() => readPlan(text)).toThrow("levels deep");
  });
});

describe("actions", () => {
  test.each([
    [["create"], "create"],
    [["update"], "update"],
    [["delete"], "delete"],
    [["forget"], "forget"],
    [["delete", "create"], "replace"],
    [["create", "delete"], "replace"],
    [["create", "forget"], "replace"],
    [["forget", "create"], "replace"],
    [["transmute"], "unknown"],
    [[], "unknown"],
  ])("%j is reported as %s", (actions, action) => {
    expect(reportOn([entry("a_b.c", actions, { x: 1 }, { x: 2 })]).changes).toMatchObject([
      { action, verdict: "real" },
    ]);
  });

  test("an unknown action on a database blocks", () => {
    expect(said(reportOn([entry("aws_db_instance.a", ["transmute"], {}, {})]).changes[0])).toBe("real/low/risky");
  });

  test("a replacement that forgets the old object loses nothing", () => {
    const [change] = reportOn([entry("aws_db_instance.a", ["create", "forget"], { x: null }, { x: "" })]).changes;
    expect([change.risky, change.loss]).toEqual([false, undefined]);
  });

  test("a no-op is listed only if it moves or imports, and data sources never are", () => {
    const { changes } = reportOn([
      entry("a_b.same", ["no-op"], {}, {}),
      entry("a_b.moved", ["no-op"], {}, {}, { previous_address: "a_b.old" }),
      entry("a_b.imported", ["no-op"], {}, {}, { importing: { id: "x" } }),
      entry("data.a_b.c", ["read"], null, {}),
      { ...entry("a_b.e", ["open"], null, {}), mode: "ephemeral" },
    ]);
    expect(changes.map(({ address, action }) => `${address} ${action}`)).toEqual([
      "a_b.imported import",
      "a_b.moved move",
    ]);
  });

  test.each([
    ["replace_because_tainted", "real/high"],
    ["replace_by_request", "real/high"],
    ["replace_by_triggers", "real/low/risky"],
    ["replace_for_a_future_reason", "real/low/risky"],
  ])("a spurious forcing difference beside %s is %s", (action_reason, verdict) => {
    const more = { action_reason, replace_paths: [["x"]] };
    expect(
      said(reportOn([entry("aws_db_instance.a", ["delete", "create"], { x: null }, { x: [] }, more)]).changes[0]),
    ).toBe(verdict);
  });

  test("a moved block without a target is in doubt", () => {
    const more = { action_reason: "delete_because_no_move_target" };
    expect(said(reportOn([entry("aws_db_instance.a", ["delete"], {}, null, more)]).changes[0])).toBe("real/low/risky");
  });

  test("deferred changes and provider actions are said", () => {
    const report = reportOn([], { deferred_changes: [{}], action_invocations: [{}] });
    expect(report).toMatchObject({ complete: false, hasChanges: true });
    expect(report.notes).toHaveLength(2);
  });

  test("drift without an address gets one from its parts", () => {
    const drift = { module_address: "module.m", type: "a_b", name: "c", index: "k", change: { actions: ["delete"] } };
    expect(reportOn([], { resource_drift: [drift] }).drift[0].address).toBe('module.m.a_b.c["k"]');
  });
});

describe("values", () => {
  test("unknown masks are merged in, and only `true` counts", () => {
    const change = {
      actions: ["update"],
      after: { list: ["a", null], known: [] },
      after_unknown: { id: true, list: [false, true], known: [], map: {} },
    };
    const [{ after }] = readPlan(planText([{ address: "a.b", type: "a", change }])).resources;
    expect(after).toEqual({ id: UNKNOWN, list: ["a", UNKNOWN], known: [] });
  });

  test("a key named like a property of every object is a key", () => {
    const text = planText([update("a_b.c", { tags: { constructor: "x", KEY: "1" } }, { tags: { KEY: "2" } })]);
    const { differences } = analyseText(text.replaceAll("KEY", "__proto__")).changes[0];
    expect(differences.map(({ path }) => path).sort()).toEqual(["tags.__proto__", "tags.constructor"]);
  });

  test.each([
    ["1.50", "1.5"],
    ["8.64e+07", "86400000"],
    ["-0.0", "0"],
    ["1e-3", "0.001"],
    ["1e999999999", "0.1e1000000000"],
    ["1.2.3", undefined],
    [".", undefined],
  ])("%s is spelled %s", (text, canonical) => {
    expect(canonicalDecimal(text)).toBe(canonical);
  });
});

test("addresses split outside their keys", () => {
  expect(parseAddress('module.a["x\\"].y[\\"z"].data.b_c.d[0]')).toEqual({
    module: 'module.a["x\\"].y[\\"z"]',
    resource: "data.b_c.d",
    key: "[0]",
  });
  expect(splitAddress('a.b["open').at(-1)).toEqual({ name: "b", key: '["open' });
});
