import { unique } from "../../collections.ts";
import { textIn } from "../../hcl/hcl.ts";
import { inModule, withoutKeys } from "../../plan/address.ts";
import type { ModuleConfig } from "../../plan/configuration.ts";
import type { Plan } from "../../plan/plan.ts";
import { causeOf, type Failure } from "./failure.ts";
import { matchesPlan } from "./match.ts";
import { readSourceModule, type ModuleFile, type Reading, type Source, type SourceModule } from "./module.ts";

/** Where a configuration's files are: a folder, or the copy inside a binary plan. */
export interface SourceTree {
  /** `calls` are the names of the module calls from the root, and `sources` their `source` arguments. */
  files(calls: readonly string[], sources: readonly string[]): readonly ModuleFile[];
}

function load(list: () => readonly ModuleFile[], isTofu: boolean): Reading {
  try {
    return readSourceModule(list(), isTofu);
  } catch (error) {
    return { failures: [{ cause: causeOf(error) }] };
  }
}

/** Loads each module that the plan shows, and keeps those that are what was planned. */
export function loadModules(tree: SourceTree, plan: Plan, isTofu: boolean): Pick<Source, "modules" | "failures"> {
  const [modules, failures] = [new Map<string, SourceModule>(), new Map<string, readonly Failure[]>()];
  const kept = plan.configuration
    ? []
    : plan.resources.filter(({ action }) => action !== "delete" && action !== "forget");
  const blocks = unique(kept.map(({ address }) => withoutKeys(address)));
  const visit = (calls: readonly string[], sources: readonly string[], planned: ModuleConfig | undefined): void => {
    const address = calls.map((name) => `module.${name}`).join(".");
    const prefix = inModule(address, "");
    const own = blocks.filter((block) => block.startsWith(prefix)).map((block) => block.slice(prefix.length));
    const callOf = (block: string): string | undefined => /^module\.([^.]+)\./.exec(block)?.[1];
    const hasBlocks = ({ resources, calls: named }: SourceModule): boolean =>
      own.every((block) => resources.has(block) || named.has(callOf(block) ?? ""));
    const { module, failures: unread } = load(() => tree.files(calls, sources), isTofu);
    const isPartial = unread.length > 0;
    // Without the plan's configuration, only the whole of a module shows that it has the plan's blocks.
    const matches = module && (planned ? matchesPlan(module, planned, isPartial) : hasBlocks(module));
    const isStale = matches === false && (planned !== undefined || !isPartial);
    if (isStale || isPartial) failures.set(address, isStale ? [...unread, { cause: "stale" }] : unread);
    if (matches) modules.set(address, module);
    else if (calls.length === 0) return;
    for (const name of planned ? planned.calls.keys() : unique(own.flatMap((block) => callOf(block) ?? []))) {
      const call = planned?.calls.get(name);
      const text = textIn(modules.get(address)?.calls.get(name)?.attributes.get("source")) ?? call?.source;
      visit([...calls, name], [...sources, text ?? ""], call?.module);
    }
  };
  visit([], [], plan.configuration);
  return { modules, failures };
}
