import { ciOf, forgeAt, unlessBlank, type Environment } from "../ci/ci.ts";
import { InputError } from "../errors.ts";
import { SETTINGS } from "../messages/settings.ts";

type Where = Partial<Record<"forge" | "apiUrl" | "repo" | "prNumber" | "headSha" | "token", string>>;

const originOf = (url = ""): string | undefined => (URL.canParse(url) ? new URL(url).origin : undefined);

/**
 * The forge that a run asks, its address and its token. What is not given comes from the CI, if that is the same
 * forge's. `jobToken` is the one that goes by GitHub's name, which under Gitea's Actions is Gitea's.
 */
export function forgeAccess(given: Where, env: Environment, jobToken: string | undefined): Where {
  if (given.apiUrl !== undefined && !originOf(given.apiUrl)?.startsWith("http")) throw new InputError(SETTINGS.apiUrl);
  const ci = ciOf(env);
  const forge = given.forge ?? forgeAt(given.apiUrl) ?? ci.forge ?? "github";
  if (given.apiUrl !== undefined && forgeAt(given.apiUrl) === undefined) {
    // It may be the home page of a GitLab or a Gitea, which must not get GitHub's token.
    const hasOtherToken = (unlessBlank(env.GITLAB_TOKEN) ?? unlessBlank(env.GITEA_TOKEN)) !== undefined;
    if (forge === "gitlab" || forge === "gitea" || (given.forge === undefined && hasOtherToken))
      throw new InputError(SETTINGS.unknownApi);
  }
  const own = ci.forge === forge ? ci : {};
  const github = forge === "github" && ci.forge !== "gitea";
  const apiUrl = given.apiUrl ?? (github ? unlessBlank(env.GITHUB_API_URL) : own.apiUrl);
  if (forge !== (forgeAt(apiUrl) ?? forge)) throw new InputError(SETTINGS.otherForge({ forge }));
  if (forge === "github" && !github) throw new InputError(SETTINGS.githubFromGitea);
  // Most of these servers are private, so no address is a safe guess.
  if (apiUrl === undefined && (forge === "gitlab" || forge === "gitea"))
    throw new InputError(SETTINGS.noApiUrl({ forge }));

  const isOwnServer = own.apiUrl !== undefined && originOf(apiUrl) === originOf(own.apiUrl);
  const tokens: Partial<Record<string, string>> = {
    github: jobToken,
    gitlab: unlessBlank(env.GITLAB_TOKEN),
    gitea: unlessBlank(env.GITEA_TOKEN) ?? (isOwnServer ? jobToken : undefined),
  };
  const repo = given.repo ?? (github ? unlessBlank(env.GITHUB_REPOSITORY) : own.repo);
  const isOwnPull = repo === own.repo && (given.prNumber ?? own.prNumber) === own.prNumber;
  const { prNumber, headSha } = isOwnPull ? own : {};
  return {
    forge,
    apiUrl,
    token: Object.hasOwn(tokens, forge) ? tokens[forge] : undefined,
    repo,
    prNumber: given.prNumber ?? prNumber,
    headSha: given.headSha ?? headSha,
  };
}
