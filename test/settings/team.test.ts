import { expect, test } from "vitest";
import { parseConfig } from "../../src/settings/config/parse.ts";
import { coversAddress, coversPath, coversPlan } from "../../src/settings/config/select.ts";
import { teamFacts } from "../../src/settings/config/team.ts";
import { destroy, reportOn, said, update } from "../support/plan.ts";

const teamOf = (text) => teamFacts(parseConfig(`version: 1\n${text}`, "c.yml"));
const judged = (text, change) => reportOn([change], {}, { team: teamOf(text) }).changes[0];

test.each([
  ["a_b.web", "a_b.web[0]", true],
  ["a_b.web", "a_b.web2", false],
  ["a_b.web", "module.m.a_b.web", false],
  ["a_b.web[0]", "a_b.web[0]", true],
  ["a_b.web[0]", "a_b.web0", false],
  ["a_b.web[0]", "a_b.web[1]", false],
  ["a_b.web[*]", 'a_b.web["x.y"]', true],
  ["module.m", 'module.m["x"].module.n.a_b.web', true],
  ["module.m", "module.mm.a_b.web", false],
  ['module.m["x"].a_b.web', 'module.m["x"].a_b.web[1]', true],
  ['module.m["x"]', 'module.m["y"].a_b.web', false],
  ["*.a_b.web", "module.m[0].a_b.web[1]", true],
  ["*.web", "module.web.a_b.other", false],
])("the address %s covers %s: %s", (pattern, address, covers) => {
  expect(coversAddress(pattern, address)).toBe(covers);
});

test.each([
  ["ami", "ami_id", false],
  ["disk", "disk[0].size", true],
  ["disk.size", "disk[1].size", true],
  ["disk.0.size", "disk[0].size", true],
  ["disk[0].size", "disk[1].size", false],
  ["disk.size", "disk", false],
  ["tags.a", 'tags["a.b"]', false],
  ['tags["a b"]', 'tags["a b"]', true],
  ["tags.build_*", "tags.build_id", true],
])("the attribute %s covers %s: %s", (pattern, path, covers) => {
  expect(coversPath(pattern, path)).toBe(covers);
});

test("a folder covers its plans, and not those of a longer name", () => {
  const names = ["envs/dev", "envs/dev/plan.json", "envs/dev2/plan.json"];
  expect(names.map((name) => coversPlan("./envs/dev/", name))).toEqual([true, true, false]);
});

test("the more exact claim on a type wins, and stateful wins a tie", () => {
  const text = "stateful: { type: [acme_*, aws_db_instance], noun: disk }\nstateless: { type: [acme_*, acme_note] }";
  expect(judged(text, destroy("acme_thing.a", {})).loss.noun).toBe("disk");
  expect(judged(text, destroy("acme_note.a", {})).stateful).toBe(false);
  expect(judged("stateless: { type: aws_db_* }", destroy("aws_db_instance.a", {})).stateful).toBe(false);
});

test("the more exact claim on an address wins", () => {
  const team = teamOf("stateless: { address: module.dev }\nstateful: { address: module.dev.*, type: a_db }");
  const addresses = ["module.dev.a_db.x", "module.dev.a_b.x", "a_db.x"];
  expect(addresses.map((address) => team.isStateful(address))).toEqual([true, false, undefined]);
});

test("a default holds for its own attribute only", () => {
  const text = 'equivalent: { type: acme_x, attributes: "disk[0].tier", default: gold }';
  const setting = (name) => update("acme_x.a", { disk: [{ [name]: null }] }, { disk: [{ [name]: "gold" }] });
  expect(said(judged(text, setting("tier")))).toBe("spurious/high");
  expect(judged(text, setting("name")).verdict).toBe("real");
});

test("a rule can be declared to hold, and distrusted", () => {
  const reordered = update("acme_x.a", { net: { hosts: ["a", "b"] } }, { net: { hosts: ["b", "a"] } });
  const about = (attributes) => `{ type: acme_x, rule: unordered-collection, attributes: ${attributes} }`;
  expect(said(judged(`equivalent: ${about("net.hosts")}`, reordered))).toBe("spurious/high");
  expect(said(judged(`equivalent: ${about("net.hosts")}\ndistrust: ${about("net")}`, reordered))).toBe("real/low");
});

test("an address overrules what is known of its type", () => {
  const text = 'stateless: { address: module.preview }\nstateful: { address: "acme_x.a[0]" }';
  const addresses = ["module.preview.aws_db_instance.a", "aws_db_instance.a", "acme_x.a[0]", "acme_x.a[1]"];
  expect(addresses.map((address) => judged(text, destroy(address, {})).stateful)).toEqual([false, true, true, false]);
});

test("values that mean the same reach the catalog as synonyms", () => {
  expect(
    teamOf("equivalent: { type: acme_x, attributes: tier, values: [std, standard] }")
      .catalog.about("acme_x")
      .slice(0, 1),
  ).toMatchObject([{ type: "acme_x", attribute: "tier", kind: "synonyms", value: ["std", "standard"] }]);
});
