import { posix } from "node:path";
import type { Source } from "../configuration/load/module.ts";
import type { History } from "./format.ts";

type Owner = Pick<History, "root" | "workspace">;

/** Which state a plan is for. `fileName` is the plan's path from the repository's root. */
export function ownerOf({ directory, workspace = "default" }: Source, fileName: string): Owner {
  return { root: directory ?? posix.dirname(fileName), workspace };
}

/** Environments that share a folder and a workspace differ only in their plans' names. */
export function historiesOf(all: readonly History[], { root, workspace }: Owner, planName: string): History[] {
  const here = all.filter((one) => one.root === root && one.workspace === workspace);
  const named = here.filter(({ name }) => name === planName);
  return named.length > 0 ? named : here.filter(({ name }) => name === undefined);
}
