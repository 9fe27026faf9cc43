import { isAbsolute } from "node:path";
import { stepsWithin } from "../common/paths.ts";
import { shellWord } from "../common/shell.ts";
import type { Environment, Settings } from "./settings.ts";

/** Gets the CLI from where the action came. The name `plansift` on npm may be anyone's, and so may a local action's. */
export function cliOfAction(env: Environment): string | undefined {
  const { GITHUB_ACTION_REPOSITORY: repository, GITHUB_ACTION_REF: ref, GITHUB_SERVER_URL: server } = env;
  const isGitHub = server === undefined || server === "https://github.com";
  return repository && ref && isGitHub ? `npx ${shellWord(`github:${repository}#${ref}`)}` : undefined;
}

/** It repeats the settings by which this run found the plan's source. */
export function fixCommandOf(settings: Settings, cli = "plansift"): string {
  const { workingDirectory, varFiles = [], workspace, configFile } = settings;
  const option = (name: string, value: string | undefined): string[] => (value ? [name, shellWord(value)] : []);
  return [
    `${cli} fix`,
    ...option("--working-directory", workingDirectory),
    ...varFiles.flatMap((file) => option("--var-file", file)),
    ...option("--workspace", workspace),
    ...option("--config-file", configFile),
  ].join(" ");
}

/** Whoever pastes the command has the repository in another folder than the job had. */
export function withoutCheckout(file: string, root: string): string {
  return (isAbsolute(file) && stepsWithin(root, file)?.join("/")) || file;
}
