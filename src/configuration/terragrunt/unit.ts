import { join } from "node:path";
import { once } from "../../common/collections.ts";
import { NULL, object, type HclValue } from "../../hcl/values/value.ts";
import type { Files } from "../load/files.ts";
import type { Unit } from "../load/module-tree.ts";
import { extraArguments } from "./arguments.ts";
import { unitConfig, type Config } from "./config.ts";
import { sourceOf } from "./exposed.ts";
import { argumentsIn } from "./functions.ts";
import { inputIn, inputLayers, mergedInputs } from "./inputs.ts";
import { Reader, UNIT_FILE } from "./reader.ts";
import { inTemplate, redirected, stackUnit } from "./stack.ts";
import { unresolved } from "./values.ts";

/** A unit as one commit has it. */
export interface UnitFiles {
  /** The folder that holds the unit's own files. In a stack, it is the one that they are copied from. */
  readonly home: string;
  /** Undefined if its file is missing or cannot be read. */
  readonly config: Config | undefined;
  readonly isMissing: boolean;
  /** Its own files can be compared only with those of a commit that has the same. */
  readonly identity: string;
}

export function openUnit(files: Files, unit: string, repositoryRoot: string, usesDefaults = false): UnitFiles {
  const outer = new Reader(files, repositoryRoot, usesDefaults);
  const stack = stackUnit(outer, unit);
  const home = stack?.template ?? unit;
  const original = (path: string): string => inTemplate(unit, home, path);
  const reader = new Reader(redirected(files, original), repositoryRoot, usesDefaults, (path) =>
    outer.fileAt(original(path)),
  );
  const path = join(unit, "terragrunt.values.hcl");
  const values = (): HclValue =>
    stack?.values ??
    reader.places.value(path, () => (config && reader.has(path) ? argumentsIn(config, path) : object([])));
  const config = unitConfig({ reader, unit, values });
  return { home, config, isMissing: !reader.has(join(unit, UNIT_FILE)), identity: stack?.identity ?? "" };
}

/** What Terraform is handed when it runs in `workingFolder`. Each part is worked out when it is first asked for. */
export function unitOf(
  { config, isMissing, home }: UnitFiles,
  workingFolder: string,
  has: (path: string) => boolean,
): Unit {
  if (!config) {
    const failure = isMissing ? undefined : unresolved({ cause: "file", name: UNIT_FILE });
    return { folder: home, inputs: failure ?? object([]), input: () => failure, source: failure ?? NULL, varFiles: [] };
  }
  const extra = once(() => extraArguments(config, workingFolder, has));
  const layers = once(() => [{ inputs: extra().variables }, ...inputLayers(config)]);
  const inputs = once(() => mergedInputs(layers()));
  return {
    folder: home,
    get inputs() {
      return inputs();
    },
    input: (name) => inputIn(layers(), name),
    source: sourceOf(config),
    get varFiles() {
      return extra().varFiles;
    },
  };
}
