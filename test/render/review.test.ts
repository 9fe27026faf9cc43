import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { renderMarkdown } from "../../src/render/markdown.ts";

import { analyse, create, destroy, moduleOf, refs, reportOn, UNKNOWN, update } from "../support/plan.ts";
import { inputFile } from "../support/process.ts";
import { planInLog } from "../support/text.ts";
import { pet, plan, report, riskyDatabase } from "./build.ts";
import { many } from "./large.ts";

const comment = (changes, more = {}) => renderMarkdown(report(reportOn(changes, more)));
const unfolded = (markdown) => markdown.split("<details")[0];
const json = JSON.stringify;

describe("a create or a delete", () => {
  const queue = (name, more = {}) => ({ name, arn: UNKNOWN, policy: null, tags: {}, ...more });

  it("has its name and its values, less nulls and computed ones", () => {
    const changes = [
      create("aws_sqs_queue.a", queue("mail", { delay_seconds: 5, kms_master_key_id: UNKNOWN })),
      create("aws_sqs_queue.b", queue("jobs", { delay_seconds: 9 })),
    ];
    const module = moduleOf({ "aws_sqs_queue.a": { kms_master_key_id: refs("aws_kms_key.k.id") } });
    expect(comment(changes, { module })).toContain(
      [
        '+ aws_sqs_queue.a "mail"',
        '+     name = "mail"',
        "+     delay_seconds = 5",
        "+     kms_master_key_id = (from aws_kms_key.k.id)",
        '+ aws_sqs_queue.b "jobs"',
      ].join("\n"),
    );
  });

  it("opens documents and text, and names blocks", () => {
    const before = {
      arn: "arn:aws:iam::1:a",
      policy: json({ Statement: [{ Sid: "Read", Action: ["s3:GetObject"] }] }),
      ingress: [22, 443].map((port) => ({ protocol: "tcp", from_port: port, to_port: port })),
      script: "#!/bin/sh\nstart\n",
    };
    const markdown = comment([destroy("acme_thing.a", before)]);
    for (const text of [
      'policy.Statement[Read].Action = ["s3:GetObject"]',
      "ingress[tcp 443].to_port = 443",
      "script = (16 characters)",
    ])
      expect(markdown).toContain(text);
    expect(markdown).not.toContain("arn:aws");
  });
});

describe("an update", () => {
  it("names a block by its port", () => {
    const group = (cidr) => ({
      ingress: [22, 5432].map((port) => ({
        protocol: "tcp",
        from_port: port,
        to_port: port,
        cidr_blocks: [port > 22 ? cidr : "10.9.0.0/16"],
      })),
    });
    expect(comment([update("aws_security_group.db", group("10.1.0.0/16"), group("0.0.0.0/0"))])).toContain(
      '!     ingress[tcp 5432].cidr_blocks = "10.1.0.0/16" -> "0.0.0.0/0"',
    );
  });

  it("shows a policy as it is written, with the statement's effect and resource", () => {
    const policy = (...Action) => ({
      policy: json({ Statement: [{ Sid: "Assets", Effect: "Allow", Action, Resource: "arn:aws:s3:::a/*" }] }),
    });
    expect(
      comment([update("aws_iam_policy.a", policy("s3:GetObject"), policy("s3:GetObject", "s3:DeleteObject"))]),
    ).toContain('#     Allow on arn:aws:s3:::a/*\n+     policy.Statement[Assets].Action: "s3:DeleteObject"');
  });

  it("names a container, and hides only the secret in it", () => {
    const task = (image, value) => ({
      container_definitions: json([{ name: "api", image, environment: [{ name: "DB_PASSWORD", value }] }]),
    });
    const markdown = comment([update("acme_task.a", task("api:1", "Zq81xVt4"), task("api:2", "Kw9LmN2p"))]);
    expect(markdown).toContain('container_definitions[api].image = "api:1" -> "api:2"');
    expect(markdown).toContain(
      "container_definitions[api].environment[DB_PASSWORD].value = (sensitive) -> (sensitive)",
    );
  });

  it("gives long text a line diff, in which a dash of its own is no deletion", () => {
    const script = (last) => ({ script: `#!/bin/sh\na\nb\nexport DB_PASSWORD=Zq81xVt4\n- step\n${last}\n` });
    expect(comment([update("acme_job.a", script("old"), script("new"))])).toContain(
      "!     script\n          …\n          export DB_PASSWORD=(sensitive)\n          - step\n-         old\n+         new\n```",
    );
  });

  it("lists a block that is added", () => {
    const markdown = comment([
      update("acme_lb.a", { rule: [{ name: "a" }] }, { rule: [{ name: "a" }, { name: "b", path: "/b" }] }),
    ]);
    expect(markdown).toContain('+     rule[b]\n+         name = "b"\n+         path = "/b"');
  });

  it("that only seems spurious is shown, with no advice to undo it", () => {
    const markdown = comment([update("acme_lb.a", { mode: "Fast" }, { mode: "FAST" })]);
    expect(unfolded(markdown)).toMatch(/Probably spurious[^]*"Fast" -> "FAST"/);
    expect(markdown).not.toContain("Fix");
  });
});

describe("one difference on many resources", () => {
  const tagged = (at, more = {}) =>
    update(`acme_queue.q${at}`, { size: 1, tags: { a: "b" } }, { size: 1, tags: { a: "b", Cost: "42" }, ...more });

  it("is one entry, after what is unusual", () => {
    const markdown = comment([...many(399, (at) => tagged(at)), tagged(399, { size: 2 })]);
    expect(markdown.match(/tags\.Cost/g)).toHaveLength(1);
    expect(unfolded(markdown)).toMatch(/! acme_queue.q399\n! +size = 1 -> 2\n! 400 resources\n\+ +tags.Cost = "42"/);
    expect(new Set(markdown.match(/acme_queue\.q\d+/g)).size).toBe(400);
  });

  it("is one entry over many plans too", () => {
    const markdown = renderMarkdown(report(many(40, (at) => reportOn([tagged(0)], {}, { name: `p${at}` }))));
    expect(markdown).toContain("! 40 resources in 40 plans\n+     tags.Cost");
  });
});

describe("the overview", () => {
  const key = update("module.keys.aws_kms_key.a", { is_enabled: true }, { is_enabled: false });

  it("is a table only for several plans, gravest first", () => {
    const plans = [reportOn([create("a.b", {})], {}, { name: "dev" }), reportOn([key]), plan([])];
    expect(comment([key])).not.toContain("|");
    expect(renderMarkdown(report(plans))).toContain(
      "| `plan` | 1 to change | 1 weakened safeguard |\n| `dev` | 1 to add |  |\n\n1 plan has no changes: `prod`",
    );
  });

  it("is not green for a weakened safeguard, which blocks only under its own fail-on", () => {
    expect(comment([key])).toMatch(/^### ⚠️ A safeguard would be weakened/);
    expect(renderMarkdown(report(reportOn([key]), "safeguards"))).toMatch(/^### ⛔[^]*\/plansift approve \w{16}/);
  });
});

describe("the rest of the plan", () => {
  it("has the checks that failed", () => {
    const check = (name, status) => ({
      address: { to_display: name },
      status,
      instances: [{ address: { to_display: name }, status, problems: [{ message: "It expires @soon." }] }],
    });
    const markdown = comment([], { checks: [check("check.cert", "fail"), check("check.up", "pass")] });
    expect(markdown).toMatch(/^### ⚠️ No changes. 1 check failed/);
    expect(markdown).toContain("> `check.cert`: `It expires @soon.`");
  });

  it("has them from text too, by name", () => {
    const { checks } = analyse(planInLog(readFileSync(inputFile("check-warning.txt"), "utf8")));
    expect(checks).toEqual([{ address: "check.health", messages: [] }]);
  });

  it("has Terraform's warnings, folded, and each once over all plans", () => {
    const warnings = [{ summary: "Attribute Deprecated", detail: "Use numeric.", addresses: ["a.b"], count: 2 }];
    const markdown = renderMarkdown(report([plan([], { warnings }), plan([], { warnings, name: "dev" })]));
    expect(markdown).toContain(
      "<summary>4 warnings from Terraform</summary>\n\nAttribute Deprecated: `a.b`: Use numeric.\n\n</details>",
    );
  });

  it("has outputs and actions with their values", () => {
    const action = {
      address: "action.acme_run.a",
      type: "acme_run",
      config_values: { job: "a", code: "Zq81xVt4" },
      config_sensitive: { code: true },
    };
    const markdown = comment([], {
      output_changes: { url: { actions: ["update"], before: "a", after: "b" } },
      action_invocations: [action],
    });
    expect(markdown).toContain('! output.url = "a" -> "b"');
    expect(markdown).toContain('job = "a"\n      code = (sensitive)');
  });
});

it("gives one reason for the changes that follow their causes in the same way", () => {
  const follower = (key, reasonIds) => {
    const follows = [`random_pet.user["${key}"]`];
    const doubt = { confidence: "low", reason: `It comes from ${key}.`, reasonIds, follows, rootCauses: follows };
    return [pet(follows[0]), riskyDatabase(`aws_db_instance.orders["${key}"]`, doubt)];
  };
  const changes = [follower("a", ["same"]), follower("b", ["same"]), follower("c", ["other"])].flat();
  expect(renderMarkdown(report(plan(changes))).match(/It comes from \w/g)).toEqual([
    "It comes from a",
    "It comes from c",
  ]);
});
