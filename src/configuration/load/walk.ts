import { join, resolve } from "node:path";
import { cached, once } from "../../common/collections.ts";
import { inModule } from "../../plan/address.ts";
import { isConfigFile } from "../../terraform-cli/folders.ts";
import { Refused } from "./failure.ts";
import { isLocalSource, type Layout } from "./layout.ts";
import type { LoadedModule, ModuleTree } from "./module-tree.ts";
import { readSourceModule, type ModuleFile, type Reading } from "./module.ts";
import { stepsWithin } from "../../common/paths.ts";
import { liesIn } from "./naming.ts";
import { readText, unlessRefused } from "./text.ts";

/** A tree, with what another tree of the same root takes from it. */
export interface OpenTree extends ModuleTree {
  readonly layout: Layout;
  readonly isTofu: boolean;
  /** What has been read so far, by folder. */
  readonly readings: ReadonlyMap<string, Reading>;
}

export const MISSING: Reading = { failures: [{ cause: "missing" }] };

const keyOf = (address: string): string =>
  address
    .split(".")
    .filter((_, index) => index % 2 === 1)
    .join(".");

function readFolder(layout: Layout, folder: string, isTofu: boolean, known: Reading | undefined): Reading {
  const entries = unlessRefused(() => layout.files.list(folder));
  if (entries instanceof Refused) return { failures: [{ cause: entries.why }] };
  const fileOf = (name: string): ModuleFile => ({
    name,
    ...layout.fileAt(join(folder, name)),
    parsed: known?.module?.files.get(name),
    read() {
      const text = readText(layout.files, join(folder, name));
      // It is listed, so it is a link that leads nowhere.
      if (text === undefined) throw new Refused("unreadable");
      return text;
    },
  });
  const names = entries.flatMap(({ name, isFolder }) => (!isFolder && isConfigFile(name) ? name : []));
  return readSourceModule(names.map(fileOf), isTofu, known?.module);
}

/** Terraform follows the links in a local module's path, so `..` in its own calls starts from where they lead. */
function localFolder({ files, repositoryRoot }: Layout, parent: string, source: string): string {
  const path = resolve(parent, source.replaceAll("\\", "/"));
  const steps = stepsWithin(files.realPath(repositoryRoot), files.realPath(path));
  return steps ? join(repositoryRoot, ...steps) : path;
}

/**
 * Reads each module of a root when it is first asked for. `head` is the same root as it was planned: what `init`
 * downloaded is taken from there, and so are the blocks of each file that has the same text.
 */
export function openTree(layout: Layout, isTofu: boolean, head?: OpenTree): OpenTree {
  const { files, repositoryRoot, unit } = layout;
  const readings = new Map<string, Reading>();
  const calls = new Map<string, LoadedModule>();
  const fromInit = new Set<LoadedModule>();

  const load = (address: string, folder: string | undefined, isDownloaded: boolean): LoadedModule => {
    if (folder === undefined) return { ...MISSING, address, folder, isDownloaded };
    const reading = cached(readings, folder, () => readFolder(layout, folder, isTofu, head?.readings.get(folder)));
    return { ...reading, address, folder, isDownloaded: isDownloaded || layout.isDownloaded(folder) };
  };

  const find = (parent: LoadedModule, name: string, address: string, source: string | undefined): LoadedModule => {
    const installed = once(() => (head?.layout ?? layout).installed().get(keyOf(address)));
    const isLocal = source === undefined ? (installed()?.isLocal ?? false) : isLocalSource(source);
    const isDownloaded = !isLocal || fromInit.has(parent);
    const folder =
      isLocal && source !== undefined && !layout.isSnapshot
        ? parent.folder && localFolder(layout, parent.folder, source)
        : installed()?.folder;
    if (!isDownloaded) return load(address, folder, false);
    const found = head ? head.call(parent, name, source) : load(address, folder, true);
    // Where the head calls a local module, nothing was downloaded.
    const module = found.isDownloaded ? found : load(address, undefined, true);
    fromInit.add(module);
    return module;
  };

  function* readable(): Generator<string> {
    yield* [repositoryRoot, join(layout.dataFolder, "modules")];
    for (const [folder, { module }] of head?.readings ?? readings) if (module) yield folder;
  }

  const root = once(() => load("", layout.folder, false));
  return {
    layout,
    isTofu,
    readings,
    files,
    repositoryRoot,
    unit,
    get root() {
      return root();
    },
    call(parent, name, source) {
      const address = inModule(parent.address, `module.${name}`);
      return cached(calls, JSON.stringify([address, parent.folder, source]), () => find(parent, name, address, source));
    },
    mayRead: (path) => liesIn(files, readable(), path),
    fileAt: (path) => layout.fileAt(path),
  };
}
