import type { Tree } from "./tree.ts";

/** What a change is to be merged into. */
export interface Target {
  /** With neither a branch nor a commit, it is the repository's default branch. */
  readonly branch?: string | undefined;
  readonly commit?: string | undefined;
  /** The change's own last commit. */
  readonly head?: string | undefined;
  /** The commit that merges the change, whose first parent is the target. */
  readonly merge?: string | undefined;
  /** The commit that the job was started for. */
  readonly tip?: string | undefined;
  /** `commit` is an ancestor of `tip`. */
  readonly isBehindTip?: boolean;
  /** `branch` is the repository's default branch. */
  readonly isDefault?: boolean;
}

/** What the forge says where the checkout cannot. Each throws an InputError with the cause and the fix. */
export interface Remote {
  /** Undefined if the job's event names none. */
  target(): Promise<Target | undefined>;
  /** Undefined if the forge does not find both. */
  mergeBase(ref: string, commit: string): Promise<string | undefined>;
  tree(commit: string): Promise<Tree>;
  /** By their hashes. */
  blobs(shas: readonly string[]): Promise<Map<string, Buffer>>;
}
