import coerce from "semver/functions/coerce.js";
import lt from "semver/functions/lt.js";
import { cursorAt } from "../../diff/diff.ts";
import type { Lookup } from "../../judge/lookup.ts";
import { withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { stringAt } from "../../plan/value.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { asciiQuoted, removedBlock, written } from "../moved/blocks.ts";
import { importAttribute } from "./import-id.ts";

/** What one plan can give to a move between states, as HCL. A part that is missing cannot be written. */
export interface Half {
  readonly removed?: string;
  readonly id?: string;
  readonly to?: string;
}

const isBefore = (version: string, other: string): boolean => lt(coerce(version) ?? "0.0.0", other);

function removal({ plan, source }: Lookup, { address, provider }: ResourceChange): string | undefined {
  if (isBefore(plan.version, "1.7.0")) return undefined;
  // Before 1.10, OpenTofu's block always forgets, and takes no `lifecycle`.
  const isTofu = source.tool === "tofu" || provider?.startsWith("registry.opentofu.org/") === true;
  return removedBlock(withoutKeys(address), isTofu && isBefore(plan.version, "1.10.0"));
}

export function halfOf(lookup: Lookup, secrets: Secrets, resource: ResourceChange): Half {
  const { address, action, before } = resource;
  if (secrets.inAddress(address)) return {};
  if (action !== "delete") return isBefore(lookup.plan.version, "1.5.0") ? {} : { to: written(address) };
  // A `removed` block names all the instances of a resource, and Terraform refuses it while the resource is declared.
  const isGone = lookup.plan.configuration !== undefined && lookup.plannedConfig(address) === undefined;
  const removed = isGone ? removal(lookup, resource) : undefined;
  const name = importAttribute(resource);
  const id = name && !secrets.inValue(resource, cursorAt(resource, [name])) ? stringAt(before, name) : undefined;
  return { ...(removed && { removed }), ...(id && !secrets.inText(id) && { id: asciiQuoted(id) }) };
}
