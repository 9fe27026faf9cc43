import { expect, test } from "vitest";
import { create, moduleOf, reportOn, update, UNKNOWN } from "../support/plan.ts";

const summaries = (changes, more = {}) =>
  reportOn(changes, more).changes.flatMap(({ weakens }) => weakens.map(({ summary }) => summary));
const change = (type, before, after) => (before ? update(`${type}.a`, before, after) : create(`${type}.a`, after));

const rule = (from_port, to_port, more = {}) => ({
  protocol: "tcp",
  from_port,
  to_port,
  cidr_blocks: ["0.0.0.0/0"],
  ...more,
});
const group = (...ingress) => ({ ingress });
const azure = { direction: "Inbound", access: "Allow", protocol: "Tcp", source_address_prefix: "Internet" };
const firewall = (allow, more = {}) => ({ source_ranges: ["0.0.0.0/0"], allow: [allow], ...more });
const statement = (more = {}) => ({ Effect: "Allow", Principal: "*", Action: "s3:GetObject", ...more });
const policy = (more = {}) => ({ policy: JSON.stringify({ Statement: [statement(more)] }) });
const port = (number) => `Port \`${number}\` is opened to the whole internet.`;
const ALL = "All ports are opened to the whole internet.";
const granted = (path) => `Access is granted to everyone, with no condition (\`${path}\`).`;

test.for([
  ["aws_security_group", group(rule(5432, 5432, { cidr_blocks: ["10.0.0.0/8"] })), group(rule(5432, 5432)), port(5432)],
  ["aws_security_group", null, group(rule(0, 0, { protocol: "-1" })), ALL],
  ["aws_security_group", group(rule(22, 22)), group(rule(22, 22, { ipv6_cidr_blocks: ["::/0"] })), port(22)],
  [
    "aws_security_group_rule",
    null,
    rule(80, 443, { type: "ingress" }),
    "Ports `80` to `443` are opened to the whole internet.",
  ],
  ["aws_vpc_security_group_ingress_rule", null, { ip_protocol: "-1", cidr_ipv6: "::/0" }, ALL],
  ["azurerm_network_security_rule", null, { ...azure, destination_port_ranges: ["443", "3389"] }, port(3389)],
  ["azurerm_network_security_group", null, { security_rule: [{ ...azure, destination_port_range: "*" }] }, ALL],
  ["google_compute_firewall", null, firewall({ protocol: "tcp", ports: [] }), ALL],
  ["aws_db_instance", null, { publicly_accessible: true }, "The database is made public (`publicly_accessible`)."],
  [
    "aws_s3_bucket_public_access_block",
    { block_public_acls: true },
    { block_public_acls: false },
    "Public access is not blocked (`block_public_acls`).",
  ],
  ["aws_s3_bucket_policy", null, policy({ Principal: { AWS: ["*"] } }), granted("policy")],
  ["aws_s3_bucket_policy", policy(), policy({ Action: "s3:*" }), granted("policy")],
  ["aws_lambda_permission", null, { principal: "*" }, granted("principal")],
  ["google_storage_bucket_iam_binding", null, { members: ["allUsers"], condition: [] }, granted("members")],
  [
    "aws_kms_key",
    { deletion_window_in_days: 30 },
    { deletion_window_in_days: 7 },
    "A deleted key can be recovered for `7` days, not `30`.",
  ],
])("%s is weakened from %j to %j", ([type, before, after, summary]) => {
  expect(summaries([change(type, before, after)])).toEqual([summary]);
});

test.for([
  ["aws_security_group", null, { ...group(rule(80, 80), rule(443, 443)), egress: [rule(0, 65535)] }],
  ["aws_security_group", null, group(rule(8, 0, { protocol: "icmp" }))],
  ["aws_security_group", group(rule(20, 30)), group(rule(22, 22))],
  ["aws_security_group_rule", null, rule(22, 22, { type: "egress" })],
  ["azurerm_network_security_rule", null, { ...azure, access: "Deny", destination_port_range: "*" }],
  ["google_compute_firewall", null, firewall({ protocol: "all" }, { disabled: true })],
  ["aws_db_instance", { publicly_accessible: true, port: 1 }, { publicly_accessible: true, port: 2 }],
  ["aws_s3_bucket_policy", null, policy({ Effect: "Deny" })],
  ["aws_s3_bucket_policy", null, policy({ Condition: { StringEquals: { "aws:PrincipalOrgID": "o-1" } } })],
  ["aws_s3_bucket_policy", policy({ Action: "s3:*" }), policy()],
  ["aws_vpc_endpoint", null, policy()],
  ["aws_lambda_permission", null, { principal: "*", source_account: "1" }],
  ["aws_lambda_permission", null, { principal: "s3.amazonaws.com" }],
  ["google_storage_bucket", null, { public_access_prevention: "inherited" }],
])("%s is not weakened from %j to %j", ([type, before, after]) => {
  expect(summaries([change(type, before, after)])).toEqual([]);
});

test("a public-access block that is deleted counts, unless its bucket goes too", () => {
  const gone = (address, before) => ({ ...create(address, {}), change: { actions: ["delete"], before, after: null } });
  const block = gone("aws_s3_bucket_public_access_block.a", { bucket: "b", block_public_policy: true });
  expect(summaries([block])).toEqual(["Deleting it stops blocking public access."]);
  expect(summaries([block, gone("aws_s3_bucket.a", { bucket: "b" })])).toEqual([]);
});

const document = (after) => {
  const one = create("data.aws_iam_policy_document.a", after);
  return { ...one, mode: "data", type: "aws_iam_policy_document", change: { ...one.change, actions: ["read"] } };
};
const readsDocument = (address) => ({
  module: moduleOf({
    [address]: { policy: { references: ["data.aws_iam_policy_document.a.json", "data.aws_iam_policy_document.a"] } },
  }),
});

test("a policy that is read during apply is judged by its arguments", () => {
  const read = document({
    statement: [{ actions: ["s3:GetObject"], principals: [{ type: "*", identifiers: ["*"] }] }],
  });
  const changes = [read, create("aws_s3_bucket_policy.a", { policy: UNKNOWN })];
  expect(summaries(changes, readsDocument("aws_s3_bucket_policy.a"))).toEqual([granted("policy")]);
});

test("a policy that gains an ARN which is not known yet really changes", () => {
  const read = document({ json: UNKNOWN, statement: [{ actions: ["sqs:*"], resources: ["a", "b", UNKNOWN] }] });
  const stored = JSON.stringify({ Statement: [{ Effect: "Allow", Action: "sqs:*", Resource: ["a", "b"] }] });
  const changes = [read, update("aws_iam_policy.a", { policy: stored }, { policy: UNKNOWN })];
  expect(reportOn(changes, readsDocument("aws_iam_policy.a")).changes[0].differences).toMatchObject([
    { rule: "deferred-policy", kind: "added" },
  ]);
});

test("a lone rule is labelled with its port", () => {
  const one = change(
    "aws_security_group",
    group(rule(5432, 5432, { cidr_blocks: ["10.0.0.0/8"] })),
    group(rule(5432, 5432)),
  );
  expect(reportOn([one]).changes[0].differences[0].label).toContain("ingress[tcp 5432]");
});
