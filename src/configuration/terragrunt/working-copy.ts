import { dirname, join } from "node:path";
import { uniqueBy } from "../../common/collections.ts";
import { Refused } from "../load/failure.ts";
import type { Files, FolderEntry } from "../load/files.ts";
import { stepsWithin } from "../../common/paths.ts";
import { liesIn } from "../load/naming.ts";
import { unlessRefused } from "../load/text.ts";
import { SIGNATURE, type Generated } from "./generate.ts";

/** What Terragrunt puts in the folder where it runs Terraform, in one commit. */
export interface Recipe {
  readonly files: Files;
  /** The top of the copy. */
  readonly root: string;
  /** Each folder that is copied, and where to. The one that wins comes first. */
  readonly copies: readonly { readonly from: string; readonly to: string }[];
  readonly generated: ReadonlyMap<string, Generated>;
}

/** The copy on disk that was planned, and what the head would put there. */
export interface Cache {
  readonly files: Files;
  readonly recipe: Recipe;
  /** Whether the rest of it, such as a remote module, belongs to this commit's copy too. */
  readonly isShared: boolean;
}

type Content = { readonly original: string; readonly bytes: Uint8Array } | Generated | undefined;

const NEVER_COPIED = new Set([".git", ".terraform", ".terragrunt-cache"]);

function originalsOf({ copies }: Recipe, path: string): string[] {
  return copies.flatMap(({ from, to }) => {
    const steps = stepsWithin(to, path);
    return steps && !steps.some((step) => NEVER_COPIED.has(step)) ? join(from, ...steps) : [];
  });
}

const isGenerated = (bytes: Uint8Array): boolean => Buffer.from(bytes.subarray(0, 100)).includes(SIGNATURE);

/** `others` are generated in another commit. Where Terragrunt runs in the unit's folder, it leaves them there. */
export function contentOf(recipe: Recipe, path: string, others?: Recipe["generated"]): Content {
  const generated = recipe.generated.get(path);
  if (generated && !generated.skips) return generated;
  for (const original of originalsOf(recipe, path)) {
    const bytes = recipe.files.read(original);
    if (bytes && !(!generated && others?.has(path) && isGenerated(bytes))) return { original, bytes };
  }
  return generated;
}

function isSame(a: Content, b: Content): boolean {
  if (!a || !b) return a === b;
  if ("bytes" in a) return "bytes" in b && Buffer.compare(a.bytes, b.bytes) === 0;
  return "identity" in b && a.identity === b.identity;
}

function entriesIn(recipe: Recipe, folder: string): FolderEntry[] {
  const copied = originalsOf(recipe, folder).flatMap((original) => recipe.files.list(original));
  const generated = [...recipe.generated.keys()].flatMap((path) => {
    const [name, ...rest] = stepsWithin(folder, path) ?? [];
    return name === undefined ? [] : { name, isFolder: rest.length > 0 };
  });
  return [...generated, ...copied.filter(({ name }) => !name.startsWith(".") || name === ".terraform.lock.hcl")];
}

/**
 * The files that Terraform would see. A file that the head would write just the same is taken from the cache, which
 * also shows what was downloaded, what was left out, and what a hook or an unknown value made of it.
 */
export function workingCopy(recipe: Recipe, repositoryRoot: string, head?: Recipe, cache?: Cache): Files {
  const { files, root } = recipe;
  const isInside = (path: string): boolean => stepsWithin(root, path) !== undefined;
  const isFromInit = (path: string): boolean => stepsWithin(root, path)?.includes(".terraform") ?? false;
  const isCached = (path: string, content: Content): boolean =>
    cache !== undefined &&
    // A cache that was kept for a later job may hold only the folders that the head needs.
    (content ? cache.files.list(dirname(path)).length > 0 : cache.isShared) &&
    isSame(content, contentOf(cache.recipe, path));
  const read = (path: string): Uint8Array | undefined => {
    if (!isInside(path) || isFromInit(path)) return files.read(path);
    const content = contentOf(recipe, path, head?.generated);
    if (isCached(path, content)) return cache?.files.read(path);
    if (!content) return undefined;
    if ("bytes" in content) return content.bytes;
    if (content.text === undefined) throw new Refused("unreadable");
    return Buffer.from(content.text);
  };
  return {
    read,
    list(folder) {
      if (!isInside(folder) || isFromInit(folder)) return files.list(folder);
      const all = uniqueBy([...entriesIn(recipe, folder), ...(cache?.files.list(folder) ?? [])], ({ name }) => name);
      return all.filter(
        ({ name, isFolder }) => isFolder || unlessRefused(() => read(join(folder, name))) !== undefined,
      );
    },
    realPath(path) {
      // A copy is no link, but it may not show what a link in the original leads to outside the repository.
      const outside = originalsOf(recipe, path).find((original) => !liesIn(files, [repositoryRoot], original));
      return files.realPath(outside ?? path);
    },
  };
}
