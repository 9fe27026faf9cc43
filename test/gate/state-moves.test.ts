import { expect, test } from "vitest";
import { exitCode, gate } from "../../src/gate/gate.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { allChanges } from "../../src/report/queries.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";
import { constant, create, destroy, entry, keep, reportOn, UNKNOWN } from "../support/plan.ts";

const [OLD, NEW] = ["aws_dynamodb_table.orders", "aws_dynamodb_table.this"];
const TABLE = { id: "orders", name: "orders", arn: "arn:aws:dynamodb:eu-west-1:111111111111:table/orders" };
const FRESH = { id: UNKNOWN, name: "orders", arn: UNKNOWN };

/** A plan in which the pull request asks for every change. */
function root(name, changes, more = {}) {
  const plan = reportOn(changes, more, { name });
  const origin = { kind: "edit", summary: "Edited." };
  return { ...plan, base: "a".repeat(40), changes: plan.changes.map((change) => ({ ...change, origin })) };
}
const provider = (expressions) => ({
  configuration: {
    provider_config: { aws: { name: "aws", expressions } },
    root_module: {
      resources: [{ address: NEW, provider_config_key: "aws", expressions: { name: constant("orders") } }],
    },
  },
});
const role = (account) => provider({ assume_role: [{ role_arn: constant(`arn:aws:iam::${account}:role/ci`) }] });
const stateIn = (account) => {
  const resources = [
    { address: "aws_iam_role.ci", type: "aws_iam_role", values: { arn: `arn:aws:iam::${account}:role/ci` } },
  ];
  return { ...provider({}), prior_state: { values: { root_module: { resources } } } };
};
const saved = (...plans) => readSavedReport(JSON.parse(JSON.stringify(gate(plans, ["never"]))));

const app = root("app", [destroy(OLD, TABLE)]);
const staging = root("envs/staging/plan.json", [destroy(OLD, TABLE)]);
const data = (values = {}, more = {}, name = "data") => root(name, [create(NEW, { ...FRESH, ...values })], more);
const oldKey = root("app", [destroy("aws_kms_key.main", { id: "k-1", description: "Orders", is_enabled: true })]);
const newKey = (description) =>
  root("data", [create("aws_kms_key.main", { id: UNKNOWN, description, is_enabled: true })]);
const imports = root("data", [keep(NEW, TABLE, { importing: { id: "orders" } })]);

test.each([
  ["the same name", app, data()],
  ["the same name in the same region", app, data({}, provider({ region: constant("eu-west-1") }))],
  ["the same name in two environments of one account", staging, data({}, role("111111111111"), "envs/prod/plan.json")],
  ["a root that is no environment", staging, data({ tags: { Environment: "shared" } })],
  ["no name, and the same settings", oldKey, newKey("Orders")],
  ["an import of what is deleted", app, imports],
])("%s is a move, also among saved reports", (_, from, to) => {
  for (const plans of [[from, to], [...saved(from), ...saved(to)], saved(from, to)]) {
    const report = gate(plans, ["unasked"]);
    const [deleted, created] = allChanges(report);
    expect(deleted).toMatchObject({ blocking: true, movesTo: { plan: to.name, address: created.address } });
    expect(created).toMatchObject({ blocking: false, movesFrom: { plan: from.name, address: deleted.address } });
    expect(deleted.warnings).toEqual([expect.stringContaining("move between states")]);
  }
});

test.each([
  ["another name", app, data({ name: "invoices" })],
  ["another type", app, root("data", [create("aws_sqs_queue.orders", FRESH)])],
  ["another region", app, data({ region: "us-east-1" })],
  ["a provider in another region", app, data({}, provider({ region: constant("us-east-1") }))],
  ["a role in another account", app, data({}, role("222222222222"))],
  ["another allowed account", app, data({}, provider({ allowed_account_ids: constant(["222222222222"]) }))],
  ["a state in another account", app, data({}, stateIn("222222222222"))],
  ["another environment's folder", staging, data({}, {}, "envs/prod/plan.json")],
  ["another environment's tag", staging, data({ tags: { Environment: "Production" } })],
  ["another environment's variable", staging, data({}, { variables: { env: { value: "prod" } } })],
  ["no name, and other settings", oldKey, newKey("Invoices")],
  ["no name, and no settings", oldKey, newKey(null)],
  ["a forget and an import", root("app", [entry(OLD, ["forget"], TABLE, null)]), imports],
  [
    "another parent",
    root("app", [destroy("google_sql_database.a", { id: "a", name: "orders", instance: "one" })]),
    root("data", [create("google_sql_database.a", { name: "orders", instance: "two" })]),
  ],
])("%s is no move", (_, from, to) => {
  const report = gate([from, to], ["unasked"]);
  expect(allChanges(report).flatMap(({ movesTo, movesFrom }) => movesTo ?? movesFrom ?? [])).toEqual([]);
  expect(exitCode(report)).toBe(0);
});

test("the comment names the other plan, and an approval passes the move", () => {
  const report = gate([app, data()], ["unasked"]);
  expect(renderMarkdown(report, {})).toContain(`\`data\` creates one with the same name as \`${NEW}\``);
  const approvals = new Map([[app.changes[0].fingerprint, { by: "writer" }]]);
  expect(exitCode(gate([app, data()], ["unasked"], undefined, approvals))).toBe(0);
});

test("a link in a saved report lasts only while the other plan is in the run", () => {
  const [alone] = saved(app, data());
  expect(allChanges(gate([alone], ["unasked"]))).toMatchObject([{ blocking: false, warnings: [] }]);
});

test("an object that holds no data is linked, and does not block", () => {
  const [from, to] = [destroy("aws_iam_role.ci", { id: "ci", name: "ci" }), create("aws_iam_role.ci", { name: "ci" })];
  const report = gate([root("app", [from]), root("data", [to])], ["unasked"]);
  expect(allChanges(report)[0]).toMatchObject({ blocking: false, movesTo: { plan: "data" } });
});

test("a secret stays out of the identity, and a secret name still links", () => {
  const [name, settings] = ["orders-7f3a9c1e5b", '{"password":"tiger-lily-4821"}'];
  const from = destroy(OLD, { id: name, name, settings }, { before_sensitive: { name: true } });
  const to = create(NEW, { name }, { after_sensitive: { name: true } });
  const report = gate([root("app", [from]), root("data", [to])], ["unasked"]);
  expect(JSON.stringify(report)).not.toMatch(/7f3a9c1e5b|tiger-lily/);
  expect(exitCode(report)).toBe(1);
});
