import { join } from "node:path";
import { isConfigFile, type Candidate } from "../../terraform-cli/folders.ts";
import { Refused } from "../load/failure.ts";
import type { Files } from "../load/files.ts";
import { folderLayout, type Layout } from "../load/layout.ts";
import { stepsWithin } from "../../common/paths.ts";
import { nameOf, type FileName } from "../load/naming.ts";
import { unlessRefused } from "../load/text.ts";
import { generatedFiles } from "./generate.ts";
import { plannedChoice, possibleOrigins, sameChoice, type CachedCopy } from "./settle.ts";
import type { Choice, Origin } from "./source.ts";
import { openUnit, unitOf, type UnitFiles } from "./unit.ts";
import { contentOf, workingCopy, type Recipe } from "./working-copy.ts";

/** What holds for a unit in every commit. */
interface Place {
  readonly unit: string;
  readonly repositoryRoot: string;
  readonly dataFolder: string | undefined;
  readonly cache: CachedCopy | undefined;
}

/** A unit in one commit. */
interface Side {
  readonly own: UnitFiles;
  readonly choice: Choice | undefined;
  readonly recipe: Recipe;
  /** Where Terraform runs. */
  readonly folder: string;
  /** Its source and the names of its generated files are known. */
  readonly isTraced: boolean;
}

const CACHE = ".terragrunt-cache";

/** The cache has a folder for the unit, and in that one for the source. */
function cachedCopy(unit: string, folder: string): CachedCopy | undefined {
  const steps = stepsWithin(join(unit, CACHE), folder);
  return steps && { root: join(unit, CACHE, ...steps.slice(0, 2)), folder };
}

const hasConfig = (files: Files, folder: string): boolean => files.list(folder).some(({ name }) => isConfigFile(name));

function sideOf(files: Files, { unit, repositoryRoot, cache }: Place, head?: Side): Side {
  const own = openUnit(files, unit, repositoryRoot);
  const choices = possibleOrigins(own, () => openUnit(files, unit, repositoryRoot, true));
  const isOwn = (name: string): boolean =>
    files.list(own.home).some((entry) => entry.name === name) ||
    (own.config !== undefined && generatedFiles(own.config, unit)?.has(join(unit, name)) === true);
  const choice = head ? sameChoice(choices, head.choice) : plannedChoice(choices, files, cache, isOwn);
  let origin: Origin | undefined = choice?.origin;
  // With `download_dir`, the folder may itself be the copy, from which the source leads nowhere.
  if (!head && !cache && origin?.kind === "local" && !hasConfig(files, join(origin.folder, origin.subfolder)))
    origin = undefined;
  const local = origin?.kind === "local" ? origin : undefined;
  const root = cache?.root ?? (local ? join(unit, CACHE, "unit", "source") : unit);
  // The cache may be of another source, such as one that `--source` named.
  const isOther = !head && cache !== undefined && local !== undefined && join(root, local.subfolder) !== cache.folder;
  const folder = local && !isOther ? join(root, local.subfolder) : (cache?.folder ?? root);
  const generated = own.config ? generatedFiles(own.config, folder) : new Map();
  const copies = [{ from: own.home, to: folder }, ...(local && !isOther ? [{ from: local.folder, to: root }] : [])];
  const isAtHand =
    origin?.kind !== "remote" || (cache !== undefined && (!head || head.choice?.origin?.kind === "remote"));
  const isTraced = origin !== undefined && generated !== undefined && isAtHand && !isOther;
  return { own, choice, folder, isTraced, recipe: { files, root, copies, generated: generated ?? new Map() } };
}

/** With a part of its files, a module would seem to lack what the others hold. */
function withoutCopy(files: Files, root: string): Files {
  return {
    ...files,
    list(folder) {
      if (stepsWithin(root, folder)) throw new Refused("unreadable");
      return files.list(folder);
    },
  };
}

function filesOf(side: Side, { repositoryRoot, cache }: Place, head: Side | undefined): Files {
  if (!head) return cache ? side.recipe.files : workingCopy(side.recipe, repositoryRoot);
  const isShared = !side.own.isMissing && side.choice?.origin?.kind === head.choice?.origin?.kind;
  const copy = cache && !side.own.isMissing ? { files: head.recipe.files, recipe: head.recipe, isShared } : undefined;
  const files = workingCopy(side.recipe, repositoryRoot, head.recipe, copy);
  const isComparable = side.isTraced && head.isTraced && side.own.identity === head.own.identity;
  return isComparable ? files : withoutCopy(files, side.recipe.root);
}

function layoutOf(under: Files, place: Place, head?: Side): Layout {
  const { repositoryRoot } = place;
  const side = sideOf(under, place, head);
  const { recipe, folder } = side;
  const files = filesOf(side, place, head);
  const has = (path: string): boolean => unlessRefused(() => files.read(path)) !== undefined;
  /** A file is named by its original only if that has the same text, so that its lines are right. */
  const fileAt = (path: string): FileName => {
    const content = unlessRefused(() => contentOf(recipe, path));
    const bytes = unlessRefused(() => files.read(path));
    const name = nameOf(path, repositoryRoot, folder);
    if (recipe.generated.has(path) && !(content && "original" in content)) return { ...name, inRepository: false };
    if (!content || !("original" in content)) return name;
    const isCopy = bytes instanceof Refused || (bytes !== undefined && Buffer.compare(bytes, content.bytes) === 0);
    return isCopy ? nameOf(content.original, repositoryRoot, folder) : name;
  };
  const isRemote = side.choice?.origin?.kind === "remote";
  const isUnits = (path: string): boolean => {
    const steps = stepsWithin(folder, path) ?? [];
    return steps.length > 0 && hasConfig(under, join(side.own.home, ...steps));
  };
  return {
    ...folderLayout(files, folder, repositoryRoot, place.dataFolder),
    unit: unitOf(side.own, folder, has),
    isDownloaded: (path) => isRemote && stepsWithin(recipe.root, path) !== undefined && !isUnits(path),
    fileAt,
    in: (other) => layoutOf(other, place, head ?? side),
  };
}

/** The root module of a Terragrunt unit. `folder` is the copy in its cache that was planned, or else the unit's own. */
export function unitLayout(
  files: Files,
  { unit, folder }: Required<Candidate>,
  repositoryRoot: string,
  dataFolder?: string,
): Layout {
  return layoutOf(files, { unit, repositoryRoot, dataFolder, cache: cachedCopy(unit, folder) });
}
