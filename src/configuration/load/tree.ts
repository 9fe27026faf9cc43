import { unique } from "../../common/collections.ts";
import { textIn } from "../../hcl/hcl.ts";
import { inModule, withoutKeys } from "../../plan/address.ts";
import type { ModuleConfig } from "../../plan/configuration.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Failure } from "./failure.ts";
import { matchesPlan } from "./match.ts";
import type { LoadedModule } from "./module-tree.ts";
import type { Source, SourceModule } from "./module.ts";
import { MISSING, type OpenTree } from "./walk.ts";

/** Loads each module that the plan shows, and keeps those that are what was planned. */
export function loadModules(tree: OpenTree, plan: Plan): Pick<Source, "modules" | "failures" | "tree"> {
  const [modules, failures] = [new Map<string, SourceModule>(), new Map<string, readonly Failure[]>()];
  const checked = new Map<string, LoadedModule>();
  const kept = plan.configuration
    ? []
    : plan.resources.filter(({ action }) => action !== "delete" && action !== "forget");
  const blocks = unique(kept.map(({ address }) => withoutKeys(address)));
  const visit = (loaded: LoadedModule, planned: ModuleConfig | undefined): LoadedModule => {
    const { module, failures: unread, address, folder, isDownloaded } = loaded;
    const prefix = inModule(address, "");
    const own = blocks.filter((block) => block.startsWith(prefix)).map((block) => block.slice(prefix.length));
    const callOf = (block: string): string | undefined => /^module\.([^.]+)\./.exec(block)?.[1];
    const hasBlocks = ({ resources, calls: named }: SourceModule): boolean =>
      own.every((block) => resources.has(block) || named.has(callOf(block) ?? ""));
    const isPartial = unread.length > 0;
    // Without the plan's configuration, only the whole of a module shows that it has the plan's blocks.
    const matches = module && (planned ? matchesPlan(module, planned, isPartial) : hasBlocks(module));
    const isStale = matches === false && (planned !== undefined || !isPartial);
    if (isStale || isPartial) failures.set(address, isStale ? [...unread, { cause: "stale" }] : unread);
    const result = matches ? loaded : { address, folder, isDownloaded, failures: failures.get(address) ?? unread };
    checked.set(address, result);
    if (matches) modules.set(address, module);
    else if (address === "") return result;
    for (const name of planned ? planned.calls.keys() : unique(own.flatMap((block) => callOf(block) ?? []))) {
      const call = planned?.calls.get(name);
      const source = textIn(modules.get(address)?.calls.get(name)?.attributes.get("source")) ?? call?.source;
      visit(tree.call(loaded, name, source), call?.module);
    }
    return result;
  };
  const root = visit(tree.root, plan.configuration);
  const call = (parent: LoadedModule, name: string): LoadedModule => {
    const address = inModule(parent.address, `module.${name}`);
    return checked.get(address) ?? { ...MISSING, address, folder: undefined, isDownloaded: false };
  };
  return { modules, failures, tree: root.module && { ...tree, root, call } };
}
