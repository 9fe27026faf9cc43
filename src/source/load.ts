import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Plan } from "../plan/plan.ts";
import { folderTree } from "./folder.ts";
import { findCandidates, hasConfig, type Candidate, type Whereabouts } from "./locate.ts";
import { readLockFile } from "./lock-file.ts";
import { Source, type Origin, type SourceTree } from "./source.ts";

export interface Surroundings extends Whereabouts {
  readonly repositoryRoot: string;
  readonly binaryPlan?: Uint8Array | undefined;
  /** Where a binary plan was read, and by what. */
  readonly madeIn?: Candidate | undefined;
  readonly tool?: Origin["tool"] | undefined;
  /** `TF_DATA_DIR` */
  readonly dataFolder?: string | undefined;
}

function originAt(candidate: Candidate | undefined, isTofu: boolean, root: string): Origin {
  const tool = candidate?.unit !== undefined ? "terragrunt" : isTofu ? "tofu" : "terraform";
  const path = candidate && relative(root, candidate.unit ?? candidate.folder);
  const isInside = path !== undefined && !isAbsolute(path) && path.split(sep)[0] !== "..";
  return { tool, directory: isInside ? path.split(sep).join("/") || "." : undefined };
}

/** Finds the source that a plan was made from. */
export async function loadOrigin(plan: Plan, surroundings: Surroundings): Promise<Origin> {
  const { repositoryRoot: root, binaryPlan, dataFolder, cwd, workingDirectory, planPath } = surroundings;
  const candidates = surroundings.madeIn ? [surroundings.madeIn] : findCandidates(surroundings);
  const trees: [SourceTree, Candidate | undefined][] = candidates.map((one) => [
    folderTree(one.folder, root, dataFolder),
    one,
  ]);
  if (binaryPlan) {
    const { snapshotTree } = await import("./snapshot.ts");
    trees.unshift([snapshotTree(binaryPlan, candidates[0]?.folder ?? cwd, root), candidates[0]]);
  }
  for (const [tree, candidate] of trees) {
    // A plan does not always show that OpenTofu made it, but its `.tofu` files do.
    for (const isTofu of new Set([plan.isTofu, true])) {
      const source = new Source(tree, plan, isTofu);
      if (source.module(""))
        return {
          ...originAt(candidate, isTofu, root),
          source,
          locked: candidate && readLockFile(candidate.folder),
        };
    }
  }
  const unit = candidates.find((one) => one.unit !== undefined);
  // Only files where the user said they are, or beside the plan, were expected to match.
  const expected = resolve(cwd, workingDirectory ?? (planPath === undefined ? "." : dirname(planPath)));
  const isStale = candidates.some((one) => (one.unit ?? one.folder) === expected && hasConfig(one.folder));
  return { ...originAt(unit, plan.isTofu, root), isStale };
}
