import { expect, test } from "vitest";
import { gate } from "../../src/gate/gate.ts";
import { render } from "../../src/render/render.ts";
import { create, destroy, reportOn, update } from "../support/plan.ts";
import { PLANTED } from "./planted.ts";

function printed(changes) {
  const report = gate([reportOn(changes)], ["risky"]);
  return ["json", "markdown", "text"].map((format) => render(report, format, {})).join("\n");
}

function leaked(change) {
  const output = PLANTED.map((one) => printed([change(one)])).join();
  return PLANTED.filter(({ marks }) => marks.some((mark) => output.includes(mark))).map(({ name }) => name);
}

// A stateful type, since the report also keeps the settings by which another plan could know it.
const ADDRESS = "aws_instance.a";
const unset = (values) => Object.fromEntries(Object.keys(values).map((name) => [name, null]));

test("no planted credential is printed from a create or a delete", () => {
  expect(PLANTED).toHaveLength(42);
  expect(leaked(({ fresh }) => create(ADDRESS, fresh))).toEqual([]);
  expect(leaked(({ old }) => destroy(ADDRESS, { id: "i-1", ...old }))).toEqual([]);
});

test("an update prints only the credentials that the docs say it does", () => {
  const unknownToTheRules = [
    "mysql -p",
    "chpasswd",
    "Stripe key",
    "Google API key",
    "Discord webhook",
    "bare value of a variable",
    "bare argument",
    "bare word in a file",
  ];
  expect(leaked(({ old, fresh }) => update(ADDRESS, old, fresh))).toEqual(unknownToTheRules);
  expect(leaked(({ fresh }) => update(ADDRESS, unset(fresh), fresh))).toEqual(unknownToTheRules);
  expect(leaked(({ old }) => update(ADDRESS, old, unset(old)))).toEqual(unknownToTheRules);
});

test("free text keeps its name and its size, and the settings beside it are shown", () => {
  const values = {
    user_data: "echo hello",
    command: ["a", "b"],
    environment: [{ image: "node:20", environment_variable: [{ name: "MODE", value: "fast" }] }],
    tags: { Environment: "prod" },
  };
  const rows = reportOn([create("acme_a.b", values)]).changes[0].values.map(({ path, value }) => `${path} ${value}`);
  expect(rows).toEqual([
    "user_data (10 characters)",
    "command (2 elements)",
    'environment.image "node:20"',
    'environment.environment_variable.name "MODE"',
    "environment.environment_variable.value (4 characters)",
    'tags.Environment "prod"',
  ]);
});

test("who may assume a role is shown", () => {
  const role = (subject) => {
    const Condition = { StringLike: { "token.actions.githubusercontent.com:sub": subject } };
    const Statement = [{ Effect: "Allow", Action: "sts:AssumeRoleWithWebIdentity", Condition }];
    return { name: "ci", assume_role_policy: JSON.stringify({ Statement }) };
  };
  const [narrow, wide] = ["repo:acme/shop:ref:refs/heads/main", "repo:acme/*"];
  expect(printed([create("aws_iam_role.a", role(wide))])).toContain(wide);
  const output = printed([update("aws_iam_role.a", role(narrow), role(wide))]);
  for (const subject of [narrow, wide]) expect(output).toContain(subject);
});

test.each(["user:ann@example.com", "https://host:8443/users/ann@example.com", "nginx:1.27@sha256:0a1b2c"])(
  "%s is no credential",
  (text) => expect(printed([update("acme_a.b", { note: "a" }, { note: text })])).toContain(text),
);
