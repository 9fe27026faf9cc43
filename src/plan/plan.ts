import { cached } from "../common/collections.ts";
import { parseAddress } from "./address.ts";
import type { Body, ModuleConfig } from "./configuration.ts";
import { child, children, type Maybe, type Path, type Value } from "./value.ts";

export type Action = "no-op" | "create" | "read" | "update" | "replace" | "delete" | "forget" | "unknown";

/** Shaped like the value that it marks. `true` covers everything beneath it. */
export type Mask = Value;

export interface Sides {
  readonly before: Value;
  /** Holds UNKNOWN wherever the value is not known yet. */
  readonly after: Value;
  readonly beforeSensitive: Mask;
  readonly afterSensitive: Mask;
}

/** A resource or an output, as far as its values go. An output has an empty type, and a name. */
export interface Owner extends Sides {
  readonly type: string;
  readonly name?: string | undefined;
}

export interface ResourceChange extends Sides {
  readonly address: string;
  readonly deposed?: string | undefined;
  readonly previousAddress?: string | undefined;
  /** False for data sources and ephemeral resources. */
  readonly managed: boolean;
  readonly type: string;
  /** Its provider's source address or, before 0.13, its name. */
  readonly provider?: string | undefined;
  readonly action: Action;
  /** Terraform's `action_reason`. */
  readonly reason?: string | undefined;
  readonly importing?: boolean;
  /** A replacement that leaves the old object alive. */
  readonly forgetsOld?: boolean;
  readonly replacePaths: readonly Path[];
  /** `before` as valid JSON without space, where it is not parsed yet. It is for one pass over a whole plan. */
  readonly beforeJson?: string | undefined;
}

export interface OutputChange extends Sides {
  readonly name: string;
  readonly action: Action;
}

export interface StateResource {
  readonly address: string;
  readonly type: string;
  readonly values: Value;
  readonly sensitive: Mask;
  /** Addresses without instance keys. It includes indirect dependencies. */
  readonly dependsOn: readonly string[];
}

/** A provider as one module requires it. */
export interface ProviderConfig {
  readonly key: string;
  readonly body: Body;
  readonly name: string;
  readonly source: string | undefined;
  readonly constraint: string | undefined;
  readonly isRoot: boolean;
}

/** A `check` block, condition or validation that does not hold. */
export interface FailedCheck {
  readonly address: string;
  /** Its author's words. Only JSON has them. */
  readonly messages: readonly string[];
}

/** One of Terraform's warnings. It counts those like it that Terraform left out. */
export interface Warning {
  readonly summary: string;
  detail: string;
  address?: string | undefined;
  count: number;
}

/** A provider action that the apply will run. Its `after` is its configuration. */
export interface Invocation extends Owner {
  readonly address: string;
  /** The resource whose change sets it off. */
  readonly trigger?: string | undefined;
}

/** What every input format is read into. */
export interface Plan {
  /** Text shows only some values, and a stream none. */
  readonly format: "json" | "text" | "stream";
  /** Nothing in it shows whether it is all there. */
  readonly uncounted?: boolean;
  /** Text that would say what forces a replacement. Before 0.15, `show` does not. */
  readonly marksCauses?: boolean;
  /** The version of Terraform or OpenTofu, or "". */
  readonly version: string;
  /** When it was made. JSON has it from Terraform 1.5 on. */
  readonly timestamp?: string | undefined;
  /** False also where the plan does not show which tool made it. */
  readonly isTofu: boolean;
  readonly errored: boolean;
  readonly complete: boolean;
  /** Changes put off to a later plan. */
  readonly deferred: number;
  /** Provider actions, which have effects though no resource changes. */
  readonly invocations: number;
  /** Those of them that the plan describes. */
  readonly actions?: readonly Invocation[];
  readonly checks: readonly FailedCheck[];
  readonly warnings?: readonly Warning[];
  /** No-ops and postponed reads included. */
  readonly resources: readonly ResourceChange[];
  readonly drift: readonly ResourceChange[];
  readonly outputs: readonly OutputChange[];
  /** The state after refresh. */
  readonly state: readonly StateResource[];
  readonly priorOutputs?: ReadonlyMap<string, { readonly value: Value; readonly sensitive: boolean }> | undefined;
  readonly variables: ReadonlyMap<string, Value>;
  readonly configuration?: ModuleConfig | undefined;
  readonly providers?: readonly ProviderConfig[];
}

const indexes = new WeakMap<Plan["resources"], ReadonlyMap<string, ResourceChange>>();

/** Each address that has an entry, with that of its current object if there is one. */
export function byAddress({ resources }: Plan): ReadonlyMap<string, ResourceChange> {
  return cached(indexes, resources, () => {
    const index = new Map<string, ResourceChange>();
    for (const one of resources) if (one.deposed === undefined || !index.has(one.address)) index.set(one.address, one);
    return index;
  });
}

const unlisted = new WeakMap<Plan["state"], readonly StateResource[]>();

/** The resources of one of a plan's states for which it has no entry. */
export function unlistedIn(plan: Plan, state: readonly StateResource[]): readonly StateResource[] {
  const listed = byAddress(plan);
  return cached(unlisted, state, () => state.filter(({ address }) => !listed.has(address)));
}

/** An ordinary plan has an entry for each managed resource. OpenTofu and Terraform before 1.8 do not say `complete`. */
export function isPartial(plan: Plan): boolean {
  return unlistedIn(plan, plan.state).some(
    ({ address }) => !/^(data|ephemeral)\./.test(parseAddress(address).resource),
  );
}

/** How many steps of the path lead to its outermost marked value, or undefined if none is marked. */
export function markedDepth(mask: Maybe, path: Path): number | undefined {
  let inner = mask;
  for (let depth = 0; inner !== undefined; depth++) {
    if (inner === true) return depth;
    const step = path[depth];
    inner = step === undefined ? undefined : child(inner, step);
  }
  return undefined;
}

export function hasMark(mask: Maybe): boolean {
  return typeof mask === "object" ? children(mask).some(hasMark) : mask === true;
}
