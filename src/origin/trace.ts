import type { Base } from "../base/base.ts";
import type { Cause } from "../judge/finding.ts";
import type { Lookup } from "../judge/lookup.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Evidence } from "./evidence.ts";
import type { ProviderUpgrades } from "./providers.ts";
import type { Worlds } from "./sides.ts";
import type { Statements } from "./statements.ts";

/** A resource, with the address that it has at the base. */
export interface Instance {
  readonly resource: ResourceChange;
  readonly atBase: string;
}

/** What the origin of one value or instance needs to know about the rest of the plan. */
export interface Trace {
  readonly lookup: Lookup;
  readonly base: Base;
  readonly worlds: Worlds;
  readonly providers: ProviderUpgrades;
  readonly added: Statements;
  readonly dropped: Statements;
  /** A value that is unknown until the apply takes the origin of the changes at the top of its cascade. */
  ofRoots(cause: Cause): Evidence;
  /** A value that follows those of other resources takes their origin. */
  ofUpstream(from: Dependencies): Evidence;
}
