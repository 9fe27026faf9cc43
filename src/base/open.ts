import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { InputError } from "../errors.ts";
import type { Variables } from "../terraform-cli/environment.ts";
import { Finder, NoSuchRef, type Found } from "./find.ts";
import { Git } from "./git.ts";
import { Objects } from "./objects.ts";
import type { Remote, Target } from "./remote.ts";
import { Sides } from "./sides.ts";
import { targetIn } from "./targets.ts";
import { BASE } from "../messages/base.ts";

export interface Request {
  readonly baseRef: string | undefined;
  readonly env: Variables;
  readonly token: string | undefined;
  readonly remote: Remote | undefined;
  /** What the job's event names, for a run without a remote. */
  readonly target: () => Target | undefined;
}

export interface Opened extends Found {
  readonly sides: Sides;
  readonly objects: Objects;
  /** The checkout is a CI job's, so what is not committed is no part of the pull request. */
  readonly isJob: boolean;
}

/** The root was found by going up from the plan, and git itself goes up into no folder that is named as a ceiling. */
function isRepository(root: string, env: Variables): boolean {
  return existsSync(join(root, ".git")) && !env.GIT_CEILING_DIRECTORIES?.split(delimiter).includes(root);
}

/** Throws an InputError if the base cannot be had. */
export async function openBase(root: string, { baseRef, env, token, remote, target }: Request): Promise<Opened> {
  if (!isRepository(root, env)) {
    throw baseRef === undefined
      ? new InputError(BASE.noRepository)
      : new NoSuchRef(BASE.refWithoutRepository({ ref: baseRef }));
  }
  const git = new Git(root, env, token);
  const finder = new Finder(git, remote);
  const found = await (baseRef === undefined
    ? finder.ofTarget((remote ? await remote.target() : target()) ?? targetIn(env))
    : finder.ofRef(baseRef));
  const objects = new Objects(git, remote);
  const isCi = /^(?!false$|0$)./i.test(env.CI ?? "") || !targetIn(env).isDefault;
  // Where no commit differs, the edits that are not committed are all that there is to compare.
  const isJob = isCi && found.commit !== finder.head;
  return { ...found, isJob, objects, sides: new Sides(git.root, await objects.tree(found.commit), git.index()) };
}
