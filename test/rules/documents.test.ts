import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { judgeAttribute, testRule } from "../support/rule.ts";

const json = JSON.stringify;
const base64 = (text) => Buffer.from(text).toString("base64");
const at = "acme_db.settings";

testRule("json-formatting", {
  proven: [{ at: "aws_sqs_queue.redrive_policy", before: '{"a":1,"b":2}', after: '{ "b": 2, "a": 1.0 }' }],
  likely: [{ at, before: '{"id":12345678901234567890}', after: '{ "id": 12345678901234567890 }' }],
  real: [
    { at, before: '{"id":12345678901234567890}', after: '{ "id": 12345678901234567891 }' },
    { at, before: '{"n":1e400}', after: '{"n":2e400}' },
    { at, before: '{"steps":["a","b"]}', after: '{"steps":["b","a"]}' },
  ],
});

const container = (more) => json([{ name: "web", image: "web:1", ...more }]);
const definitions = "aws_ecs_task_definition.container_definitions";

testRule("json-embedded-defaults", {
  proven: [{ at: definitions, before: container({ essential: true }), after: container({}) }],
  likely: [{ at, before: '{"a":1,"mode":"DEFAULT"}', after: '{"a":1}' }],
  doubted: [{ at, before: '{"a":1,"mode":"fast"}', after: '{"a":1}' }],
  real: [
    { at: definitions, before: container({}), after: container({ essential: false }) },
    { at: "terraform_data.triggers_replace", before: '{"a":1,"b":0}', after: '{"a":1}' },
  ],
});

const policy = (...Statement) => json({ Version: "2012-10-17", Statement });
const allow = (more) => ({ Effect: "Allow", Action: "s3:GetObject", Resource: "arn:aws:s3:::b/*", ...more });

testRule("iam-policy", {
  proven: [
    { at, before: policy(allow({ Sid: "" })), after: policy(allow({ Action: ["S3:getobject"] })) },
    {
      at,
      before: policy(allow({ Sid: "a" }), allow({ Sid: "b" })),
      after: policy(allow({ Sid: "b" }), allow({ Sid: "a" })),
    },
    {
      at,
      before: policy(allow({ Principal: { AWS: "arn:aws:iam::111122223333:root" } })),
      after: policy(allow({ Principal: { AWS: ["111122223333"] } })),
    },
  ],
  likely: [{ at, before: policy(allow({ Principal: "*" })), after: policy(allow({ Principal: { AWS: "*" } })) }],
  real: [
    { at, before: policy(allow()), after: policy(allow({ Effect: "Deny" })) },
    { at, before: policy(allow()), after: policy(allow({ Resource: "arn:aws:s3:::B/*" })) },
    { at, before: policy(allow({ Action: ["a:b", "c:d"] })), after: policy(allow({ Action: ["c:d", "a:b", "e:f"] })) },
    {
      at: "aws_iam_role.assume_role_policy",
      before: policy(allow({ Principal: "*" })),
      after: policy(allow({ Principal: { AWS: "*" } })),
    },
  ],
});

const laughs = (last) =>
  `${[..."abcdefghij"].map((name, index) => `${name}: &${name} [${index ? Array(9).fill(`*${"abcdefghij"[index - 1]}`) : "x"}]`).join("\n")}\nz: ${last}\n`;

testRule("yaml-formatting", {
  likely: [
    { at, before: "a: 1\nb: [x, z]\n", after: '# note\n"b":\n- x\n- "z"\na: 1\n' },
    { at, before: "a: &v [1]\nb: *v\n", after: "a: [1]\nb: [1]\n" },
  ],
  real: [
    { at, before: 'tag: "1.10"\n', after: "tag: 1.10\n" },
    { at, before: 'on: "yes"\n', after: "on: yes\n" },
    { at, before: "a: !Ref x\n", after: "a: x\n" },
    { at, before: "#cloud-config\na: 1\n", after: "a: 1\n" },
    { at, before: laughs("1"), after: laughs("2") },
  ],
});

testRule("sql-formatting", {
  likely: [{ at, before: "CREATE TABLE t (a INT64)", after: "CREATE TABLE t(\n  a INT64\n);" }],
  real: [
    { at, before: "SELECT 'a  b'", after: "SELECT 'a b'" },
    { at, before: "SELECT a -- note\n, b", after: "SELECT a -- note , b" },
  ],
});

testRule("xml-formatting", {
  likely: [{ at, before: "<a><b>1</b></a>", after: "<a>\n  <b>1</b>\n</a>\n" }],
  real: [{ at, before: "<a><b>1</b></a>", after: "<a>\n  <b>2</b>\n</a>" }],
});

testRule("line-endings", {
  proven: [{ at, before: "ssh-rsa AAAAB3Nza\r\nC1yc2E ops\r\n", after: "ssh-rsa AAAAB3NzaC1yc2E ops" }],
  likely: [{ at, before: "one\ntwo\n", after: "one\r\ntwo" }],
  real: [
    { at, before: "#!/bin/sh\nrun\n", after: "#!/bin/sh\r\nrun\r\n" },
    { at: "acme_db.password", before: "letmein", after: "letmein\n" },
  ],
});

const SCRIPT = "install the web server\n";
const sha1 = (text) => createHash("sha1").update(text).digest("hex");

testRule("encoding-or-hash", {
  likely: [
    { at, before: SCRIPT, after: gzipSync(SCRIPT).toString("base64") },
    { at, before: sha1(SCRIPT), after: base64(SCRIPT) },
    { at, before: base64(SCRIPT), after: base64(SCRIPT).replace(/.{8}/g, "$&\n") },
  ],
  real: [
    { at, before: sha1(SCRIPT), after: sha1("other") },
    { at, before: base64(SCRIPT), after: base64("install the mail server\n") },
  ],
});

test("rules compose inside a reordered list inside a document, and a real edit there has its own path", () => {
  const id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg";
  const before = json({
    disks: [
      { name: "a", id, iops: 0, size: 1 },
      { name: "b", id, iops: 0, size: 1 },
    ],
  });
  const after = (size) =>
    json({
      disks: [
        { name: "b", id: id.toUpperCase(), iops: null, size },
        { name: "a", id, size: 1 },
      ],
    });
  expect(judgeAttribute({ at, before, after: after(1) }).verdict).toBe("spurious");
  const edited = judgeAttribute({ at, before, after: after(2) });
  expect([edited.verdict, edited.confidence]).toEqual(["real", "high"]);
  expect(edited.differences[0]).toMatchObject({ path: "settings.disks[0].size", before: "1", after: "2" });
});
