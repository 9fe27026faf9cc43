import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Action, Plan } from "../../plan/plan.ts";
import { findCandidates, hasConfig, type Candidate, type Surroundings } from "../../terraform-cli/folders.ts";
import { unitLayout } from "../terragrunt/layout.ts";
import { diskFiles } from "./disk.ts";
import type { Files } from "./files.ts";
import { folderLayout, type Layout } from "./layout.ts";
import { readLockFile } from "./lock-file.ts";
import type { Source } from "./module.ts";
import type { ModuleTree } from "./module-tree.ts";
import { snapshotLayout } from "./snapshot.ts";
import { parseIfAble } from "./text.ts";
import { loadModules } from "./tree.ts";
import { openTree } from "./walk.ts";

const NOTHING = { modules: new Map(), failures: new Map() };

/** A create needs no source, and a plan without all its values cannot show that the files are the planned ones. */
function needsSource({ format, resources, outputs, configuration }: Plan): boolean {
  if (format !== "json") return false;
  const mayDoubt = ({ action }: { action: Action }): boolean => action !== "create" && action !== "read";
  // What does not change may have swallowed an edit, which only a plan with its configuration can show.
  return [...resources, ...outputs].some((one) => (one.action === "no-op" ? configuration : mayDoubt(one)));
}

function placeOf(candidate: Candidate | undefined, isTofu: boolean, { repositoryRoot, tool }: Surroundings): Source {
  const path = candidate && relative(repositoryRoot, candidate.unit ?? candidate.folder);
  const isInside = path !== undefined && !isAbsolute(path) && path.split(sep)[0] !== "..";
  return {
    ...NOTHING,
    tool: candidate?.unit !== undefined || tool === "terragrunt" ? "terragrunt" : isTofu ? "tofu" : "terraform",
    directory: isInside ? path.split(sep).join("/") || "." : undefined,
    folder: candidate?.folder,
    repositoryRoot,
  };
}

function selectedWorkspace({ files, dataFolder }: Layout): string | undefined {
  const name = parseIfAble(files, join(dataFolder, "environment"), (text) => text.trim());
  return name === "" ? undefined : name;
}

/** The plan's root as another file system has it, such as the base. Undefined if the plan's own was not loaded. */
export function treeIn({ tree }: Source, files: Files): ModuleTree | undefined {
  return tree && openTree(tree.layout.in(files), tree.isTofu, tree);
}

/** Finds and loads the source that a plan was made from, if some change needs it or it is to be compared. */
export function loadSource(plan: Plan, surroundings: Surroundings, isCompared = false): Source {
  const { repositoryRoot: root, snapshot, dataFolder, cwd, workingDirectory, planPath, tool } = surroundings;
  // The JSON does not always show which of the two made it.
  const isTofu = tool === "terraform" || tool === "tofu" ? tool === "tofu" : plan.isTofu;
  if (!needsSource(plan) && !(isCompared && plan.format === "json")) return placeOf(undefined, isTofu, surroundings);
  const candidates = surroundings.madeIn ? [surroundings.madeIn] : findCandidates(surroundings);
  const layoutOf = ({ folder, unit }: Candidate): Layout =>
    unit === undefined
      ? folderLayout(diskFiles, folder, root, dataFolder)
      : unitLayout(diskFiles, { folder, unit }, root, dataFolder);
  const layouts = candidates.map((one): [() => Layout, Candidate | undefined] => [() => layoutOf(one), one]);
  if (snapshot)
    layouts.unshift([() => snapshotLayout(snapshot, layoutOf(candidates[0] ?? { folder: cwd })), candidates[0]]);
  // Only a plan's own copy, and files where the user said they are or beside the plan, are expected to match.
  const expected = resolve(cwd, workingDirectory ?? (planPath === undefined ? "." : dirname(planPath)));
  const isExpected = (one: Candidate | undefined): boolean =>
    one !== undefined && (one.unit ?? one.folder) === expected && hasConfig(one.folder);
  let partial: Source | undefined;
  let failures: Source["failures"] | undefined;
  for (const [index, [open, candidate]] of layouts.entries()) {
    const layout = open();
    // Its `.tofu` files may show it where nothing else does.
    for (const asTofu of new Set([isTofu, true])) {
      const loaded = loadModules(openTree(layout, asTofu), plan);
      if (loaded.modules.has("")) {
        const locked =
          candidate &&
          (readLockFile(diskFiles, candidate.unit ?? candidate.folder) ?? readLockFile(diskFiles, candidate.folder));
        const workspace = surroundings.workspace ?? (candidate && selectedWorkspace(layout));
        const source = { ...placeOf(candidate, asTofu, surroundings), ...loaded, locked, workspace };
        if (!loaded.failures.has("")) return source;
        partial ??= source;
      } else if ((snapshot && index === 0) || isExpected(candidate)) failures ??= loaded.failures;
    }
  }
  if (partial) return partial;
  return {
    ...placeOf(
      candidates.find(({ unit }) => unit !== undefined),
      isTofu,
      surroundings,
    ),
    ...(failures && { failures }),
    isStale: candidates.some(isExpected),
  };
}
