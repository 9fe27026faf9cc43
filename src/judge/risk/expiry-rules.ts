import type { Catalog, Facts } from "../../catalog/catalog.ts";
import { groupBy } from "../../common/collections.ts";
import { dotted } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, children, entries, hasUnknown, isList, isObject, isZero, keyOf, textOf } from "../../plan/value.ts";
import { namesIn, UNKNOWN, type Maybe, type Path } from "../../plan/value.ts";
import { isLimit } from "./retention.ts";
import { isMarked, pairedBlocks } from "./settings.ts";

/** One argument of a rule, with its path in the resource. */
interface Part {
  readonly path: Path;
  readonly value: Maybe;
  readonly facts: Facts;
}

/** An edit by which a rule deletes more, though its times stay the same. */
export interface Widening {
  readonly how: "enabled" | "widened";
  readonly path: Path;
  readonly before: Maybe;
  readonly after: Maybe;
}

function partsOf(catalog: Catalog, type: string, value: Maybe, path: Path): Part[] {
  const facts = catalog.at(type, dotted(path), undefined);
  if (facts.first(["enables", "selects", "retention", "expires"])) return [{ path, value, facts }];
  return entries(value).flatMap(([step, inner]) => partsOf(catalog, type, inner, [...path, step]));
}

const isOff = ({ facts, value }: Part): boolean =>
  facts.has("enables") && value !== UNKNOWN && value !== null && value !== facts.get("enables");

const deletes = ({ facts, value }: Part): boolean =>
  facts.has("expires") ? !isZero(value) : isLimit(value, facts.get("retention"));

/** A tag is a block with a key and a value, or an entry of a map. */
function itemsOf({ value, facts }: Part): string[] {
  if (value === "ANY" && facts.text("selects") === "one-of") return [];
  if (isObject(value)) return entries(value).map(([key, inner]) => keyOf({ key: String(key), value: inner }));
  const items = isList(value) ? value : [value ?? null];
  return items.flatMap((item) => (isZero(item) ? [] : (textOf(item) ?? keyOf(item))));
}

/** Whether the new filter lets through something that the old one did not. An empty one lets all through. */
function isWider(kind: string, old: readonly string[], fresh: readonly string[]): boolean {
  if (old.length === 0 || fresh.length === 0) return old.length > 0;
  if (kind === "tags") return old.some((tag) => !fresh.includes(tag));
  const covers = (was: string, now: string): boolean => {
    if (kind === "prefix") return now.startsWith(was);
    if (kind === "suffix") return now.endsWith(was);
    if (kind === "above") return Number(now) >= Number(was);
    if (kind === "below") return Number(now) <= Number(was);
    return kind === "before" ? now <= was : now === was;
  };
  return fresh.some((now) => !old.some((was) => covers(was, now)));
}

/** S3 has three places for a prefix, and two for a tag or a size. */
function filterOf({ facts, path }: Part): string | undefined {
  const kind = facts.text("selects");
  return kind === undefined || kind === "tags" ? kind : String(path.at(-1));
}

function wideningsOf(old: readonly Part[], fresh: readonly Part[]): Widening[] {
  if (!fresh.some(deletes) || old.length === 0) return [];
  const at = (path: Path): Maybe => fresh.find((one) => dotted(one.path) === dotted(path))?.value;
  const off = old.find(isOff);
  if (off) return [{ how: "enabled", path: off.path, before: off.value, after: at(off.path) }];
  if (!old.some(deletes)) return [];
  const filters = groupBy(fresh, filterOf);
  return [...groupBy(old, filterOf)].flatMap(([name, parts]): Widening[] => {
    const [now, was] = [filters.get(name) ?? [], parts.find((one) => itemsOf(one).length > 0)];
    if (name === undefined || was === undefined || now.some(({ value }) => hasUnknown(value))) return [];
    if (!isWider(was.facts.text("selects") ?? "", parts.flatMap(itemsOf), now.flatMap(itemsOf))) return [];
    const after = now.find((one) => itemsOf(one).length > 0)?.value ?? at(was.path);
    return [{ how: "widened", path: was.path, before: was.value, after }];
  });
}

/** How a resource's expiry rules come to delete more, and the paths of those that are switched off. */
export function expiryRules(catalog: Catalog, resource: ResourceChange): { widened: Widening[]; disabled: Path[] } {
  const { type, before, after } = resource;
  const lists = catalog.knows(type, "enables") ? namesIn(before, after) : [];
  const rules = lists.flatMap((name) =>
    pairedBlocks(children(child(before, name)), children(child(after, name))).flatMap(({ old, fresh, index }) => {
      const path = [name, index];
      const [was, now] = [partsOf(catalog, type, old, path), partsOf(catalog, type, fresh, path)];
      return now.some(({ facts }) => facts.has("enables")) ? [{ path, was, now, isDisabled: now.some(isOff) }] : [];
    }),
  );
  return {
    widened: rules
      .flatMap(({ was, now, isDisabled }) => (isDisabled ? [] : wideningsOf(was, now)))
      .map((one) => (isMarked(resource, one.path) ? { ...one, before: undefined, after: undefined } : one)),
    disabled: rules.flatMap(({ path, isDisabled }) => (isDisabled ? [path] : [])),
  };
}
