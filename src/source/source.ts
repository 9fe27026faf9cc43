import { cached } from "../collections.ts";
import { moduleCalls, parseAddress } from "../plan/address.ts";
import type { ModuleConfig } from "../plan/configuration.ts";
import type { Plan } from "../plan/plan.ts";
import { matchesPlan } from "./match.ts";
import { readSourceModule, type ModuleFile, type SourceModule } from "./module.ts";

/** Where a configuration's files are: a folder, or the copy inside a binary plan. */
export interface SourceTree {
  /** `calls` are the names of the module calls from the root, and `sources` their `source` arguments. */
  files(calls: readonly string[], sources: readonly string[]): readonly ModuleFile[];
}

/** The source of one plan. A module is parsed when first asked for. */
export class Source {
  readonly #modules = new Map<string, SourceModule | null>();

  constructor(
    private readonly tree: SourceTree,
    private readonly plan: Plan,
    readonly isTofu: boolean,
  ) {}

  /** Takes a module instance's address. Undefined where the files are missing, or are not what was planned. */
  module(address: string): SourceModule | undefined {
    return this.#at(moduleCalls(address).map(({ name }) => name));
  }

  #at(calls: readonly string[]): SourceModule | undefined {
    return cached(this.#modules, calls.join("."), () => this.#read(calls) ?? null) ?? undefined;
  }

  #read(calls: readonly string[]): SourceModule | undefined {
    const sources = calls.map((name, depth) => {
      const source = this.#at(calls.slice(0, depth))?.calls.get(name)?.attributes.get("source")?.expression;
      return source?.kind === "literal" && typeof source.value === "string" ? source.value : "";
    });
    try {
      const files = this.tree.files(calls, sources);
      const module = files.length > 0 ? readSourceModule(files, this.isTofu) : undefined;
      return module && this.#matches(module, calls) ? module : undefined;
    } catch {
      // A file that cannot be read or parsed leaves the plan to be judged alone.
      return undefined;
    }
  }

  #matches(module: SourceModule, calls: readonly string[]): boolean {
    const { configuration, resources } = this.plan;
    if (configuration) {
      const planned = calls.reduce<ModuleConfig | undefined>(
        (parent, name) => parent?.calls.get(name)?.module,
        configuration,
      );
      return planned !== undefined && matchesPlan(module, planned);
    }
    return resources.every(({ address, action }) => {
      const { module: own, resource } = parseAddress(address);
      const names = moduleCalls(own).map(({ name }) => name);
      if (action === "delete" || action === "forget" || calls.some((name, depth) => names[depth] !== name)) return true;
      const inner = names[calls.length];
      return inner === undefined ? module.resources.has(resource) : module.calls.has(inner);
    });
  }
}

/** Where and with what a plan was made. */
export interface Origin {
  readonly tool: "terraform" | "tofu" | "terragrunt";
  /** Where its commands are run, from the repository's root. Undefined if that is not known. */
  readonly directory?: string | undefined;
  readonly source?: Source | undefined;
  /** The release of each provider in the lock file, by its source address. */
  readonly locked?: ReadonlyMap<string, string> | undefined;
  /** Files were found, but they are not the ones that were planned. */
  readonly isStale?: boolean;
}
