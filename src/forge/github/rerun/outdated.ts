import { posix } from "node:path";
import { once } from "../../../common/collections.ts";
import { InputError } from "../../../errors.ts";
import type { AgeCheck } from "../../forge.ts";
import { unlessBlank, type Environment } from "../../../settings/settings.ts";
import { statusOf } from "../../http/status.ts";
import { whyUnread } from "../api/errors.ts";
import type { Repository } from "../api/repository.ts";
import { triggerOf } from "../../../ci/actions/event.ts";
import { targetOfEvent } from "../../../ci/actions/target.ts";
import { RERUN } from "../../../messages/github.ts";
import { sentences } from "../../../messages/message.ts";

/** GitHub lists no more for a comparison. */
const MAX_FILES = 300;
const MODULE_FILE = /\.(tf|tofu)(\.json)?$/;
const SETTINGS_FILE = /\.(tfvars|hcl)(\.json)?$/;
const DATA_FILE = /\.(json|ya?ml|csv|tftpl|tpl)$/;

const isIn = (folder: string, path: string): boolean => folder === "." || path.startsWith(`${folder}/`);

/** A test of whether a file of the repository may bear on a plan. Another root's files do not. */
function bearsOn(folders: readonly string[]): (path: string) => boolean {
  return (path) => {
    const folder = posix.dirname(path);
    if (MODULE_FILE.test(path)) return folders.length === 0 || folders.includes(folder);
    // A var-file may lie anywhere, and Terragrunt includes files from above.
    if (SETTINGS_FILE.test(path))
      return folders.length === 0 || path.includes(".tfvars") || folders.some((one) => isIn(folder, `${one}/`));
    return DATA_FILE.test(path) && !path.startsWith(".") && folders.some((one) => isIn(one, path));
  };
}

async function filesSince({ client, at }: Repository, sha: string, branch: string): Promise<string[]> {
  try {
    const query = { ...at, basehead: `${sha}...${branch}`, per_page: 1 };
    const { data } = await client.repos.compareCommitsWithBasehead(query);
    return (data.files ?? []).flatMap(({ filename, previous_filename: was }) => (was ? [filename, was] : filename));
  } catch (error) {
    // The branch is gone, so nothing is applied from it.
    if (statusOf(error) === 404) return [];
    throw new InputError(sentences(RERUN.ageUnknown({ branch }), whyUnread(error, "contents: read")));
  }
}

/**
 * A re-run keeps its commit, but plans against today's state. What the branch has applied since would show as changes
 * to approve, and an apply would undo it.
 */
export function ageCheck(open: () => Promise<Repository>, event: unknown, env: Environment): AgeCheck {
  const [sha, trigger] = [unlessBlank(env.GITHUB_SHA), triggerOf(event)];
  const isPush = trigger?.kind === "push";
  const branch = isPush ? trigger.branch : trigger?.kind === "pull" ? targetOfEvent(event, sha)?.branch : undefined;
  if (!(Number(env.GITHUB_RUN_ATTEMPT) > 1) || sha === undefined || branch === undefined)
    return () => Promise.resolve();
  const changed = once(async () => filesSince(await open(), sha, branch));
  return async ({ changes }, folders) => {
    // A pull request's own edits are its own on any base.
    if (changes.every(({ origin }) => !isPush && origin?.kind === "edit")) return;
    const all = await changed();
    const files = all.length >= MAX_FILES ? all : all.filter(bearsOn(folders));
    if (files.length === 0) return;
    const fix = isPush ? RERUN.useNewest : RERUN.updateBranch;
    throw new InputError(sentences(RERUN.oldCommit({ branch, files }), fix));
  };
}
