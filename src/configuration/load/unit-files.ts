import { posix } from "node:path";
import type { Expr } from "../../hcl/hcl.ts";
import { textOf } from "../../plan/value.ts";

export const UNIT_FILE = "terragrunt.hcl";

/** Where an `include` or `read_terragrunt_config` of a unit may lead, nearest first. Empty if that cannot be told. */
export function unitPaths(expr: Expr | undefined, unit: string): string[] {
  if (expr?.kind === "literal") return [posix.join(unit, textOf(expr.value) ?? "")];
  if (expr?.kind === "template") {
    const [start, call, end] = expr.parts;
    const isRelative =
      expr.parts.length === 3 && start?.kind === "literal" && start.value === "" && call?.kind === "call";
    const from = isRelative ? { get_terragrunt_dir: unit, get_repo_root: "." }[call.name] : undefined;
    return from === undefined ? [] : unitPaths(end, from);
  }
  if (expr?.kind !== "call" || expr.name !== "find_in_parent_folders") return [];
  const [name] = expr.parts;
  if (name !== undefined && name.kind !== "literal") return [];
  const steps = unit === "." ? [] : unit.split("/");
  return steps.map((_, up) => posix.join(...steps.slice(0, -up - 1), textOf(name?.value) ?? UNIT_FILE));
}
