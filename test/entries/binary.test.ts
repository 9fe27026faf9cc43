import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { showBinaryPlan } from "../../src/read/binary/show.ts";
import { actionStep } from "../support/action.ts";
import { runEntry } from "../support/entry.ts";
import { startGitHub, TOKENS } from "../support/github.ts";
import { folderWith, freshBundles, recorded } from "../support/process.ts";
import { fails, prints, standIn } from "../support/stand-in.ts";

const dist = freshBundles();
const CASE = "classic-pet-separator-db";
const PLAN = readFileSync(recorded(CASE, "tfplan"));
const SHOWS = prints(recorded(CASE));
const SECRET = "kept-in-the-state-7Qx2";
const ENCRYPTED = '{"meta":{"key_provider.pbkdf2.k":"AA=="},"encrypted_data":"AA==","encryption_version":"v0"}';
const UNMARKED = zipSync({
  tfplan: strToU8(""),
  tfstate: strToU8('{"terraform_version":"1.9.0"}'),
  "tfconfig/modules.json": strToU8("[]"),
});
const otherVersion = (planned, running) =>
  `Plan read error: plan file was created by Terraform ${planned}, but this is\n${running}; plan files cannot be transferred`;

/** A repository with a binary plan, and a PATH that holds only the stand-ins that a test installs. */
function setUp(files = {}, bundles = undefined) {
  const [cwd, bin, temp] = [folderWith({ ".git/HEAD": "", tfplan: PLAN, ...files }), folderWith(), folderWith()];
  const env = { PATH: bin, TMPDIR: temp };
  const cli = (args = ["tfplan"], more = {}, input = undefined) =>
    runEntry("cli", args, { bundles, cwd, env: { ...env, ...more }, input });
  return { bundles, cwd, bin, temp, env, cli, install: (name, body = SHOWS) => standIn(join(bin, name), body) };
}

/** The folder as it was when the plan was made. */
function initialise(folder) {
  mkdirSync(join(folder, ".terraform"), { recursive: true });
  for (const [name, bytes] of Object.entries(unzipSync(PLAN)))
    if (name.startsWith("tfconfig/m-/")) writeFileSync(join(folder, name.split("/").at(-1)), bytes);
}

const isRunning = (pid) => {
  try {
    return (
      process.kill(pid, 0) &&
      !/^\d+ \(.*\) Z/.test(existsSync("/proc") ? readFileSync(`/proc/${pid}/stat`, "utf8") : "")
    );
  } catch {
    return false;
  }
};

describe("the program", () => {
  test("gets the plan as one absolute path, and no input", async () => {
    const name = "-help; $(touch x) 'y'";
    const { cwd, cli, install } = setUp({ [name]: PLAN }, dist);
    const calls = install("terraform");
    expect(await cli(["--", name], {}, "typed")).toMatchObject({ code: 1, stderr: "" });
    expect(calls()).toMatchObject([{ args: ["show", "-json", "-no-color", join(cwd, name)], cwd, stdin: "" }]);
  });

  test("shows the plan for `fix` too, which then reads the plan's own state", async () => {
    const { cwd, cli, install } = setUp();
    initialise(cwd);
    install("terraform");
    expect(await cli(["fix", "tfplan", "--dry-run"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("random_pet"),
    });
  });

  test("is the one that wrote the plan", async () => {
    const { cli, install } = setUp({ tfplan: readFileSync(recorded("tool-opentofu", "tfplan")) });
    const [terraform, tofu] = [install("terraform"), install("tofu", prints(recorded("tool-opentofu")))];
    expect((await cli()).stderr).toBe("");
    expect([terraform().length, tofu().length]).toEqual([0, 1]);
  });

  test("is the one whose version fits, where the plan does not say, and the remedies use it", async () => {
    const { cli, install } = setUp({ tfplan: UNMARKED });
    install("terraform", fails(otherVersion("1.9.0", "1.15.5")));
    install("tofu");
    expect((await cli(["--format", "json", "tfplan"])).stdout).toContain("tofu init -upgrade");
  });

  test("can be named by its path", async () => {
    const { cwd, cli, install } = setUp();
    const [usual, named] = [install("terraform"), standIn(join(cwd, "my tools/tf"), SHOWS)];
    expect((await cli(["--terraform-command", "my tools/tf", "tfplan"])).code).toBe(1);
    expect([usual().length, named().length]).toEqual([0, 1]);
  });

  test("cannot be named by the config file", async () => {
    const { cli, install } = setUp({ ".github/plansift.yml": "terraform-command: other\n" });
    const calls = install("other");
    expect((await cli()).code).toBe(2);
    expect(calls()).toEqual([]);
  });

  test("is never taken from the checkout by accident", async () => {
    const { cwd, bin, cli, install } = setUp();
    const [planted, real] = [standIn(join(cwd, "terraform"), SHOWS), install("terraform")];
    await cli(["tfplan"], { PATH: `:.:${bin}` });
    expect(planted()).toEqual([]);
    expect(real()[0].env.PATH).toBe(bin);
  });
});

describe("the folder", () => {
  test.each([
    ["is the plan's own", "envs/prod/tfplan", [], ["envs/prod", "envs/dev"], "envs/prod"],
    ["is the working directory", "out/tfplan", ["--working-directory", "infra"], ["infra", "other"], "infra"],
    ["is the one that the plan's path mirrors", "out/envs/dev/tfplan", [], ["envs/prod", "envs/dev"], "envs/dev"],
    ["is traced for a plan that was saved above it", "envs/tfplan", [], ["envs/prod"], "envs/prod"],
    ["is not guessed between two", "envs/tfplan", [], ["envs/prod", "envs/dev"], "envs"],
  ])("%s", async (_, plan, flags, initialised, expected) => {
    const { cwd, cli, install } = setUp({ [plan]: PLAN });
    for (const folder of initialised) initialise(join(cwd, folder));
    const calls = install("terraform");
    const { stdout } = await cli([...flags, plan]);
    expect(calls()[0].cwd).toBe(join(cwd, expected));
    expect(stdout.includes(`${expected}/main.tf:`)).toBe(initialised.includes(expected));
  });

  test.each([
    ["terraform", "unit/.terragrunt-cache/a/b"],
    ["terragrunt", "unit"],
  ])("of a Terragrunt unit, for %s, is %s", async (command, expected) => {
    const cache = "unit/.terragrunt-cache/a/b";
    const { cwd, cli, install } = setUp({
      "unit/terragrunt.hcl": "",
      [`${cache}/terragrunt.hcl`]: "",
      "unit/tfplan": PLAN,
    });
    initialise(join(cwd, cache));
    const calls = install(command);
    const { stdout } = await cli(["--terraform-command", command, "--format", "json", "unit/tfplan"]);
    expect(calls()[0].cwd).toBe(join(cwd, expected));
    expect(stdout).toContain("terragrunt init -upgrade");
  });
});

describe("a private copy", () => {
  test.each([
    ["standard input", "-", SHOWS, 1],
    ["a gzipped plan", "tfplan.gz", SHOWS, 1],
    ["a plan that cannot be shown", "-", fails("Error"), 2],
  ])("is made of %s, and removed", async (_, file, body, code) => {
    const { temp, cli, install } = setUp({ "tfplan.gz": gzipSync(PLAN) }, dist);
    const calls = install("terraform", body);
    expect((await cli([file], {}, PLAN)).code).toBe(code);
    expect(calls()[0].args.at(-1).startsWith(temp)).toBe(true);
    expect(calls()[0].modes).toEqual([0o600, 0o700]);
    expect(readdirSync(temp)).toEqual([]);
  });

  test("is removed, and the program ended, when the job is cancelled", async () => {
    const { cwd, env, temp, install } = setUp({ "tfplan.gz": gzipSync(PLAN) });
    const calls = install("terraform", "setTimeout(() => {}, 60_000);");
    const child = spawn(process.execPath, [join(dist, "cli.js"), "tfplan.gz"], { cwd, env, stdio: "ignore" });
    onTestFinished(() => void child.kill());
    await vi.waitUntil(() => calls().length > 0, 20_000);
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
    expect(readdirSync(temp)).toEqual([]);
    await vi.waitUntil(() => !isRunning(calls()[0].pid), 20_000);
  });
});

describe("in the action", () => {
  const action = async ({ bundles, cwd, env }, inputs = {}, more = {}) =>
    actionStep(bundles)(
      await startGitHub(),
      { "plan-file": join(cwd, "tfplan"), ...inputs },
      { env: { ...env, ...more } },
    );

  test("the program gets what show needs, and no power over the job", async () => {
    const needed = {
      HOME: "/home/runner",
      TF_DATA_DIR: "data",
      TF_ENCRYPTION: "key",
      TF_PLUGIN_CACHE_DIR: "/cache",
      TF_VAR_passphrase: "words",
      AWS_SESSION_TOKEN: "cloud",
      TERRAFORM_CLI_PATH: "/tools",
    };
    const withheld = {
      GITHUB_TOKEN: "another-token",
      GH_TOKEN: "a-third-token",
      TF_VAR_github: TOKENS.workflow,
      COPY: "another-token",
      REMOTE: `https://x:${TOKENS.workflow}@example.invalid`,
      GIT_CONFIG_VALUE_0: `AUTHORIZATION: basic ${btoa(`x-access-token:${TOKENS.workflow}`)}`,
      ACTIONS_RUNTIME_TOKEN: "runtime",
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: "oidc",
      STATE_saved: "x",
      GITHUB_ENV: "/runner/env",
      GITHUB_PATH: "/runner/path",
      GITHUB_STATE: "/runner/state",
      GITHUB_ARTIFACTS: "/runner/artifacts",
      GITHUB_ARTIFACTS_LIST: "/runner/list",
      TF_LOG: "trace",
      TF_LOG_PATH: "log",
      TF_CLI_ARGS: "-lock=false",
      TF_CLI_ARGS_show: "-lock=false",
    };
    const repository = setUp({}, dist);
    const calls = repository.install("terraform");
    expect((await action(repository, {}, { ...needed, ...withheld })).outputs["risky-count"]).toBe("1");
    const [{ env }] = calls();
    expect(env).toMatchObject(needed);
    const isWithheld = (name) => name in withheld || /^INPUT_|^GITHUB_(OUTPUT|STEP_SUMMARY)$/.test(name);
    expect(Object.keys(env).filter(isWithheld)).toEqual([]);
  });

  const COMMANDS = `for (const line of ["", "::debug::stdout: {${SECRET}}", "::set-output name=stdout::{${SECRET}}"]) console.log(line);
console.error("::error::${SECRET} ##[error]");`;
  const WRAPPERS = [
    ["an old wrapper", `console.log("[command]/tools/terraform-bin " + args.join(" ")); ${SHOWS} ${COMMANDS}`],
    ["a new wrapper", SHOWS + COMMANDS],
  ];

  test.each(WRAPPERS)("%s is passed over for the program beside it", async (_, body) => {
    const repository = setUp();
    const [wrapper, real] = [repository.install("terraform", body), repository.install("terraform-bin")];
    expect((await action(repository)).code).toBe(1);
    expect([wrapper().length, real().length]).toEqual([0, 1]);
  });

  test.each(WRAPPERS)("%s that does run is read, and nothing of it is printed", async (_, body) => {
    const repository = setUp({}, dist);
    const calls = standIn(join(repository.cwd, "tools/terraform"), body);
    symlinkSync(join(repository.cwd, "tools/terraform"), join(repository.bin, "terraform"));
    const result = await action(repository);
    expect([result.code, result.outputs["risky-count"], calls().length]).toEqual([1, "1", 1]);
    expect(JSON.stringify(result)).not.toContain(SECRET);
  });

  test.each([
    ["workflow_run", "", false],
    ["workflow_run", "terraform", false],
    ["pull_request_target", "", false],
    ["pull_request_target", "terraform", true],
    ["issue_comment", "", false],
    ["issue_comment", "terraform", true],
    ["push", "", true],
  ])("under %s with the command %j, a program runs: %s, as in the CLI", async (event, command, runs) => {
    const repository = setUp();
    const calls = repository.install("terraform");
    const env = { GITHUB_EVENT_NAME: event };
    const step = await action(repository, { "terraform-command": command, comment: "never" }, env);
    const cli = await repository.cli([...(command ? ["--terraform-command", command] : []), "tfplan"], env);
    expect([step.code, cli.code, calls().length]).toEqual(runs ? [1, 1, 2] : [2, 2, 0]);
    if (!runs) for (const log of [step.log, cli.stderr]) expect(log).toContain(event);
  });

  test("in a fork's merge request on GitLab, a program runs only if the job names it", async () => {
    const repository = setUp();
    const calls = repository.install("terraform");
    const env = { GITLAB_CI: "true", CI_MERGE_REQUEST_PROJECT_ID: "1", CI_MERGE_REQUEST_SOURCE_PROJECT_ID: "2" };
    expect(await repository.cli(["tfplan"], env)).toMatchObject({ code: 2, stderr: expect.stringContaining("fork") });
    expect(calls()).toEqual([]);
    expect((await repository.cli(["--terraform-command", "terraform", "tfplan"], env)).code).toBe(1);
  });
});

test("an encrypted plan is not shown under workflow_run either", async () => {
  const { cli, install } = setUp({ tfplan: ENCRYPTED });
  const calls = install("tofu");
  expect([(await cli(["tfplan"], { GITHUB_EVENT_NAME: "workflow_run" })).code, calls()]).toEqual([2, []]);
  expect([(await cli()).code, calls().length]).toEqual([1, 1]);
});

describe("advice", () => {
  const failing = (message, version = "") => fails(`${message}\n${SECRET}`, version);
  const OLD = readFileSync(recorded("classic-dynamodb-gsi-tf012", "tfplan"));

  test.each([
    ["no program", PLAN, undefined, /plan of Terraform 1\.\d+\.\d+, and terraform is not on the PATH/],
    ["neither program", UNMARKED, undefined, /neither terraform nor tofu is on/],
    [
      "no init",
      PLAN,
      failing("Error: x: there is no package for x 3.4.3 cached in .terraform/providers"),
      /terraform init/,
    ],
    [
      "no init in 0.12",
      OLD,
      failing('Plugin reinitialization required. Please run "terraform init".'),
      /terraform init/,
    ],
    ["another version", PLAN, failing(otherVersion("1.5.7", "1.15.5")), /version 1\.5\.7, but terraform runs 1\.15\.5/],
    [
      "a version without -json",
      OLD,
      failing("Usage: terraform show", "Terraform v0.11.14"),
      /0\.12\.\d+, but .* 0\.11\.14/,
    ],
    ["a const variable", PLAN, failing("Plan read error: No value for required\nvariable: The root"), /TF_VAR_/],
    ["an unknown failure", PLAN, failing("Error: something new"), /exit code 1\. Its message may hold secrets/],
    ["another kind of program", PLAN, `console.log("${SECRET}")`, /printed no JSON/],
    ["a killed program", PLAN, 'process.kill(process.pid, "SIGKILL")', /ended by SIGKILL/],
    ["an encrypted plan", ENCRYPTED, failing("decryption failed"), /encrypted OpenTofu plan.*TF_ENCRYPTION/],
    ["an encrypted plan and no tofu", ENCRYPTED, undefined, /encrypted plan of OpenTofu, and tofu is not/],
    ["a bookmark", '{"remote_plan_format":1,"run_id":"run-1","hostname":"example.invalid"}', SHOWS, /HCP Terraform/],
    ["a plan of 0.11", Buffer.from("tfplan\x02\xff\x8d", "latin1"), SHOWS, /0\.11.*plan\.txt/],
    ["a cut-off zip", PLAN.subarray(0, -40), SHOWS, /cut off or damaged/],
    ["an artifact", zipSync({ tfplan: PLAN }), SHOWS, /artifact, unpack it/],
    ["an empty artifact", zipSync({}), SHOWS, /artifact, unpack it/],
  ])("for %s", async (name, tfplan, body, advice) => {
    const { cli, install } = setUp({ tfplan }, name === "an unknown failure" ? dist : undefined);
    if (body) for (const tool of ["terraform", "tofu"]) install(tool, body);
    const { code, stdout, stderr } = await cli();
    expect(stderr).toMatch(advice);
    expect(code).toBe(2);
    expect(stdout + stderr).not.toContain(SECRET);
  });

  test("for a command with arguments", async () => {
    const { cli, install } = setUp();
    install("terraform");
    const { code, stderr } = await cli(["--terraform-command", "terraform -chdir=x", "tfplan"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("with no arguments")]);
  });

  test("for a script whose interpreter is missing", async () => {
    const { bin, cli } = setUp();
    writeFileSync(join(bin, "terraform"), `#!${join(bin, "absent")}\n`, { mode: 0o755 });
    expect((await cli()).stderr).toContain("could not be started (ENOENT)");
  });

  test.each([
    ["endless output", 'for (;;) try { fs.writeSync(1, "{".repeat(65536)); } catch {}', 600, "more than the 1 MiB"],
    ["a program that hangs", "setTimeout(() => {}, 60_000);", 1, "stopped after 1 seconds"],
  ])("for %s, which is ended", async (_, body, maxSeconds, advice) => {
    const { cwd, env, install } = setUp();
    const calls = install("terraform", body);
    await expect(showBinaryPlan(PLAN, { cwd, env }, { maxBytes: 2 ** 20, maxSeconds })).rejects.toThrow(advice);
    await vi.waitUntil(() => !calls().some(({ pid }) => isRunning(pid)), 20_000);
  });
});
