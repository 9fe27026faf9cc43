import { cached, unique } from "../common/collections.ts";
import type { Cursor } from "../diff/diff.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Path, Step } from "../plan/value.ts";

/** Plans before 0.15 give no reason. */
export function isForcedByValues({ action, reason }: ResourceChange): boolean {
  return action === "replace" && (reason === undefined || reason === "replace_because_cannot_update");
}

/** Whether Terraform replaces the resource for a difference, and does not say which. */
export function lacksPaths(resource: ResourceChange): boolean {
  return isForcedByValues(resource) && resource.replacePaths.length === 0;
}

/** A provider may name a path in each of thousands of elements, so the paths are looked up in a tree. */
interface Branch {
  readonly next: Map<Step, Branch>;
  /** The paths that end here. */
  readonly here: Path[];
  /** Those, and the ones that go on. */
  readonly beneath: Path[];
}

const branch = (): Branch => ({ next: new Map(), here: [], beneath: [] });

const trees = new WeakMap<ResourceChange, Branch>();

function treeOf({ replacePaths }: ResourceChange): Branch {
  const root = branch();
  for (const path of replacePaths) {
    let at = root;
    at.beneath.push(path);
    for (const step of path) (at = cached(at.next, step, branch)).beneath.push(path);
    at.here.push(path);
  }
  return root;
}

/** The replace paths that lead to a place, and those that lead on from it. */
interface Around {
  readonly above: readonly Path[];
  readonly beneath: readonly Path[];
}

const NOTHING: Around = { above: [], beneath: [] };

function around(resource: ResourceChange, path: Path): Around {
  let at: Branch | undefined = cached(trees, resource, treeOf);
  if (path[0] !== undefined && at.here.length === 0 && !at.next.has(path[0])) return NOTHING;
  const above: Path[] = [];
  for (const step of path) {
    for (const shorter of at.here) above.push(shorter);
    at = at.next.get(step);
    if (at === undefined) break;
  }
  return { above, beneath: at?.beneath ?? [] };
}

/** Whether a replace path is this one, or leads into its value. */
export const isNamedBy = (resource: ResourceChange, path: Path): boolean => around(resource, path).beneath.length > 0;

/** The replace paths that a difference lies on: beneath them, or at a value that contains them. */
export function pathsOn(resource: ResourceChange, { path, beforePath }: Cursor): readonly Path[] {
  const after = around(resource, path);
  const before = path === beforePath ? NOTHING : around(resource, beforePath);
  if (before === NOTHING && after.above.length === 0) return after.beneath;
  const all = after.above.concat(after.beneath, before.above, before.beneath);
  return all.length > 1 ? unique(all) : all;
}

/** Whether each replace path has one of these differences on it. The legacy SDK lists `id` with every replacement. */
export function explainAll(resource: ResourceChange, differences: readonly Cursor[]): boolean {
  const explained = new Set<Path>();
  for (const one of differences) for (const path of pathsOn(resource, one)) explained.add(path);
  return resource.replacePaths.every((path) => explained.has(path) || path.join() === "id");
}
