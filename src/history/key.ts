import { cursorAt } from "../diff/diff.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { hasUnknown, keyOf } from "../plan/value.ts";
import { hash } from "../common/hash.ts";
import type { Site } from "../rules/site.ts";
import type { Secrets } from "../secrets/secrets.ts";

/**
 * Stands for one difference of one object. Histories store it, so it must give the same digits in every release.
 * There is none where anything that goes into it is secret, since a secret could be guessed from its hash.
 */
export function keyOfDifference(secrets: Secrets, resource: ResourceChange, site: Site): string | undefined {
  const { address, action } = resource;
  const { path, before = null, after = null } = site;
  const isSecret =
    secrets.inAddress(address) ||
    secrets.inValue(resource, site) ||
    path.some((step) => typeof step === "string" && secrets.inText(step));
  if (isSecret || hasUnknown(after)) return undefined;
  // The id tells the objects of two environments apart. A replacement gets a new one at each apply.
  const id = cursorAt(resource, ["id"]);
  const object = action === "update" && !secrets.inValue(resource, id) ? (id.before ?? null) : null;
  return hash([address, keyOf(object), path, keyOf(before), keyOf(after)]);
}
