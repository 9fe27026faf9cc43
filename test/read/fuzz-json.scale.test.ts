import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../support/plan.ts";
import { itemsIn } from "../../src/read/open.ts";
import { InputError } from "../../src/errors.ts";
import { decode, unpacked } from "../../src/read/bytes.ts";
import { readPlan } from "../support/read.ts";
import { recorded } from "../support/process.ts";
import { fixture, FORMS, TEXT_FORMS } from "../support/saved.ts";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 6), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const CASES = [
  ...["classic-pet-separator-db", "classic-pet-twin-length", "classic-pet-separator-only"],
  ...readdirSync(dirname(recorded("any", "."))).filter((name) => name.startsWith("core-")),
];

const countOf = (plan) => plan.resources.filter(({ managed, action }) => managed && action !== "no-op").length;
/** A lost destruction does not show in a plan that is not `complete`, nor where its address is listed again. */
const PLANS = CASES.flatMap((name) => {
  try {
    const json = fixture(name);
    return JSON.parse(json).complete === true && !json.includes('"deposed"') && countOf(readPlan(json)) > 0
      ? [json]
      : [];
  } catch (error) {
    if (error.code === "ENOENT") return [];
    throw error;
  }
});

const plan = fc.nat(PLANS.length - 1).map((index) => PLANS[index]);
const form = (forms) => fc.constantFrom("clean", ...Object.keys(forms)).map((name) => forms[name] ?? String);
const fraction = fc.noBias(fc.nat(999_999)).map((millionths) => millionths / 1e6);
const at = (sequence, where) => Math.floor(where * sequence.length);

/** The changes that a passing run would have seen, or undefined if it fails. Any other error than ours is thrown. */
async function changesSeen(content) {
  try {
    const items = itemsIn(decode(unpacked(Buffer.from(content))));
    if (items.some((item) => !item.plan || item.plan.errored)) return undefined;
    for (const item of items) analyse(item.plan, { name: "fuzzed" });
    return items.reduce((total, item) => total + countOf(item.plan), 0);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function expectNothingLost(content, ...originals) {
  const wanted = originals.reduce((total, json) => total + countOf(readPlan(json)), 0);
  expect((await changesSeen(content)) ?? wanted).toBeGreaterThanOrEqual(wanted);
}

const check = (...parts) => fc.assert(fc.asyncProperty(...parts), RUNS);

test("the plans to be damaged pass as they are", async () => {
  expect(PLANS.length).toBeGreaterThan(5);
  for (const json of PLANS) expect(await changesSeen(json)).toBe(countOf(readPlan(json)));
});

test("a cut file loses nothing unnoticed", () =>
  check(plan, form(FORMS), fraction, fc.boolean(), (json, save, where, keepsStart) => {
    const bytes = Buffer.from(save(json));
    const cut = at(bytes, where);
    return expectNothingLost(keepsStart ? bytes.subarray(0, cut) : bytes.subarray(cut), json);
  }));

test("a cut plan among whole ones fails", () =>
  check(plan, plan, form(TEXT_FORMS), fraction, fc.constantFrom("", "\n"), async (whole, json, save, where, gap) => {
    const cut = json.slice(0, Math.max(1, at(json, where)));
    for (const documents of [
      [save(whole), "\n", cut],
      [cut, gap, whole],
      [whole, gap, cut, "\n", save(whole)],
    ]) {
      expect(await changesSeen(documents.join(""))).toBeUndefined();
    }
  }));

test("a plan with a stretch missing or repeated loses nothing unnoticed", () =>
  check(
    plan,
    form(TEXT_FORMS),
    fraction,
    fc.noBias(fc.integer({ min: -2000, max: 2000 })),
    (json, save, where, jump) => {
      const text = save(json);
      const from = at(text, where);
      return expectNothingLost(text.slice(0, from) + text.slice(Math.max(0, from + jump)), json);
    },
  ));

test("the start of one plan with the end of another does not crash", () =>
  check(plan, plan, fraction, fraction, async (first, second, end, start) => {
    const [a, b] = [first.split(/(?=\{"address")/), second.split(/(?=\{"address")/)];
    await changesSeen([...a.slice(0, at(a, end)), ...b.slice(at(b, start))].join(""));
  }));

test("changed bytes lose nothing unnoticed", () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('{}[]",:\\\n')));
  return check(plan, form(FORMS), fc.array(fc.tuple(fraction, byte), { maxLength: 3 }), (json, save, edits) => {
    const bytes = Buffer.from(save(json));
    for (const [where, value] of edits) bytes[at(bytes, where)] = value;
    return expectNothingLost(bytes, json);
  });
});

test("a field that is removed, renamed or replaced loses nothing unnoticed", () => {
  const fieldsOf = (value, depth) =>
    typeof value === "object" && value !== null && depth > 0
      ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key], depth - 1)])
      : [];
  const edit = fc.oneof(fc.constantFrom("remove", "rename"), fc.jsonValue({ maxDepth: 2 }));
  return check(plan, fc.constantFrom(1, 2, 4, 99), fraction, edit, (json, depth, where, how) => {
    const root = JSON.parse(json);
    const fields = fieldsOf(root, depth);
    const [parent, key] = fields[at(fields, where)];
    if (how === "rename") parent[`${key}x`] = parent[key];
    if (how !== "rename" && how !== "remove") parent[key] = how;
    else if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else Reflect.deleteProperty(parent, key);
    return expectNothingLost(JSON.stringify(root), json);
  });
});

test("a plan without its no-ops is whole, and one without a change is not", async () => {
  for (const json of PLANS) {
    const root = JSON.parse(json);
    const only = (list) => changesSeen(JSON.stringify({ ...root, resource_changes: list }));
    const changes = root.resource_changes.filter(({ change }) => change.actions[0] !== "no-op");
    expect(await only(changes)).toBe(countOf(readPlan(json)));
    expect(await only(undefined)).toBeUndefined();
    for (const lost of changes.filter(({ mode }) => mode === "managed"))
      expect(await only(root.resource_changes.filter((one) => one !== lost)), lost.address).toBeUndefined();
  }
});
