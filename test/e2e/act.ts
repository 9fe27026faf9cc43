import { cpSync } from "node:fs";
import { join } from "node:path";
import { REPO, TOKENS } from "../support/github.ts";
import { execute, folderWith, ROOT } from "../support/process.ts";
import { inLab, pathWith } from "./lab.ts";

/** Nothing can be fetched on loopback, so act takes these actions from test/e2e/stand-ins. */
const THIRD_PARTY = ["hashicorp/setup-terraform@v4", "actions/upload-artifact@v6", "actions/download-artifact@v7"];

const standIn = (action) => join(ROOT, "test/e2e/stand-ins", action.split(/[/@]/)[1]);

/** The action as a runner gets it: with no node_modules. */
function releasedAction() {
  const folder = folderWith();
  for (const path of ["action.yml", "package.json", "dist"])
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  return folder;
}

/** Each job that ran to its end, as `succeeded` or `failed`. A matrix's legs are `plan-1`, `plan-2` and so on. */
function jobResults(log) {
  const ends = [...log.matchAll(/^\[[^/\]]+\/(\S+) *\] 🏁 +Job (\w+)/gmu)];
  return Object.fromEntries(ends.map(([, job, result]) => [job, result]));
}

/** Runs a workflow file under act, with `cwd` as the checkout. Runs that share `artifacts` see each other's uploads. */
export async function runWorkflow(github, workflow, options) {
  const { cwd, payload, event = "pull_request", token = TOKENS.workflow, artifacts = folderWith() } = options;
  const home = folderWith({ "event.json": JSON.stringify(payload) });
  const actions = [`OWNER/plansift@v1=${releasedAction()}`, ...THIRD_PARTY.map((name) => `${name}=${standIn(name)}`)];
  const variables = {
    GITHUB_API_URL: github.url,
    GITHUB_REPOSITORY: REPO,
    ARTIFACTS: artifacts,
    TERRAFORM_BIN: inLab("tf115", "bin"),
    ...options.env,
  };
  const args = [
    [event, "--workflows", workflow, "--eventpath", join(home, "event.json")],
    ["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"],
    ["--no-cache-server", "--action-offline-mode", "--secret", `GITHUB_TOKEN=${token}`],
    ...actions.map((action) => ["--local-repository", action]),
    ...Object.entries(variables).map(([name, value]) => ["--env", `${name}=${value}`]),
  ].flat();
  const env = {
    // act runs an action with the node on its PATH, whatever action.yml asks for.
    PATH: pathWith("act", "node24"),
    HOME: home,
    ACT_DISABLE_VERSION_CHECK: "1",
    DOCKER_HOST: `unix://${home}/no-docker.sock`,
  };
  const { code, stdout, stderr } = await execute("act", args, { cwd, env });
  const log = stdout + stderr;
  return { code, log, jobs: jobResults(log) };
}
