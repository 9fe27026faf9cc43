import { describe, expect, test } from "vitest";
import { readFlags } from "../../src/settings/flags.ts";
import { readInputs } from "../../src/settings/inputs.ts";

const flags = (line, env = {}) => readFlags(line.split(" ").filter(Boolean), env);
const inputs = (given, env = {}) => readInputs((name) => given[name] ?? "", env);

describe("flags", () => {
  test("take var-files in order, and a workspace before that of the environment", () => {
    const env = { TF_WORKSPACE: "dev" };
    const args = ["a.json", "--var-file=b.tfvars", "--var-file=a.tfvars"];
    const given = { "plan-file": "a.json", "var-file": "b.tfvars\r\n\n a.tfvars\n" };
    const expected = { varFiles: ["b.tfvars", "a.tfvars"], workspace: "dev" };
    expect(readFlags(args, env)).toMatchObject(expected);
    expect(readFlags(["fix", ...args], env)).toMatchObject(expected);
    expect(readInputs((name) => given[name] ?? "", env)).toMatchObject(expected);
    expect(readFlags([...args, "--workspace=prod"], env)).toMatchObject({ workspace: "prod" });
  });

  test("default to text, to failing on what nobody asked for and to no comment", () => {
    expect(flags("a.json -")).toMatchObject({
      planFiles: ["a.json", "-"],
      format: "text",
      failOn: ["unasked"],
      comment: "never",
    });
  });

  test("--comment takes its token and address from the environment", () => {
    const env = { GITHUB_TOKEN: "token\n", GITHUB_API_URL: "http://127.0.0.1:1/api/v3" };
    expect(flags("--comment --repo example/infra --pr-number 7 --head-sha abc1234 a.json", env)).toMatchObject({
      comment: "on-changes",
      repo: "example/infra",
      prNumber: 7,
      headSha: "abc1234",
      token: "token",
      apiUrl: env.GITHUB_API_URL,
    });
  });

  test("refuse the empty argument that an unset variable leaves", () => {
    expect(() => readFlags([""], {})).toThrow(/plan file has an empty name/);
  });

  test.each([
    ["", /plan file is missing/],
    ["a.json --format yaml", /^The value of --format must be one of text, markdown, json, gitlab\. It is "yaml"/],
    ["a.json --fail-on risky,all", /^The value of --fail-on must be one of unasked, stateful, safeguards, .*never/],
    ["a.json --fail-on some,all", /^The value of --fail-on must be [^.]*\. It is "some,all"\.$/],
    ["a.json --format=", /^The value of --format must be .*It is ""/],
    ["a.json --fail-on=", /^The value of --fail-on must be/],
    ["a.json --fail-on", /argument missing/],
    ["a.json --formt json", /unknown option '--formt'.*Did you mean --format/],
    ["a.json --comment --repo example/infra", /Add --repo OWNER\/NAME and --pr-number N/],
    ["a.json --comment --repo infra --pr-number 7", /^The value of --repo must be written as OWNER\/NAME/],
    ["a.json --comment --repo example/infra --pr-number 7x", /^The value of --pr-number must be/],
    ["a.json --comment --repo example/infra --pr-number 7 --comment-when soon", /^The value of --comment-when must be/],
    ["a.json --head-sha main", /^The value of --head-sha must be/],
  ])("refuse %j", (line, message) => {
    expect(() => flags(line)).toThrow(message);
  });
});

describe("inputs", () => {
  test("that are blank take their defaults", () => {
    const settings = inputs({ "plan-file": "a.json", "pr-number": " " }, { GITHUB_API_URL: "" });
    expect(settings).toMatchObject({ failOn: ["unasked"], comment: "on-changes", apiUrl: "https://api.github.com" });
    expect(settings.prNumber).toBeUndefined();
  });

  test("take one plan a line, and levels with commas", () => {
    const settings = inputs({ "plan-file": "a b.json\r\n\n  envs/*.json\n", "fail-on": "stateful, spurious" });
    expect(settings).toMatchObject({ planFiles: ["a b.json", "envs/*.json"], failOn: ["stateful", "spurious"] });
  });

  test("link a shortened comment to the workflow's run", () => {
    const env = { GITHUB_SERVER_URL: "https://git.example.com", GITHUB_REPOSITORY: "a/b", GITHUB_RUN_ID: "7" };
    expect(inputs({ "plan-file": "a.json" }, env).reportUrl).toBe("https://git.example.com/a/b/actions/runs/7");
    expect(inputs({ "plan-file": "a.json" }).reportUrl).toBeUndefined();
  });

  test("are named in every error at once", () => {
    expect(() => inputs({ comment: "true" })).toThrow(
      /plan file is missing.*plan-file.*value of comment must be one of/,
    );
  });
});
