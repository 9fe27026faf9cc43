import type { Base } from "../base/base.ts";
import type { Expr } from "../hcl/hcl.ts";
import { textOf } from "../plan/value.ts";
import { code } from "../prose.ts";
import { isPath, pathPattern, READS_FILE, type Folders } from "../configuration/load/paths.ts";
import { valueOf, type Scope } from "./scope.ts";
import { edited, joined, loosely, NOTHING, unknown, type Trail } from "./trail.ts";

/** The files that a call reads, or that a path hands to a provider. Undefined for any other expression. */
export function followFiles(expr: Expr, base: Base, folders: Folders | undefined, scope: Scope): Trail | undefined {
  const isCall = expr.kind === "call" && READS_FILE.test(expr.name);
  const path = isCall ? expr.parts[0] : isPath(expr) ? expr : undefined;
  if (path === undefined) return undefined;
  // A downloaded module's own files come with its version.
  if (folders === undefined)
    return isPath(path) ? NOTHING : unknown("It reads a file whose path could not be followed.");
  const files = base.named.get(pathPattern(path, folders));
  const exact = pathPattern(path, folders, (part) => textOf(valueOf(scope, "head", part)));
  const own = files?.get(exact);
  const states = own ? [[exact, own] as const] : [...(files ?? [])];
  if (isCall && files === undefined) return unknown("It reads a file whose path could not be followed.");
  const trails = states.map(([name, state]) => {
    if (state === "generated")
      return isCall ? unknown(`It reads ${code(name)}, which is not in the repository.`) : NOTHING;
    return state === "same" ? NOTHING : edited(`The file ${code(name)} is edited.`, state);
  });
  return own && isCall ? joined(trails) : loosely(joined(trails));
}
