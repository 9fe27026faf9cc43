import { searchFolders, type System } from "./program.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

const TOKEN =
  /^((GITHUB|GH)_(ENTERPRISE_)?TOKEN|(GITLAB|GITEA|FORGEJO|CI_JOB)_TOKEN|INPUT_GITHUB-TOKEN|ACTIONS_\w*TOKEN)$/i;
const RUNNER_FILE = /^GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY|ARTIFACTS|ARTIFACTS_LIST)$/i;
const OURS = /^(INPUT|STATE|ACTIONS|PLANSIFT)_/i;
/** These would add arguments to a command, or have it write its values to a log. */
const SPOILS = /^TF_(LOG|CLI_ARGS)(_|$)/i;
/** Anything shorter turns up inside other values by chance. */
const LEAST_SECRET_LENGTH = 8;

/** Git takes a token in a header, where it is encoded. */
function formsOf(secret: string): string[] {
  return [secret, Buffer.from(`x-access-token:${secret}`).toString("base64")];
}

/** The program starts providers, so it gets everything but what gives power over the job or the repository. */
export function programEnvironment(
  env: Variables,
  token: string | undefined,
  system: System,
): Record<string, string> & { PATH: string } {
  const all = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const]));
  const isSecret = (name: string): boolean => TOKEN.test(name) || RUNNER_FILE.test(name);
  const secrets = [token ?? "", ...all.filter(([name]) => isSecret(name)).map(([, value]) => value.trim())]
    .filter((secret) => secret !== "")
    .flatMap(formsOf);
  const holdsSecret = (value: string): boolean =>
    secrets.some((secret) => (secret.length < LEAST_SECRET_LENGTH ? value === secret : value.includes(secret)));
  const isPath = (name: string): boolean => (system.isWindows ? name.toUpperCase() : name) === "PATH";
  const kept = all.filter(
    ([name, value]) => !(isSecret(name) || OURS.test(name) || SPOILS.test(name) || isPath(name) || holdsSecret(value)),
  );
  const folders = searchFolders(all.find(([name]) => isPath(name))?.[1] ?? "", system);
  return {
    ...Object.fromEntries(kept),
    // Terragrunt and the version managers make a search of their own, to which an empty PATH is the current folder too.
    PATH: folders.join(system.isWindows ? ";" : ":") || (system.isWindows ? "" : "/usr/bin:/bin"),
    ...(system.isWindows && { NoDefaultCurrentDirectoryInExePath: "1" }),
    TF_INPUT: "0",
    CHECKPOINT_DISABLE: "1",
  };
}
