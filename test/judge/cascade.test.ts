import { describe, expect, test } from "vitest";
import {
  changeAt,
  constant,
  create,
  entry,
  followingDatabase,
  keep,
  moduleOf,
  realPet,
  refs,
  replace,
  reportOn,
} from "../support/plan.ts";
import { said, spuriousPet, stateWith, UNKNOWN, update, verdicts } from "../support/plan.ts";

const DB = "aws_db_instance.orders";

function database(upstream, username, more = {}, old = "calmotter") {
  const module = moduleOf({ [DB]: { username } }, more.moduleParts);
  return changeAt(reportOn([...upstream, followingDatabase(DB, old)], { module, ...more }), DB);
}

describe("references", () => {
  test("one real cause among several makes the change real", () => {
    const change = database([spuriousPet(), realPet()], refs("random_pet.user.id", "random_pet.other.id"));
    expect([said(change), change.rootCauses]).toEqual(["real/high", ["random_pet.other"]]);
  });

  test("a known attribute of a really replaced resource is not a cause", () => {
    expect(said(database([spuriousPet(), realPet()], refs("random_pet.user.id", "random_pet.other.separator")))).toBe(
      "spurious/low/risky",
    );
  });

  test("a known attribute that really changes is one", () => {
    expect(said(database([spuriousPet(), realPet()], refs("random_pet.user.id", "random_pet.other.length")))).toBe(
      "real/high",
    );
  });

  test("a new upstream is a real cause", () => {
    expect(said(database([create("a_b.c", { id: UNKNOWN })], refs("a_b.c.id")))).toBe("real/high");
  });

  test("an upstream that is merely updated proves nothing", () => {
    const upstream = update("a_b.c", { size: 1, login: "calmotter" }, { size: 2, login: UNKNOWN });
    expect(said(database([upstream], refs("a_b.c.login")))).toBe("real/low/risky");
  });

  test("an unknown value that cannot be traced is in doubt", () => {
    expect(said(database([], {}))).toBe("real/low/risky");
  });

  test("a deferred read names the depends_on that held it back", () => {
    const read = entry(
      "data.a_b.c",
      ["read"],
      null,
      { id: UNKNOWN },
      { action_reason: "read_because_dependency_pending" },
    );
    const module = moduleOf({ [DB]: { username: refs("data.a_b.c.id") } });
    module.resources.push({ address: "data.a_b.c", depends_on: ["a_b.first"] });
    const change = changeAt(reportOn([read, followingDatabase()], { module }), DB);
    expect(said(change)).toBe("real/low/risky");
    expect(change.reason).toContain("`depends_on` `a_b.first`");
  });

  test("a part of an object variable may come from either of its sources", () => {
    const inner = moduleOf({ [DB]: { username: refs("var.settings.user") } });
    const call = { module: inner, expressions: { settings: refs("random_pet.user.id", "random_pet.other.id") } };
    const changes = [spuriousPet(), realPet(), followingDatabase(`module.db.${DB}`)];
    expect(verdicts(reportOn(changes, { module: { module_calls: { db: call } } }))[`module.db.${DB}`]).toBe(
      "real/low/risky",
    );
  });

  test("each instance follows the upstream instance with its key", () => {
    const changes = [
      ...[spuriousPet('random_pet.user["a"]'), realPet('random_pet.user["b"]'), keep('random_pet.user["c"]', {})],
      ...["a", "b", "c"].map((key) => followingDatabase(`${DB}["${key}"]`, `hashed-${key}`)),
    ];
    const report = reportOn(changes, { module: moduleOf({ [DB]: { username: refs("random_pet.user", "each.key") } }) });
    expect(["a", "b", "c"].map((key) => verdicts(report)[`${DB}["${key}"]`])).toEqual([
      "spurious/low/risky",
      "real/high",
      "real/low/risky",
    ]);
  });
});

describe("locals", () => {
  const both = { prior_state: stateWith({ [DB]: ["random_pet.other", "random_pet.user"] }) };

  test("the dependency whose old value the follower held is its cause", () => {
    expect(said(database([spuriousPet(), realPet()], refs("local.login"), both, "svc_bold-heron"))).toBe("real/high");
  });

  test("a real dependency beside a spurious one leaves a doubt, since the local may have been rewired", () => {
    expect(said(database([spuriousPet(), realPet()], refs("local.login"), both))).toBe("real/low/risky");
  });

  test("without configuration or state, the old value alone links the two", () => {
    const change = changeAt(reportOn([spuriousPet(), realPet(), followingDatabase(DB, "svc_calmotter")]), DB);
    expect([said(change), change.rootCauses]).toEqual(["spurious/low/risky", ["random_pet.user"]]);
  });
});

describe("what forces a replacement", () => {
  const blocks = (before, after) =>
    said(reportOn([replace(DB, { disk: before }, { disk: after }, ["disk"])]).changes[0]);

  test("a real and a spurious difference in one block leave a doubt", () => {
    expect(blocks([{ size: 1, zones: ["a", "b"] }], [{ size: 2, zones: ["b", "a"] }])).toBe("real/low/risky");
  });

  test("an added block settles it", () => {
    expect(blocks([{ name: "a", zones: ["a", "b"] }], [{ name: "a", zones: ["b", "a"] }, { name: "b" }])).toBe(
      "real/high",
    );
  });

  test("values that only turn null in the second plan are no rival cause", () => {
    expect(blocks([{ size: 1, fast: false, note: "" }], [{ size: 2, fast: null, note: null }])).toBe("real/high");
  });

  test("a forcing attribute that the state lacks is never proven real", () => {
    const module = moduleOf({ [DB]: { timezone: constant("UTC") } });
    expect(
      said(reportOn([replace(DB, { timezone: null }, { timezone: "UTC" }, ["timezone"])], { module }).changes[0]),
    ).toBe("real/low/risky");
  });

  test("a forcing attribute that the configuration does not set, and that only turns unknown, is spurious", () => {
    const report = reportOn([replace(DB, { lock: null }, { lock: UNKNOWN }, ["lock"])], {
      module: moduleOf({ [DB]: {} }),
    });
    expect(said(report.changes[0])).toBe("spurious/high/risky");
  });

  test("an index that is rebuilt for nothing is risky beside a real edit of the table", () => {
    const keys = Array.from({ length: 12 }, (_, index) => `a${index}`);
    const table = (non_key_attributes, team) => ({
      global_secondary_index: [{ name: "i", non_key_attributes }],
      tags: { team },
    });
    expect(
      said(reportOn([update("aws_dynamodb_table.t", table(keys.toSorted(), "a"), table(keys, "b"))]).changes[0]),
    ).toBe("real/high/risky");
  });
});
