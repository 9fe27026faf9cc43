import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO } from "./github.ts";
import { folderWith } from "./process.ts";

/** What a runner gives a step, in a new folder with these files, and what the step wrote back. */
export function runnerFor(event, files = {}) {
  const folder = folderWith({ output: "", summary: "", "event.json": event, ...files });
  const read = (name) => readFileSync(join(folder, name), "utf8");
  return {
    folder,
    env: {
      GITHUB_REPOSITORY: REPO,
      GITHUB_EVENT_PATH: join(folder, "event.json"),
      GITHUB_OUTPUT: join(folder, "output"),
      GITHUB_STEP_SUMMARY: join(folder, "summary"),
      RUNNER_TEMP: folder,
    },
    summary: () => read("summary"),
    outputs: () =>
      Object.fromEntries(
        [...read("output").matchAll(/^(.+)<<(.+)\r?\n(.*)\r?\n\2/gm)].map(([, name, , value]) => [name, value]),
      ),
  };
}

export const inputVariables = (inputs) =>
  Object.fromEntries(Object.entries(inputs).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]));
