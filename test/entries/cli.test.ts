import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli as inProcess } from "../support/entry.ts";
import { PR, REPO, startGitHub, TOKENS } from "../support/github.ts";
import { execute, folderWith, freshBundles, recorded } from "../support/process.ts";

const CLI = join(freshBundles(), "cli.js");
const EXAMPLE = "examples/plans/separator.json";
const COMMENT = ["--comment", "--repo", REPO, "--pr-number", String(PR)];

const cli = (args, options = {}) => execute(process.execPath, [CLI, ...args], options);

test.each([
  [[EXAMPLE], 1],
  [[EXAMPLE, "--fail-on", "never"], 0],
  [[recorded("classic-pet-twin-length")], 1],
  [[recorded("classic-pet-twin-length"), "--fail-on", "risky"], 0],
  [[recorded("classic-pet-twin-length"), "--fail-on", "stateful"], 1],
  [[recorded("classic-pet-separator-only"), "--fail-on", "stateful,spurious"], 1],
  [[recorded("core-no-changes")], 0],
])("exits with the verdict, and prints only the report: %#", async (args, expected) => {
  const { code, stdout, stderr } = await inProcess(["--format", "json", ...args]);
  expect({ code, stderr }).toEqual({ code: expected, stderr: "" });
  expect(JSON.parse(stdout).blocked).toBe(expected === 1);
});

test("reads standard input, under the name that it is given", async () => {
  const { stdout } = await cli(["-", "--format", "json", "--plan-name", "prod"], { input: readFileSync(EXAMPLE) });
  expect(JSON.parse(stdout)).toMatchObject({ summary: { risky: 1 }, plans: [{ name: "prod" }] });
});

test("prints no colour to a pipe", async () => {
  const { stdout } = await cli([EXAMPLE]);
  expect(stdout).toContain("aws_db_instance.orders");
  expect(stdout).not.toContain("\u001b");
});

test.each(["missing.json", "folder", "*.plan", "empty.json", "cut.json", "state.json", "errored.json"])(
  "%s is exit 2 whatever --fail-on says, and hides no other plan",
  async (file) => {
    const example = readFileSync(EXAMPLE, "utf8");
    const cwd = folderWith({
      "good.json": example,
      "folder/main.tf": "",
      "empty.json": "",
      "cut.json": example.slice(0, 5000),
      "state.json": readFileSync(recorded("classic-pet-separator-db", "prior.tfstate")),
      "errored.json": readFileSync(recorded("core-errored")),
    });
    const { code, stdout, stderr } = await inProcess([file, "good.json", "--fail-on", "never", "--format", "json"], {
      cwd,
    });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^plansift: error: .+\n$/);
    expect(stderr).toContain(file);
    expect(stderr).not.toContain("unexpectedly");
    const plans = [{ name: file, errored: true }, { errored: false }];
    expect(JSON.parse(stdout)).toMatchObject({ blocked: true, summary: { risky: 1 }, plans });
  },
);

test.each([
  [[], /plan file is missing/],
  [[EXAMPLE, "--format", "yaml"], /--format must be/],
  [[EXAMPLE, recorded("core-no-changes"), "--plan-name", "prod"], /fits one plan, but there are 2/],
])("wrong usage is exit 2 with no report: %#", async (args, reason) => {
  expect(await cli(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(reason) });
});

test.each([[[]], [["--plan-name", "prod"]]])("the report names an unreadable file once: %j", async (args) => {
  const { stdout } = await inProcess(["gone.json", ...args]);
  expect(stdout.match(/gone\.json/g)).toHaveLength(1);
});

test("--version gives the package's version", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await cli(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test.skipIf(process.platform === "win32")("a report that the disk takes only part of is exit 2", async () => {
  const script = 'ulimit -f 1; "$@" --format json > report.json';
  const args = ["-c", script, "bash", process.execPath, CLI, recorded("classic-pet-separator-db")];
  const { code, stderr } = await execute("bash", args, { cwd: folderWith() });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("could not be written (EFBIG)") });
});

test.each([
  ["missing", {}, {}, 1, /#issuecomment/],
  ["damaged", { "event.json": "hunter2" }, {}, 2, /^plansift: error: event\.json: The event could not be read as JSON/],
  [
    "read beside an API address that is no URL",
    { "event.json": "{}" },
    { GITHUB_API_URL: "[" },
    1,
    /address is not a URL/,
  ],
])("an event file that is %s puts nothing in the report", async (_, files, more, expected, logged) => {
  const github = await startGitHub();
  const event = { GITHUB_EVENT_PATH: "event.json", GITHUB_REPOSITORY: REPO };
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: TOKENS.writer, ...event, ...more };
  const args = [recorded("classic-pet-separator-db"), "--format", "json", ...COMMENT];
  const { code, stdout, stderr } = await inProcess(args, { env, cwd: folderWith(files) });
  expect({ code, stderr }).toEqual({ code: expected, stderr: expect.stringMatching(logged) });
  expect(stdout).toMatch(expected === 2 ? /^$/ : /^\{.*\}\n$/s);
});

test("--comment posts the Markdown report", async () => {
  const github = await startGitHub();
  const env = { GITHUB_API_URL: `${github.url}/`, GITHUB_TOKEN: TOKENS.writer };
  const args = [EXAMPLE, "--format", "markdown", ...COMMENT, "--comment-key", "prod", "--head-sha", "abc1234"];
  const { code, stdout, stderr } = await cli(args, { env });
  expect(code).toBe(1);
  expect(stderr).toContain("#issuecomment-1000");
  expect(github.comments).toMatchObject([{ body: `<!-- plansift:v1 key=prod sha=abc1234 -->\n${stdout.trimEnd()}` }]);
});

test("a comment that is refused leaves the verdict", async () => {
  const github = await startGitHub();
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: TOKENS.readOnly };
  const { code, stderr } = await inProcess([EXAMPLE, "--fail-on", "never", ...COMMENT], { env });
  expect(code).toBe(0);
  expect(stderr).toMatch(/^plansift: warning: .*pull-requests: write.*\n$/);
});
