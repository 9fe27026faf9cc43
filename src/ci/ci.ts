import type { Untrusted } from "../common/untrusted.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export const FORGE_NAMES = ["github", "gitlab", "gitea"] as const;
export type ForgeName = (typeof FORGE_NAMES)[number];

/** What a CI's variables say of its job. Under Actions, the pull request is in the event. Nothing is checked yet. */
export interface Ci {
  /** The forge that the CI belongs to. The next four are about that forge. */
  readonly forge?: ForgeName | undefined;
  readonly apiUrl?: string | undefined;
  readonly repo?: string | undefined;
  readonly prNumber?: string | undefined;
  readonly headSha?: string | undefined;
  readonly untrusted?: Untrusted | undefined;
}

/** CI systems pass a value that is not set as an empty string. */
export function unlessBlank(value: string | undefined): string | undefined {
  const trimmed = value?.trim();
  return trimmed === "" ? undefined : trimmed;
}

const API_ADDRESSES: Record<ForgeName, RegExp> = {
  github: /\/api\/v3\/?$|^https:\/\/api\.(github|[\w-]+\.ghe)\.com\/?$/,
  gitlab: /\/api\/v4\/?$/,
  gitea: /\/api\/v1\/?$/,
};

/** The forge whose API has such an address. */
export const forgeAt = (apiUrl = ""): ForgeName | undefined =>
  FORGE_NAMES.find((name) => API_ADDRESSES[name].test(apiUrl));

type Read = (name: string) => string | undefined;

const ifFork = (isFork: boolean): Untrusted | undefined => (isFork ? "fork" : undefined);
const differ = (a: string | undefined, b: string | undefined): boolean => a !== undefined && b !== undefined && a !== b;

/** These run the default branch's workflow with its secrets, whoever started them. */
const PRIVILEGED = ["pull_request_target", "issue_comment", "workflow_run"] as const;

/** Gitea and Forgejo set GitHub's variables too. */
function actions(read: Read): Ci | undefined {
  const [apiUrl, repo, event] = ["GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_EVENT_NAME"].map(read);
  const isGitea = [read("GITEA_ACTIONS"), read("FORGEJO_ACTIONS")].includes("true") || forgeAt(apiUrl) === "gitea";
  if (!isGitea && (apiUrl ?? repo ?? event) === undefined) return undefined;
  return { forge: isGitea ? "gitea" : "github", apiUrl, repo, untrusted: PRIVILEGED.find((one) => one === event) };
}

/** Whether this is the repository of the workflow that runs. A mirror has its name, but other pull requests. */
export function isOwnRepository({ forge, repo }: { forge?: string; repo?: string }, env: Environment): boolean {
  const own = actions((name) => unlessBlank(env[name]));
  return repo !== undefined && own?.forge === forge && own?.repo?.toLowerCase() === repo.toLowerCase();
}

function gitlab(read: Read): Ci | undefined {
  if ((read("GITLAB_CI") ?? read("CI_API_V4_URL")) === undefined) return undefined;
  // The pipeline runs for a pull request on GitHub.
  if (read("CI_EXTERNAL_PULL_REQUEST_IID") !== undefined) return undefined;
  return {
    forge: "gitlab",
    apiUrl: read("CI_API_V4_URL"),
    // In a fork's pipeline, the project is the fork.
    repo: read("CI_MERGE_REQUEST_PROJECT_PATH") ?? read("CI_MERGE_REQUEST_PROJECT_ID") ?? read("CI_PROJECT_PATH"),
    prNumber: read("CI_MERGE_REQUEST_IID"),
    // In a merged results pipeline, the commit is a throwaway merge.
    headSha: read("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") ?? read("CI_COMMIT_SHA"),
    untrusted: ifFork(
      differ(read("CI_MERGE_REQUEST_SOURCE_PROJECT_ID"), read("CI_MERGE_REQUEST_PROJECT_ID")) ||
        differ(read("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH"), read("CI_MERGE_REQUEST_PROJECT_PATH")),
    ),
  };
}

/** Azure Pipelines, Jenkins and Atlantis. Bitbucket Pipelines runs nothing for a fork's pull request. */
function isForkElsewhere(read: Read): boolean {
  return (
    read("SYSTEM_PULLREQUEST_ISFORK")?.toLowerCase() === "true" ||
    read("CHANGE_FORK") !== undefined ||
    differ(read("HEAD_REPO_OWNER"), read("BASE_REPO_OWNER"))
  );
}

export function ciOf(env: Environment): Ci {
  const read: Read = (name) => unlessBlank(env[name]);
  // A job on another CI may set some of GitHub's variables by hand, but not this one.
  const isActions = read("GITHUB_ACTIONS") === "true";
  const ci = (isActions ? undefined : gitlab(read)) ?? actions(read);
  return { ...ci, untrusted: ci?.untrusted ?? ifFork(isForkElsewhere(read)) };
}
