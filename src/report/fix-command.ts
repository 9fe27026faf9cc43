import type { Environment, Settings } from "../settings/settings.ts";
import type { PlanReport } from "./schema.ts";

/** One word of a POSIX shell command. */
export const shellWord = (text: string): string =>
  /^\w[\w./:#@+=-]*$|^[./-][\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** The command that fixes a plan, ready to paste. Where its file is not known, the plan is called `tfplan`. */
export function fixCommandFor(
  { fixCommand = "plansift fix", file = "tfplan" }: Pick<PlanReport, "fixCommand" | "file">,
  options: readonly string[] = [],
): string {
  return [fixCommand, ...[...options, file.startsWith("-") ? `./${file}` : file].map(shellWord)].join(" ");
}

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
