import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { recordedCases } from "../support/labelled.ts";
import {
  analyseText,
  moduleOf,
  realPet,
  refs,
  replace,
  reportOn,
  spuriousPet,
  stateWith,
  UNKNOWN,
  verdicts,
} from "../support/plan.ts";
import { judgeAttribute } from "../support/rule.ts";

const SEEDED = { seed: 20_261_225, numRuns: 300 };
const SUBSCRIPTION = "/subscriptions/00000000-0000-0000-0000-000000000001";

/** For each attribute, the spellings of the value that a number stands for. Another number is another value. */
const SPELLINGS = {
  group_id: (n) => [`${SUBSCRIPTION}/resourceGroups/rg${n}`, `${SUBSCRIPTION}/resourcegroups/RG${n}`],
  ttl: (n) => [`${n}h`, `${n * 60}m`, `${n}h0m0s`, `PT${n}H`],
  memory: (n) => [`${n}Gi`, `${n * 1024}Mi`],
  range: (n) => [`2001:db8::${n}`, `2001:0db8:0:0:0:0:0:${n}`],
  expiry: (n) => [`${2000 + n}-01-02T02:00:00Z`, `${2000 + n}-01-02T03:00:00.0+01:00`],
  domain: (n) => [`h${n}.example.com`, `h${n}.example.com.`, `H${n}.Example.com.`],
  root: (n) => [`s3://lake/d${n}`, `s3://lake/d${n}/`],
  network: (n) => [
    `projects/shop/global/networks/n${n}`,
    `https://www.googleapis.com/compute/v1/projects/shop/global/networks/n${n}`,
  ],
  banner: (n) => [`line ${n}\nend`, `line ${n}\r\nend\r\n`],
  peers: (n) => [
    [`a${n}`, "b"],
    ["b", `a${n}`],
  ],
  extra: (n) => [JSON.stringify({ a: n, b: [1] }), `{ "b": [1], "a": ${n}.0 }`],
};
const NAMES = Object.keys(SPELLINGS);

const field = fc.record({
  name: fc.constantFrom(...NAMES),
  n: fc.integer({ min: 1, max: 99 }),
  from: fc.nat(),
  to: fc.nat(),
});
const block = fc.uniqueArray(field, { minLength: 1, maxLength: 5, selector: ({ name }) => name });
const respelling = fc.record({
  blocks: fc.array(block, { minLength: 1, maxLength: 4 }),
  turn: fc.nat(),
  wrap: fc.constantFrom(
    (value) => value,
    JSON.stringify,
    stringify,
    (value) => Buffer.from(JSON.stringify(value)).toString("base64"),
  ),
});

/** Judges a list of blocks against its respelling. `edit` picks one field whose value really changes. */
function judgeRespelled({ blocks, turn, wrap }, edit = undefined) {
  const edited = edit === undefined ? undefined : blocks.flat()[edit % blocks.flat().length];
  const side = (pick, empty) =>
    blocks.map((fields, index) => ({
      name: `block${index}`,
      note: empty,
      ...Object.fromEntries(fields.map((one) => [one.name, pick(one)])),
    }));
  const spell = (name, n, choice) => SPELLINGS[name](n)[choice % SPELLINGS[name](n).length];
  const before = side(({ name, n, from }) => spell(name, n, from), "");
  const after = side((one) => spell(one.name, one.n + Number(one === edited), one.to), null);
  const turned = after.map((_, index) => after[(index + turn) % after.length]);
  return judgeAttribute({ at: "google_db.members", before: wrap(before), after: wrap(turned) });
}

test("respelling values in any supported way stays spurious", () => {
  fc.assert(
    fc.property(respelling, (one) => judgeRespelled(one).verdict === "spurious"),
    SEEDED,
  );
});

test("one real edit anywhere among respelled values is real", () => {
  fc.assert(
    fc.property(respelling, fc.nat(), (one, edit) => judgeRespelled(one, edit).verdict === "real"),
    SEEDED,
  );
});

/** Each node follows some of the earlier ones, directly or through a local. */
const graph = fc.array(
  fc.record({ parents: fc.uniqueArray(fc.nat(), { minLength: 1, maxLength: 3 }), local: fc.boolean() }),
  { minLength: 1, maxLength: 12 },
);

test("a real cause is never lost along a cascade, and none is made up", () => {
  fc.assert(
    fc.property(graph, (nodes) => {
      const all = [
        { address: "random_pet.user", id: "calmotter", real: false },
        { address: "random_pet.other", id: "bold-heron", real: true },
      ];
      const [changes, expressions, dependencies] = [[spuriousPet(), realPet()], {}, {}];
      for (const [index, node] of nodes.entries()) {
        const parents = node.parents.map((choice) => all[choice % all.length]);
        const own = { address: `acme_link.n${index}`, id: `link-${index}-id`, real: parents.some(({ real }) => real) };
        changes.push(
          replace(
            own.address,
            { id: own.id, input: parents.map(({ id }) => id).join() },
            { id: UNKNOWN, input: UNKNOWN },
            ["input"],
          ),
        );
        expressions[own.address] = {
          input: node.local ? refs("local.hidden") : refs(...parents.map(({ address }) => `${address}.id`)),
        };
        dependencies[own.address] = parents.map(({ address }) => address);
        all.push(own);
      }
      const said = verdicts(reportOn(changes, { module: moduleOf(expressions), prior_state: stateWith(dependencies) }));
      expect(all.map(({ address }) => said[address].startsWith("real"))).toEqual(all.map(({ real }) => real));
    }),
    SEEDED,
  );
});

test.each(recordedCases())("the order of the resources in $name changes nothing", ({ text }) => {
  // Long numbers would be rounded on the way, but alike on both sides.
  const plan = JSON.parse(text);
  const expected = analyseText(JSON.stringify(plan));
  const shuffled = (list = []) => fc.shuffledSubarray(list, { minLength: list.length });
  fc.assert(
    fc.property(shuffled(plan.resource_changes), shuffled(plan.resource_drift), (resource_changes, resource_drift) => {
      expect(analyseText(JSON.stringify({ ...plan, resource_changes, resource_drift }))).toEqual(expected);
    }),
    { ...SEEDED, numRuns: 5 },
  );
});
