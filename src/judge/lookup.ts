import { byText, cached, groupBy, once, unique } from "../common/collections.ts";
import type { Block } from "../hcl/hcl.ts";
import { inModule, moduleAddress, moduleCalls, parseAddress, withoutKeys } from "../plan/address.ts";
import type { ResourceAddress } from "../plan/address.ts";
import { moduleAt, settingAt, UNCLEAR } from "../plan/configuration.ts";
import type { BlockConfig, ModuleConfig, Setting } from "../plan/configuration.ts";
import { byAddress, type Plan, type ResourceChange, type StateResource } from "../plan/plan.ts";
import type { Path, Value } from "../plan/value.ts";
import type { Source, SourceModule } from "../configuration/load/module.ts";
import { enrich } from "./enrich.ts";

const isCurrent = (resource: ResourceChange): boolean => resource.deposed === undefined;
/** Whether others can take new values from it. */
const isSource = (resource: ResourceChange): boolean =>
  isCurrent(resource) && resource.action !== "delete" && resource.action !== "forget" && resource.action !== "no-op";

/** A module instance and those around it, outermost first, from the root on. */
export function enclosingModules(module: string): string[] {
  const calls = moduleCalls(module);
  return ["", ...calls.map((_, index) => moduleAddress(calls.slice(0, index + 1)))];
}

/** Indexes of a plan. Each is built when first needed. */
export class Lookup {
  /** Sorted, so that the order of the plan changes nothing. */
  readonly changes: readonly ResourceChange[];
  readonly #addresses = new Map<string, ResourceAddress>();
  readonly #modules = new Map<string, ModuleConfig | null>();
  readonly #configs = new Map<string, BlockConfig | null>();
  readonly #values = new Map<string, Value[]>();

  constructor(
    readonly plan: Plan,
    readonly source: Source,
  ) {
    const listed = plan.resources.filter((one) => one.action !== "no-op" || one.importing || one.previousAddress);
    const sortable = (one: ResourceChange): string =>
      `${one.address.replace(/(?<!\d)\d+\]/g, (index) => index.padStart(10, "0"))} ${one.deposed ?? ""}`;
    this.changes = listed
      .map((change) => ({ change, key: sortable(change) }))
      .sort(byText(({ key }) => key))
      .map(({ change }) => change);
  }

  readonly #blocks = once(() => groupBy(this.plan.resources, ({ address }) => withoutKeys(address)));
  readonly #state = once(() => new Map(this.plan.state.map((one) => [one.address, one])));
  readonly #drift = once(() => new Map(this.plan.drift.filter(isCurrent).map((one) => [one.address, one])));

  readonly #sourcesWithin = once(() => {
    const sources = new Map<string, ResourceChange[]>();
    for (const change of this.changes.filter(isSource)) {
      const block = withoutKeys(change.address);
      for (const module of enclosingModules(this.parse(change.address).module))
        cached(sources, `${module} ${block}`, (): ResourceChange[] => []).push(change);
    }
    return sources;
  });

  readonly #allModules = once(() => {
    return new Set(
      unique(this.plan.resources.map(({ address }) => parseAddress(address).module)).flatMap(enclosingModules),
    );
  });

  readonly #moduleInstances = once(() => {
    return groupBy([...this.#allModules()].sort(), (module) => {
      const calls = moduleCalls(module);
      return moduleAddress(calls.map((call, index) => (index === calls.length - 1 ? { ...call, key: "" } : call)));
    });
  });

  readonly #instances = once(() => {
    const planned = this.plan.resources.filter(
      (one) => isCurrent(one) && one.action !== "delete" && one.action !== "forget",
    );
    const read = this.plan.state.filter(({ address }) => !this.resource(address) && /(^|\.)data\./.test(address));
    const addresses = [...planned, ...read].map(({ address }) => parseAddress(address));
    return groupBy(addresses, ({ module, resource }) => inModule(module, resource));
  });

  parse(address: string): ResourceAddress {
    return cached(this.#addresses, address, parseAddress);
  }

  resource(address: string): ResourceChange | undefined {
    const entry = byAddress(this.plan).get(address);
    return entry && isCurrent(entry) ? entry : undefined;
  }

  /** Every entry of the plan, no-ops included, by the address of its block. */
  get blocks(): ReadonlyMap<string, readonly ResourceChange[]> {
    return this.#blocks();
  }

  state(address: string): StateResource | undefined {
    return this.#state().get(address);
  }

  drift(address: string): ResourceChange | undefined {
    return this.#drift().get(address);
  }

  /** The instances of a resource block, named without keys, that change somewhere within a module instance. */
  changing(block: string, within: string): readonly ResourceChange[] {
    return this.#sourcesWithin().get(`${within} ${block}`) ?? [];
  }

  /** The instances of a module call that the plan shows, or the bare call if it shows none. */
  moduleInstances(parent: string, call: string): readonly string[] {
    const bare = inModule(parent, `module.${call}`);
    return this.#moduleInstances().get(bare) ?? [bare];
  }

  hasModule(module: string): boolean {
    return this.#allModules().has(module);
  }

  moduleConfig(module: string): ModuleConfig | undefined {
    const read = (): ModuleConfig | null => {
      const config = moduleAt(this.plan.configuration, module);
      const source = config && this.sourceOf(module);
      return source ? enrich(config, source) : (config ?? null);
    };
    return cached(this.#modules, withoutKeys(module), read) ?? undefined;
  }

  readonly #readConfig = (address: string): BlockConfig | null => {
    const { module, resource } = this.parse(address);
    return this.moduleConfig(module)?.resources.get(resource) ?? null;
  };

  config(address: string): BlockConfig | undefined {
    return cached(this.#configs, address, this.#readConfig) ?? undefined;
  }

  /** The same, as the plan alone has it. */
  plannedConfig(address: string): BlockConfig | undefined {
    const { module, resource } = this.parse(address);
    return moduleAt(this.plan.configuration, module)?.resources.get(resource);
  }

  /** Takes a module instance's address. Undefined where its files could not be loaded. */
  sourceOf(module: string): SourceModule | undefined {
    return this.source.modules.get(withoutKeys(module));
  }

  /** A resource's block in the source. */
  block(address: string): Block | undefined {
    const { module, resource } = this.parse(address);
    return this.sourceOf(module)?.resources.get(resource);
  }

  /** The block of a resource or of a module call. */
  blockOrCall(address: string): Block | undefined {
    const { module, resource } = this.parse(address);
    if (!resource.startsWith("module.")) return this.block(address);
    return this.sourceOf(module)?.calls.get(resource.slice("module.".length));
  }

  /** The keys of the instances that a resource will have. Its address has the keys of its modules only. */
  instanceKeys(address: string): readonly string[] {
    return (
      this.#instances()
        .get(address)
        ?.map(({ key }) => key) ?? []
    );
  }

  setting(resource: ResourceChange, path: Path): Setting {
    const body = this.config(resource.address)?.body;
    return body === undefined ? UNCLEAR : settingAt(body, path, resource.after);
  }

  /** The values that each resource and data source of a type will have. */
  valuesOf(type: string): readonly Value[] {
    return cached(this.#values, type, () => [
      ...this.plan.resources.filter((one) => one.type === type).map((one) => one.after),
      ...this.plan.state.filter((one) => one.type === type && !this.resource(one.address)).map((one) => one.values),
    ]);
  }
}
