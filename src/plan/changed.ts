import { cached } from "../common/collections.ts";
import type { ResourceChange } from "./plan.ts";
import { child, equal, namesIn } from "./value.ts";

const known = new WeakMap<ResourceChange, readonly string[]>();

function find({ before, after }: ResourceChange): string[] {
  return namesIn(before, after).filter((name) => !equal(child(before, name) ?? null, child(after, name) ?? null));
}

/** The attributes that differ, where an absent one is null. Several stages ask, and a resource may have hundreds. */
export function changedNames(resource: ResourceChange): readonly string[] {
  return cached(known, resource, find);
}
