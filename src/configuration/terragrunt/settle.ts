import { join } from "node:path";
import { isConfigFile } from "../../terraform-cli/folders.ts";
import type { Files } from "../load/files.ts";
import { parseIfAble } from "../load/text.ts";
import { sourceOf } from "./exposed.ts";
import { choicesOf, originOf, type Choice, type Origin } from "./source.ts";
import type { UnitFiles } from "./unit.ts";

/** The copy that Terragrunt left on disk. Terraform ran in `folder`, which lies in `root`. */
export interface CachedCopy {
  readonly root: string;
  readonly folder: string;
}

const DEFAULTS = "defaults";

/** All that a unit's source may be. `withDefaults` gives the unit with no environment variable set. */
export function possibleOrigins({ config, isMissing }: UnitFiles, withDefaults: () => UnitFiles): Choice[] {
  if (!config) return isMissing ? [{ key: "", origin: { kind: "own" } }] : [];
  const origin = originOf(sourceOf(config), config.folder);
  if (origin) return [{ key: "", origin }];
  const other = withDefaults().config;
  const byDefault = other && originOf(sourceOf(other), config.folder);
  return [...choicesOf(config), ...(byDefault ? [{ key: DEFAULTS, origin: byDefault }] : [])];
}

/** Whether the cache is a copy of a local source. Undefined if it could be, but their texts differ. */
function isCopyOf(
  files: Files,
  origin: Origin & { kind: "local" },
  cache: CachedCopy,
  mayDiffer: (name: string) => boolean,
): boolean | undefined {
  const isClone = files.list(cache.root).some(({ name }) => name === ".git");
  if (isClone || join(cache.root, origin.subfolder) !== cache.folder) return false;
  const folder = join(origin.folder, origin.subfolder);
  const names = files.list(folder).flatMap(({ name }) => (isConfigFile(name) && !mayDiffer(name) ? name : []));
  const textIn = (one: string, name: string): string | undefined => parseIfAble(files, join(one, name), String);
  return (names.length > 0 && names.every((name) => textIn(folder, name) === textIn(cache.folder, name))) || undefined;
}

/** The source that was planned, as far as the cache or the defaults show it. `isOwn` tells the unit's own files. */
export function plannedChoice(
  choices: readonly Choice[],
  files: Files,
  cache: CachedCopy | undefined,
  isOwn: (name: string) => boolean,
): Choice | undefined {
  const sure = choices.find(({ key, origin }) => key === "" && origin);
  if (sure) return sure;
  if (!cache) return choices.find(({ key }) => key === DEFAULTS);
  const verdicts = choices.map(({ origin }) =>
    origin?.kind === "local" ? isCopyOf(files, origin, cache, isOwn) : origin && false,
  );
  const copied = choices.filter((_, index) => verdicts[index]);
  const folders = new Set(copied.map(({ origin }) => JSON.stringify(origin)));
  if (folders.size > 0) return folders.size === 1 ? copied[0] : undefined;
  return verdicts.includes(undefined) ? undefined : choices.find(({ origin }) => origin?.kind === "remote");
}

/** The source of another commit, under the conditions that gave the planned one. */
export function sameChoice(choices: readonly Choice[], planned: Choice | undefined): Choice | undefined {
  return choices.find(({ key, origin }) => origin && (key === "" || key === planned?.key));
}
