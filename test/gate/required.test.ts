import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/entry.ts";
import { create, destroy, moduleOf, planText, refs, replace, UNKNOWN, update } from "../support/plan.ts";
import { folderWith } from "../support/process.ts";

const REASON = "The platform team reviews this.";
const THING = "acme_thing.a";
const resized = (size = 2, address = THING) => update(address, { id: "a", size: 1 }, { id: "a", size });
const text = (size) => `Terraform will perform the following actions:

  # acme_thing.a will be created
  + resource "acme_thing" "a" {
      + id   = (known after apply)
      + size = ${size}
    }

Plan: 1 to add, 0 to change, 0 to destroy.
`;
const STREAM = [
  { type: "version", terraform: "1.9.8", ui: "1.2" },
  { type: "planned_change", change: { resource: { addr: THING, resource_type: "acme_thing" }, action: "update" } },
  { type: "change_summary", changes: { add: 0, change: 1, remove: 0, operation: "plan" } },
]
  .map((line) => JSON.stringify({ "@level": "info", "@message": "", "@module": "terraform.ui", ...line }))
  .join("\n");

function run(plan, entry, flags = [], more = {}) {
  const config = JSON.stringify({
    version: 1,
    "require-approval": entry ? [{ ...entry, reason: REASON }] : [],
    ...more,
  });
  const cwd = folderWith({ plan: typeof plan === "string" ? plan : planText(plan), "c.yml": config });
  return cli(["plan", "--plan-name=prod", "--config-file", join(cwd, "c.yml"), ...flags], { cwd });
}
const codeOf = ({ stdout }) => /--approve ([\da-f]{16})/.exec(stdout)[1];

test.each([
  [{ type: "acme_*" }, [resized()], 1],
  [{ type: "other_*" }, [resized()], 0],
  [{ plan: "dev" }, [resized()], 0],
  [{ address: THING, expires: "2001-01-01" }, [resized()], 0],
  [{ address: "acme_thing.old" }, [update(THING, { a: 1 }, { a: 2 }, { previous_address: "acme_thing.old" })], 1],
  [{ actions: "delete" }, [resized()], 0],
  [{ actions: "delete" }, [destroy(THING, { id: "a" })], 1],
  [{ attributes: "size" }, [resized()], 1],
  [{ attributes: "zone" }, [resized()], 0],
  [
    { attributes: "disk.size" },
    [
      create(THING, {
        disk: [
          { name: "a", size: 1 },
          { name: "b", size: 2 },
        ],
      }),
    ],
    1,
  ],
  [{ attributes: "zone" }, [create(THING, { size: 1 })], 0],
  [{ attributes: "disk.size" }, [update(THING, { disk: [] }, { disk: [{ size: 1 }] })], 1],
  [{ attributes: "policy" }, [update(THING, { policy: '{"a":1}' }, { policy: '{"a":2}' })], 1],
  [{ attributes: "zone" }, STREAM, 1],
  [
    { attributes: "zone" },
    planText([create(THING, { zone: UNKNOWN })], { module: moduleOf({ [THING]: { zone: refs("local.zone") } }) }),
    1,
  ],
  [{ "more-than": 1 }, [resized()], 0],
  [{ "more-than": 1 }, [resized(), resized(2, "acme_thing.b")], 1],
  [{ "more-than": -1 }, [resized()], 2],
  [{ actions: "remove" }, [resized()], 2],
  [{}, [resized()], 2],
])("%j, case %#", async (entry, plan, code) => {
  const ended = await run(plan, entry);
  expect([ended.code, ended.stdout.includes(REASON)]).toEqual([code, code === 1]);
});

const database = (size) => [
  replace("aws_db_instance.a", { id: "a", name: "a", size: 1 }, { name: "b", size }, ["name"]),
];
test.each([
  ["an update", (size) => [resized(size)]],
  ["a create", (size) => [create(THING, { size })]],
  ["an edit beside a replacement", database],
  ["a text plan", text],
])("the approval of %s covers its values, in a saved report too", async (_, planOf) => {
  const entry = { attributes: "size" };
  const approve = ["--approve", codeOf(await run(planOf(2), entry))];
  expect((await run(planOf(2), entry, approve)).code).toBe(0);
  expect((await run(planOf(3), entry, approve)).code).toBe(1);
  for (const first of [undefined, entry]) {
    const { stdout: saved } = await run(planOf(2), first, ["--format=json"]);
    expect([(await run(saved, entry)).code, (await run(saved, entry, approve)).code]).toEqual([1, 0]);
  }
});

test("it wins over `allow`, says why in the comment, and is off under `never`", async () => {
  const allow = [{ address: THING, attributes: "size", reason: "Fine." }];
  const { code, stdout } = await run([resized()], { address: THING }, ["--format=markdown"], { allow });
  expect(code).toBe(1);
  expect(stdout).toMatch(/Blocked: 1 change needs an approval.*The platform team reviews this/s);
  expect(stdout).not.toMatch(/fail-on|Fine/);
  expect((await run([resized()], { address: THING }, ["--fail-on=never"])).code).toBe(0);
});
