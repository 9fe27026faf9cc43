import type { Cursor } from "../diff/diff.ts";
import { names } from "../plan/path.ts";
import { markedDepth, type Mask, type Sides } from "../plan/plan.ts";
import { valueAt, type Path } from "../plan/value.ts";
import type { Secrecy } from "../report/redactor.ts";
import { isSecretMember, isSecretValueOf, kindOfName } from "../report/secret-names.ts";
import type { Context } from "./context.ts";

/** A resource or an output, as far as its secrets go. An output has an empty type. */
export interface Owner extends Sides {
  readonly type: string;
  readonly name?: string;
}

function markedPaths({ catalog }: Context, owner: Owner, at: Cursor): [Mask, Path][] {
  const [first, ...rest] = at.path;
  const original = typeof first === "string" ? catalog.at(owner.type, first, owner.before).text("mirrors") : undefined;
  const paths = [at.path, at.beforePath, ...(original === undefined ? [] : [[original, ...rest]])];
  return paths.flatMap((path) =>
    [owner.beforeSensitive, owner.afterSensitive].map((mask): [Mask, Path] => [mask, path]),
  );
}

/** How many steps of the path lead to a value that is secret as a whole, keys and all. */
export function secretDepth(context: Context, owner: Owner, at: Cursor): number | undefined {
  const depths = markedPaths(context, owner, at).map(([mask, path]) => markedDepth(mask, path));
  const attributes = at.path.slice(0, at.documents[0]?.depth);
  for (const [index, step] of attributes.entries()) {
    const attribute = names(attributes.slice(0, index + 1)).join(".");
    if (typeof step === "string" && context.catalog.at(owner.type, attribute, owner.before).has("secret"))
      depths.push(index + 1);
  }
  for (const { depth, before, after } of at.documents) {
    if (context.redact.isSecret(before) || context.redact.isSecret(after)) depths.push(depth);
  }
  const known = depths.filter((depth) => depth !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}

function hasSecretName(owner: Owner, at: Cursor): boolean {
  let named = owner.name !== undefined && kindOfName(owner.name) === "secret";
  for (const [index, step] of at.path.entries()) {
    if (typeof step !== "string") continue;
    const parents =
      index === at.path.length - 1
        ? [at.parent.before, at.parent.after]
        : [valueAt(owner.before, at.beforePath.slice(0, index)), valueAt(owner.after, at.path.slice(0, index))];
    named = isSecretMember(parents[0], step, named) || isSecretValueOf(parents[1], step);
  }
  return named;
}

export function secrecyAt(context: Context, owner: Owner, at: Cursor): Secrecy {
  if (secretDepth(context, owner, at) !== undefined) return { masks: [true], named: true };
  const masks = markedPaths(context, owner, at).map(([mask, path]) => valueAt(mask, path));
  return { masks, named: hasSecretName(owner, at) };
}
