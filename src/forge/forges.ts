import type { ForgeName } from "../ci/ci.ts";
import { FORGE } from "../messages/forge.ts";
import type { Environment, ForgeSettings } from "../settings/settings.ts";
import type { ForgeFactory, Log } from "./forge.ts";
import { scopeOf, type Scope } from "./scope.ts";

/** A run loads only the forge that it asks. */
const FORGES: Record<ForgeName, () => Promise<ForgeFactory>> = {
  github: async () => (await import("./github/github.ts")).githubForge,
  gitea: async () => (await import("./gitea/gitea.ts")).giteaForge,
  gitlab: async () => (await import("./gitlab/gitlab.ts")).gitlabForge,
};

export async function openScope(settings: ForgeSettings, env: Environment): Promise<Scope> {
  return scopeOf(await FORGES[settings.forge](), settings, env);
}

/** For a step that a comment started, and that reads no plan. */
export async function answerComment(settings: ForgeSettings, env: Environment, log: Log): Promise<void> {
  const forge = (await FORGES[settings.forge]())(settings, env);
  if (forge.answerComment) await forge.answerComment(log);
  else log("warning", FORGE.noRerun);
}
