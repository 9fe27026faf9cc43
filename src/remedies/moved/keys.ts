import type { Evaluation } from "../../configuration/evaluate.ts";
import { cursorAt } from "../../diff/diff.ts";
import { attributesWithin, referencesOf, traversalOf, type Block, type Expr } from "../../hcl/hcl.ts";
import { replayed } from "../../judge/replay/replay.ts";
import { formatPath, names } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { entries, isList, valueAt, type Maybe, type Path } from "../../plan/value.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { asciiQuoted } from "./blocks.ts";

/** A `for_each` key for each index that a `count` now has, and the edit that gives those keys. */
export interface Keys {
  readonly byIndex: ReadonlyMap<number, string>;
  /** Otherwise `forEach` is a constant. */
  readonly isFromList: boolean;
  /** Set where `forEach` is too long to show: its start, and the attribute that gives the other keys. */
  readonly shortened?: { readonly forEach: string; readonly path: string } | undefined;
  /** The value of `for_each`, and what takes the place of the index or of the list's element. */
  readonly forEach: string;
  readonly replaces: readonly [old: string, fresh: string];
  /** The instances of a block as the list that they were. */
  asList(block: string): string;
}

const MAX_INLINE = 20;
const MAX_KEY_LENGTH = 128;
const INDEX = "count.index";

function areKeys(secrets: Secrets, values: readonly Maybe[]): values is string[] {
  const isKey = (value: Maybe): boolean =>
    typeof value === "string" && value !== "" && value.length <= MAX_KEY_LENGTH && !secrets.inText(value);
  return values.length > 0 && values.every(isKey) && new Set(values).size === values.length;
}

/** How often an expression reads the list at `count.index`. */
function elementReads(expr: Expr | undefined, list: string): number {
  if (expr === undefined) return 0;
  if (expr.kind === "member") {
    const isRead = traversalOf(expr.of) && traversalOf(expr.key) && referencesOf(expr).join() === `${list},${INDEX}`;
    return isRead && referencesOf(expr.key).join() === INDEX ? 1 : elementReads(expr.of, list);
  }
  const parts = "parts" in expr ? expr.parts : expr.kind === "object" ? expr.entries.flat() : [];
  return parts.reduce((sum, part) => sum + elementReads(part, list), 0);
}

/** Keys from the list in `count = length(list)`, which go on working as the list changes. */
export function keysFromList(
  secrets: Secrets,
  evaluation: Evaluation | undefined,
  module: string,
  block: Block,
): Keys | undefined {
  const count = block.attributes.get("count")?.expression;
  const argument = count?.kind === "call" && count.name === "length" ? count.parts[0] : undefined;
  if (!argument || !traversalOf(argument)?.keys.every(({ kind }) => kind === "literal")) return undefined;
  const [list = ""] = referencesOf(argument);
  const found = replayed(evaluation?.expression(module, `the list ${list}`, argument));
  const items = found?.value;
  // `for_each` takes no value that is unknown until the apply.
  if (!isList(items) || found?.sources.length !== 0) return undefined;
  const fields = entries(items[0]).map(([name]): Path => [name]);
  for (const path of [[], ["name"], ...fields.filter(([name]) => /(^|_)(name|id|key)$/.test(String(name)))]) {
    const keys = items.map((item) => valueAt(item, path));
    if (!areKeys(secrets, keys)) continue;
    const expressions = attributesWithin(block).map((one) => one.expression);
    const uses = expressions.flatMap((one) => referencesOf(one)).filter((one) => one === INDEX).length;
    const key = formatPath(["item", ...path]);
    const loop = (head: string, value: string): string => `{ for ${head} in ${list} : ${key} => ${value} }`;
    const element = `${list}[${INDEX}]`;
    const [forEach, ...replaces]: [string, string, string] =
      uses > expressions.reduce((sum, one) => sum + elementReads(one, list), 0)
        ? [loop("index, item", "index"), INDEX, "each.value"]
        : path.length === 0
          ? [`toset(${list})`, element, "each.key"]
          : [loop("item", "item"), element, "each.value"];
    const asList = (name: string): string => `[for item in ${list} : ${name}[${key}]]`;
    return { byIndex: new Map(keys.entries()), isFromList: true, forEach, replaces, asList };
  }
  return undefined;
}

/** Keys from an attribute that tells the instances apart, with a `for_each` that suits any configuration. */
export function keysFromValues(secrets: Secrets, instances: ReadonlyMap<number, ResourceChange>): Keys | undefined {
  const all = [...instances.values()];
  const forcing = all.find(({ replacePaths }) => replacePaths.length > 0)?.replacePaths ?? [];
  const others = entries(all[0]?.after).map(([name]): Path => [name]);
  for (const path of [["name"], ["metadata", 0, "name"], ...forcing, ...others]) {
    const keys = all.map(({ after }) => valueAt(after, path));
    const isSecret = (one: ResourceChange): boolean => secrets.inValue(one, cursorAt(one, path));
    if (!areKeys(secrets, keys) || all.some(isSecret) || names(path).some((name) => secrets.inText(name))) continue;
    const byIndex = new Map([...instances.keys()].map((index, place) => [index, keys[place] ?? ""]));
    const pairs = [...byIndex].map(([index, key]) => `${asciiQuoted(key)} = ${index}`);
    const shortened = { forEach: `{ ${pairs.slice(0, MAX_INLINE).join(", ")} }`, path: formatPath(path) };
    return {
      byIndex,
      isFromList: false,
      shortened: byIndex.size > MAX_INLINE ? shortened : undefined,
      forEach: `{ ${pairs.join(", ")} }`,
      replaces: [INDEX, "each.value"],
      asList: (name) => `[for key in [${keys.map(asciiQuoted).join(", ")}] : ${name}[key]]`,
    };
  }
  return undefined;
}
