import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Catalog } from "../../src/catalog/catalog.ts";
import { Fingerprints } from "../../src/report/fingerprint.ts";
import { Redactor } from "../../src/report/redactor.ts";
import { Secrets } from "../../src/secrets/secrets.ts";
import { analyseText, create, destroy, keep, planText, replace, reportOn, reportOnRecorded } from "../support/plan.ts";
import { UNKNOWN, update } from "../support/plan.ts";
import { readPlan } from "../support/read.ts";

const DB = "aws_db_instance.orders";
const encrypt = (more = {}, after = {}, address = DB) =>
  replace(address, { id: "db-1", key: "a", size: 1, ...more }, { key: "b", size: 1, ...after }, ["key"]);
const fingerprint = (changes, name = "prod") => reportOn(changes, {}, { name }).changes.at(-1).fingerprint;

const fixture = (name) => readFileSync(`test/fixtures/approvals/${name}.json`, "utf8");
const holder = (x) => keep("a_b.holder", { x }, { before_sensitive: { x: true } });

/** Of the last change, with all other changes but the unchanged as its roots, whatever the verdicts would be. */
function withRoots(...changes) {
  const plan = readPlan(planText(changes));
  const prints = new Fingerprints(new Redactor(new Secrets(plan, new Catalog([])), false), "prod");
  const roots = plan.resources.slice(0, -1).filter(({ action }) => action !== "no-op");
  const change = { resource: plan.resources.at(-1), outcome: { verdict: "spurious", roots }, risk: {}, weakenings: [] };
  return prints.of(change, undefined).fingerprint;
}

const expectDistinct = (all) => expect(all).toEqual([...new Set(all)]);

test("a stored approval keeps its fingerprint in every release", () => {
  const changes = [
    ...reportOnRecorded("classic-pet-separator-db").changes,
    reportOnRecorded("classic-dynamodb-gsi-reorder-3").changes[0],
  ];
  expect(changes.map(({ former }) => former)).toEqual(
    ["5ae16ff43d0b1e91", "d89d1f7047d416d0", "6376dd8675a57a4f"].map((fingerprint) => ({ fingerprint })),
  );
  expect([
    ...changes.map((change) => change.fingerprint),
    withRoots(holder("made-up-7f3k"), encrypt({ id: "made-up-7f3k" })),
  ]).toMatchInlineSnapshot(`
    [
      "853678e94ab62ec1",
      "ca000000e7171ade",
      "2c9ab3ad0c322048",
      "317d953137601cf2",
    ]
  `);
});

test.each(JSON.parse(fixture("pairs")))("$a and $b: $why", ({ a, b, type, same }) => {
  const [first, second] = [a, b].map(
    (name) => analyseText(fixture(name)).changes.find((change) => change.type === type && change.loss).fingerprint,
  );
  expect(first === second).toBe(same);
});

test("it differs for another environment, object or cause", () => {
  const long = "x".repeat(500);
  const all = [
    fingerprint([encrypt()]),
    fingerprint([encrypt()], "staging"),
    fingerprint([encrypt({}, {}, "aws_db_instance.other")]),
    fingerprint([encrypt({ id: "db-2" })]),
    fingerprint([encrypt({}, { key: `${long}1` })]),
    fingerprint([encrypt({}, { key: `${long}2` })]),
    fingerprint([{ ...encrypt(), action_reason: "replace_because_tainted" }]),
    fingerprint([destroy(DB, { id: "db-1" })]),
    fingerprint([destroy(DB, { id: "db-1" }, { deposed: "0a1b" })]),
  ];
  expect(all.filter((one) => /^[\da-f]{16}$/.test(one))).toEqual([...new Set(all)]);
});

test("it ignores edits that ride along, and the rest of the plan", () => {
  expect(fingerprint([update("aws_a.b", { x: 1 }, { x: 2 }), encrypt({}, { size: 2 })])).toBe(fingerprint([encrypt()]));
});

test("it holds what changes in each root cause, in any order", () => {
  const pet = (name, separator) =>
    replace(`random_pet.${name}`, { id: "x", separator: null }, { separator }, ["separator"]);
  expectDistinct([[], [pet("a", "")], [pet("a", "-")], [pet("b", "")]].map((roots) => withRoots(...roots, encrypt())));
  expect(withRoots(pet("a", ""), pet("b", ""), encrypt())).toBe(withRoots(pet("b", ""), pet("a", ""), encrypt()));
});

test("it holds the safeguards of the old object, and no other value", () => {
  const of = (values) => withRoots(destroy(DB, { id: "db-1", ...values }));
  expectDistinct([of({}), of({ deletion_protection: true }), of({ skip_final_snapshot: false })]);
  expect(of({ deletion_protection: false, instance_class: "large" })).toBe(of({}));
});

test("it tells plain creates and updates apart", () => {
  const edit = (after, before = {}) =>
    update(DB, { id: "1", a: 1, b: 1, ...before }, { id: "1", a: 1, b: 1, ...after });
  const changes = [
    create(DB, { a: 1 }),
    create(DB, { a: 2 }),
    edit({ a: 2 }),
    edit({ a: UNKNOWN }),
    edit({ b: UNKNOWN }),
  ];
  expectDistinct(changes.map((change) => withRoots(change)));
  expect(withRoots(edit({ a: UNKNOWN }, { a: 5 }))).toBe(withRoots(edit({ a: UNKNOWN })));
});

describe("secrets", () => {
  const base64 = (text) => Buffer.from(text).toString("base64");
  const forcing = (key, before = {}) => encrypt(before, { key });
  const marked = (x) => replace("a_b.root", { x: "" }, { x }, ["x"], { after_sensitive: { x: true } });

  test.each([
    ["named", (secret, rest) => [forcing({ password: secret, rest })]],
    ["copied from elsewhere", (secret, rest) => [holder(`${secret}-9Kw`), forcing(`${rest}/${secret}-9Kw`)]],
    ["copied from the change itself", (secret, rest) => [forcing(`${rest} ${secret}`, { password: secret })]],
    ["copied from a root cause", (secret, rest) => [marked(secret), forcing(`${rest} ${secret}`)]],
    ["copied as a key", (secret, rest) => [marked(secret), forcing({ [secret]: rest })]],
    ["in a URL", (secret, rest) => [forcing(`postgres://app:${secret}@${rest}/db`)]],
    ["in a script", (secret, rest) => [forcing(base64(`DB_PASSWORD=${secret}\nrun ${rest}`))]],
    ["encoded", (secret, rest) => [marked(secret), forcing(`echo ${base64(secret)}\nrun ${rest}`)]],
  ])("one that is %s is left out, and the rest of its value is not", (_, changes) => {
    expect(withRoots(...changes("hunt3r", "a"))).toBe(withRoots(...changes("s3same", "a")));
    expect(withRoots(...changes("hunt3r", "a"))).not.toBe(withRoots(...changes("hunt3r", "b")));
  });

  test.each(["orders", "production", "20", "made-up-7f3k"])("%j elsewhere in the plan changes nothing", (secret) => {
    const change = encrypt({ id: "production-orders", key: 20 }, { key: "orders" }, `${DB}["production"]`);
    expect(withRoots(holder(secret), change)).toBe(withRoots(change));
  });

  test.each([
    ["a copy in its key", (secret) => [holder(secret), destroy(`${DB}["${secret}"]`, {})]],
    ["a password in its key", (secret) => [destroy(`${DB}["https://a:${secret}@db"]`, {})]],
    ["a copy in its id", (secret) => [holder(secret), destroy(DB, { id: `db/${secret}` })]],
    ["a marked id", (secret) => [destroy(DB, { id: secret }, { before_sensitive: { id: true } })]],
  ])("objects that differ only by %s are told apart", (_, changes) => {
    expectDistinct(["made-up-7f3k", "made-up-2m9q"].map((secret) => withRoots(...changes(secret))));
  });
});

test("a create has one too, since `fail-on: new` can block it", () => {
  expect(fingerprint([create(DB, {})])).toMatch(/^[\da-f]{16}$/);
});
