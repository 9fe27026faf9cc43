import { posix } from "node:path";
import { unique } from "../collections.ts";
import { textIn } from "../hcl/hcl.ts";
import { moduleCalls, parseAddress, withoutKeys } from "../plan/address.ts";
import type { Plan } from "../plan/plan.ts";
import { code } from "../prose.ts";
import { readSourceModule, type ModuleFile, type Source, type SourceModule } from "../configuration/load/module.ts";
import { foldersOf } from "../configuration/load/paths.ts";
import { isConfigFile } from "../terraform-cli/folders.ts";
import type { Checkout } from "./checkout.ts";

/** The modules of the base, by their addresses without keys, and prose on each that could not be had. */
export interface BaseModules {
  readonly modules: ReadonlyMap<string, SourceModule>;
  readonly gaps: ReadonlyMap<string, string>;
}

const isLocal = (source: string): boolean => /^\.\.?([\\/]|$)/.test(source);

/** Each module that the plan has, or that it deletes or moves something from, after the one that calls it. */
function wantedIn({ resources }: Plan, { modules, failures }: Source): string[] {
  const addresses = resources.flatMap(({ action, address, previousAddress }) =>
    action === "delete" || action === "forget" ? [address, previousAddress ?? address] : (previousAddress ?? []),
  );
  const own = [...modules.keys(), ...failures.keys(), ...addresses.map((one) => withoutKeys(parseAddress(one).module))];
  const around = (module: string): string[] =>
    moduleCalls(module).map((_, index, all) =>
      all
        .slice(0, index + 1)
        .map(({ name }) => `module.${name}`)
        .join("."),
    );
  return unique(["", ...unique(own).flatMap(around)]);
}

/** A module as the base has it, or prose on why not. What was downloaded or generated is taken from the checkout. */
async function read(
  checkout: Checkout,
  folders: readonly string[],
  head: SourceModule | undefined,
  isTofu: boolean,
): Promise<SourceModule | string> {
  const real = folders.map((folder) => checkout.realFolder(folder));
  const inSubmodule = real.map((folder) => checkout.isSameSubmodule(folder));
  if (inSubmodule.includes(false)) return `${code(real.join())} is in a git submodule that is at another commit.`;
  if (head && inSubmodule.every(Boolean)) return head;
  const paths = real.flatMap((folder) => checkout.pathsIn(folder)).filter((path) => isConfigFile(posix.basename(path)));
  const stored = (await checkout.texts(paths)).flatMap(({ path, base }): ModuleFile[] => {
    const name = posix.basename(path);
    const own = head?.files.get(name);
    const parsed = own?.file.text === base ? own : undefined;
    return base === undefined ? [] : [{ name, path, inRepository: true, read: () => base, parsed }];
  });
  if (stored.length === 0) return `The base has no \`.tf\` file in ${code(real.join())}.`;
  const foreign = [...(head?.files ?? [])].flatMap(([name, parsed]): ModuleFile[] =>
    parsed.file.inRepository ? [] : [{ ...parsed.file, name, parsed, read: () => parsed.file.text }],
  );
  const { module, failures } = readSourceModule([...stored, ...foreign], isTofu);
  return module && failures.length === 0 ? module : `${code(failures[0]?.file ?? "")} could not be parsed at the base.`;
}

export async function loadBaseModules(checkout: Checkout, plan: Plan, source: Source): Promise<BaseModules> {
  const [modules, gaps] = [new Map<string, SourceModule>(), new Map<string, string>()];
  const byFolders = new Map<string, SourceModule | string>();
  const places = new Map([["", foldersOf(source.modules.get(""))]]);
  for (const address of wantedIn(plan, source)) {
    const head = source.modules.get(address);
    const name = moduleCalls(address).at(-1)?.name;
    if (name !== undefined) {
      const parent = address.slice(0, -`.module.${name}`.length);
      const [old, fresh] = [modules, source.modules].map((side) => side.get(parent)?.calls.get(name));
      if (old === undefined) continue;
      const [from = "", to] = [old, fresh].map((call) => textIn(call?.attributes.get("source")));
      const [folder] = places.get(parent) ?? [];
      // Another source is an upgrade, whose two bodies are not compared.
      const isStored = folder !== undefined && isLocal(from) && (fresh === undefined || from === to);
      places.set(address, isStored ? [posix.join(folder, from.replaceAll("\\", "/")).replace(/\/$/, "")] : []);
    }
    const folders = places.get(address) ?? [];
    const key = folders.join("\0") || address;
    const found =
      byFolders.get(key) ?? (folders.length > 0 ? await read(checkout, folders, head, source.tool === "tofu") : head);
    if (found !== undefined) byFolders.set(key, found);
    if (typeof found === "string") gaps.set(address, found);
    else if (found) modules.set(address, found);
  }
  return { modules, gaps };
}
