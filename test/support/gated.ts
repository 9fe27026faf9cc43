import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll } from "vitest";
import { pullRequestEvent } from "./github-data.ts";
import { PR, REPO, TOKENS } from "./github.ts";
import { execute, folderWith, freshBundles, ROOT } from "./process.ts";

export const HEAD = "a".repeat(40);
export const RISKY_PLAN = join(ROOT, "examples/plans/separator.json");

function outcome({ code, stdout, stderr }, json) {
  const report = json ? JSON.parse(json) : { plans: [] };
  const changes = report.plans.flatMap((plan) => plan.changes);
  const approved = changes.flatMap((change) => change.approved ?? []);
  return { code, log: stdout + stderr, report, changes, approved, notes: (report.notes ?? []).join("\n") };
}

/** Both bundles, each as a step of a workflow, and the fingerprints of the risky plan's two changes. */
export function gatedSteps() {
  const bundles = freshBundles();

  async function start(
    entry,
    github,
    { event = ["pull_request", pullRequestEvent(PR, HEAD)], files, env: more },
    args,
    env,
  ) {
    const cwd = folderWith({ output: "", summary: "", "event.json": JSON.stringify(event[1]), ...files });
    const runner = {
      GITHUB_API_URL: github.apiUrl,
      GITHUB_REPOSITORY: REPO,
      GITHUB_EVENT_NAME: event[0],
      GITHUB_EVENT_PATH: join(cwd, "event.json"),
      GITHUB_OUTPUT: join(cwd, "output"),
      GITHUB_STEP_SUMMARY: join(cwd, "summary"),
      RUNNER_TEMP: cwd,
    };
    const ended = await execute(process.execPath, [join(bundles, entry), ...args], {
      cwd,
      env: { ...runner, ...env, ...more },
    });
    return { ended, read: (name) => readFileSync(join(cwd, name), "utf8") };
  }

  async function action(github, { token = TOKENS.workflow, plan = RISKY_PLAN, inputs = {}, ...job } = {}) {
    const given = Object.entries({ "plan-file": plan, "plan-name": "prod", "github-token": token, ...inputs });
    const env = Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]));
    const { ended, read } = await start("action.js", github, job, [], env);
    const file = /^report-file<<.*\r?\n(.*)/m.exec(read("output"))?.[1] ?? "";
    return { ...outcome(ended, existsSync(file) && readFileSync(file, "utf8")), summary: read("summary") };
  }

  async function cli(
    github,
    { token = TOKENS.workflow, plan = RISKY_PLAN, inputs = {}, flags = ["--comment"], ...job } = {},
  ) {
    const given = Object.entries({ "plan-name": "prod", format: "json", ...inputs }).filter(([, value]) => value);
    const args = given.map(([name, value]) => `--${name === "comment" ? "comment-when" : name}=${value}`);
    const { ended } = await start("cli.js", github, job, [...flags, ...args, plan], { GITHUB_TOKEN: token });
    return outcome(ended, ended.stdout);
  }

  const prints = { database: "", pet: "" };
  beforeAll(async () => {
    const args = [join(bundles, "cli.js"), "--format=json", "--plan-name=prod", RISKY_PLAN];
    const [{ changes }] = JSON.parse((await execute(process.execPath, args)).stdout).plans;
    for (const { risky, fingerprint } of changes) prints[risky ? "database" : "pet"] = fingerprint;
  });
  return { action, cli, prints };
}
