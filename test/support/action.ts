import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { pullRequestEvent } from "./github-data.ts";
import { PR, REPO, TOKENS } from "./github.ts";
import { execute, folderWith } from "./process.ts";

export const SHA = "a".repeat(40);
export const METADATA = parse(readFileSync("action.yml", "utf8"));

/** Runs the action as the runner does: action.yml's defaults, then the inputs, all through the environment. */
export const actionStep =
  (bundles) =>
  async (github, inputs, { event = JSON.stringify(pullRequestEvent(PR, SHA)), env = {} } = {}) => {
    const temp = folderWith({ output: "", summary: "", "event.json": event });
    const defaults = Object.entries(METADATA.inputs).map(([name, input]) => [name, input.default ?? ""]);
    const given = Object.entries({ ...Object.fromEntries(defaults), "github-token": TOKENS.workflow, ...inputs });
    const { code, stdout, stderr } = await execute(process.execPath, [join(bundles, "action.js")], {
      env: {
        ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
        GITHUB_API_URL: github.url,
        GITHUB_REPOSITORY: REPO,
        GITHUB_EVENT_PATH: join(temp, "event.json"),
        GITHUB_OUTPUT: join(temp, "output"),
        GITHUB_STEP_SUMMARY: join(temp, "summary"),
        RUNNER_TEMP: temp,
        ...env,
      },
    });
    const written = readFileSync(join(temp, "output"), "utf8").matchAll(/^(.+)<<(.+)\r?\n(.*)\r?\n\2/gm);
    const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
    return { code, log: stdout + stderr, outputs, summary: readFileSync(join(temp, "summary"), "utf8") };
  };
