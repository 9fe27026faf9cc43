import type { Catalog } from "../catalog/catalog.ts";
import { once } from "../collections.ts";
import type { Plan, ResourceChange } from "../plan/plan.ts";
import { harvestSecrets } from "../report/harvest.ts";
import { code } from "../report/prose.ts";
import { Redactor } from "../report/redactor.ts";
import { Lookup } from "./lookup.ts";

/** What every step of one plan's analysis may consult. */
export interface Context {
  readonly plan: Plan;
  readonly catalog: Catalog;
  readonly lookup: Lookup;
  readonly redact: Redactor;
}

export function contextOf(plan: Plan, catalog: Catalog): Context {
  return { plan, catalog, lookup: new Lookup(plan), redact: new Redactor(once(() => harvestSecrets(plan, catalog))) };
}

/** A resource's address, for prose. */
export function mention({ redact }: Context, { address }: Pick<ResourceChange, "address">): string {
  return code(redact.address(address));
}
