import { isAbsolute, posix, resolve } from "node:path";
import { evaluate } from "../../hcl/expressions/evaluate.ts";
import { traversalOf, type Expr } from "../../hcl/hcl.ts";
import { identityOf, type HclValue } from "../../hcl/values/value.ts";
import type { Config } from "./config.ts";
import { sourceHolder } from "./exposed.ts";
import { knownText } from "./values.ts";

/** Where a unit's module comes from. With no `source`, it is the unit's `own` files. */
export type Origin =
  | { readonly kind: "own" | "remote" }
  /** Terragrunt copies `folder`, and runs in the `subfolder` of the copy. */
  | { readonly kind: "local"; readonly folder: string; readonly subfolder: string };

/** One thing that an unknown `source` may be. */
export interface Choice {
  /** The conditions that lead to it, so that another commit can take the same way. */
  readonly key: string;
  readonly origin: Origin | undefined;
}

const MAX_DEPTH = 8;
const REMOTE =
  /^([\w+.-]+::|(?!file:)[\w+.-]+:\/\/|[\w.-]+@|(github\.com|gitlab\.com|bitbucket\.org)\/|[\w.-]+\.(amazonaws|googleapis)\.com\/)/;

/** Undefined if the source is not known. A relative path starts at the unit, whichever file has it. */
export function originOf(source: HclValue, unit: string): Origin | undefined {
  if (source.kind === "null") return { kind: "own" };
  const text = knownText(source)?.replace(/^file::(?!file:)|^(file::)?file:\/\//, "");
  if (text === undefined) return undefined;
  if (!isAbsolute(text) && REMOTE.test(text)) return { kind: "remote" };
  const [folder = "", ...rest] = text.split("//");
  const subfolder = posix.join(".", ...rest).replace(/\/$/, "");
  return { kind: "local", folder: resolve(unit, folder), subfolder };
}

/** The branches of the conditionals in a `source` that cannot be decided. */
export function choicesOf(config: Config): Choice[] {
  const [owner, block] = sourceHolder(config) ?? [];
  const top = block?.attributes.get("source")?.expression;
  if (!owner || !top || (owner !== config && config.failure())) return [];
  let count = 0;
  const valueOf = (expr: Expr): HclValue =>
    config.run.reader.places.value(`choice ${count++}`, () => evaluate(expr, owner.scope));
  const within = (expr: Expr, key: string, depth: number): Choice[] => {
    const origin = originOf(valueOf(expr), config.folder);
    if (origin || depth > MAX_DEPTH) return [{ key, origin }];
    if (expr.kind === "operation" && expr.operator === "?") {
      const [condition, ...branches] = expr.parts;
      const value = valueOf(condition ?? expr);
      return branches.flatMap((branch, index) => {
        if (value.kind === "bool") return value.value === (index === 0) ? within(branch, key, depth + 1) : [];
        return within(branch, `${key}${identityOf(value)}${index}`, depth + 1);
      });
    }
    const { name, keys: [member, ...more] = [] } = traversalOf(expr) ?? {};
    const local =
      name === "local" &&
      member?.kind === "literal" &&
      more.length === 0 &&
      typeof member.value === "string" &&
      owner.locals.get(member.value);
    if (local) return within(local.expression, key, depth + 1);
    const parts =
      expr.kind === "template" ? expr.parts.filter((part) => part.kind !== "literal" || part.value !== "") : [];
    if (parts.length === 1 && parts[0]) return within(parts[0], key, depth + 1);
    // The start of a URL shows it to be one, whatever follows.
    const start = parts[0] && knownText(valueOf(parts[0]));
    return [{ key, origin: REMOTE.test(start ?? "") ? { kind: "remote" } : undefined }];
  };
  return within(top, "", 0);
}
