import { posix, resolve } from "node:path";
import { cached } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import type { LoadedModule, ModuleTree } from "../configuration/load/module-tree.ts";
import { unlessRefused } from "../configuration/load/text.ts";
import { isRootFile } from "../configuration/load/var-files.ts";
import { identityOf, NULL, type HclValue } from "../hcl/values/value.ts";
import { ORIGIN } from "../messages/origin.ts";
import { inModule, parseAddress, withoutKeys } from "../plan/address.ts";
import type { Evidence } from "./evidence.ts";

const textOf = (value: HclValue): string | undefined => (value.kind === "string" ? value.value : undefined);

/** A source, without the ways in which one path can be written. */
const normalized = (source: string): string =>
  /^\.\.?([\\/]|$)/.test(source) ? posix.join(source.replaceAll("\\", "/"), ".") : source;

function unitSource({ unit }: ModuleTree, folder: string): string {
  const source = unit && textOf(unit.source);
  if (source === undefined) return identityOf(unit?.source ?? NULL);
  return /^[./]/.test(source) ? resolve(folder, source) : source;
}

/** A source may hold a token, so only the release that it names is printed. */
const releaseIn = (source: string | undefined): string | undefined =>
  /[?&](?:ref|version)=([\w./+-]+)/.exec(source ?? "")?.[1];

/** Without an address, it is the module of a Terragrunt unit. */
function upgrade(from: string | undefined, to: string | undefined, name?: string): Evidence {
  const kind = "module-upgrade";
  if (from === undefined || to === undefined || from === to)
    return { kind, summary: name ? ORIGIN.otherSource({ name }) : ORIGIN.unitOtherSource };
  return { kind, summary: name ? ORIGIN.upgraded({ name, from, to }) : ORIGIN.unitUpgraded({ from, to }) };
}

/** Whether two sources lead to one local module, whose folder may have been renamed. Its edits are then the pull request's. */
function isSameModule(base: ModuleTree, head: ModuleTree, old?: LoadedModule, fresh?: LoadedModule): boolean {
  if (!old?.module || !fresh?.module || old === fresh || old.isDownloaded || fresh.isDownloaded) return false;
  const lacks = ({ files }: ModuleTree, { folder = "" }: LoadedModule): boolean =>
    unlessRefused(() => files.list(folder).some(({ name }) => isRootFile(name))) === false;
  return old.folder === fresh.folder || (lacks(head, old) && lacks(base, fresh));
}

/**
 * The base, in which each module that the pull request gives another source has the head's body. What such a module
 * then gives shows what its edited inputs do alone.
 */
export function withHeadReleases(base: ModuleTree, head: Evaluation, folder: string): ModuleTree {
  const borrowed = new Set<LoadedModule>();
  const borrow = (module: LoadedModule): LoadedModule => (borrowed.add(module), module);
  const isUnitUpgraded = base.unit !== undefined && unitSource(base, folder) !== unitSource(head.tree, folder);
  return {
    ...base,
    root: isUnitUpgraded ? borrow(head.tree.root) : base.root,
    call(parent, name, source) {
      const address = inModule(parent.address, `module.${name}`);
      const [own, fresh] = [head.loaded(address), textOf(head.argument(address, "source"))];
      const isOther = source !== undefined && fresh !== undefined && normalized(source) !== normalized(fresh);
      if (own && borrowed.has(parent)) return borrow(own);
      const old = base.call(parent, name, source);
      return own && isOther && !isSameModule(base, head.tree, old, own) ? borrow(own) : old;
    },
  };
}

/** The modules whose `source` or `version` the pull request changes. */
export class ModuleUpgrades {
  readonly #found = new Map<string, Evidence | null>();

  constructor(
    private readonly head: Evaluation,
    private readonly base: Evaluation,
    /** Where the root's commands are run. */
    private readonly folder: string,
  ) {}

  /** The upgrade of a module or of one around it, the outermost first. */
  around(module: string): Evidence | undefined {
    const find = (address: string): Evidence | null =>
      address === "" ? this.#ofUnit() : (this.around(parseAddress(address).module) ?? this.#ofCall(address));
    return cached(this.#found, withoutKeys(module), find) ?? undefined;
  }

  #ofUnit(): Evidence | null {
    const [old, fresh] = [this.base.tree, this.head.tree];
    if (!old.unit || !fresh.unit || unitSource(old, this.folder) === unitSource(fresh, this.folder)) return null;
    return upgrade(releaseIn(textOf(old.unit.source)), releaseIn(textOf(fresh.unit.source)));
  }

  #ofCall(address: string): Evidence | null {
    const [old, fresh] = [this.base, this.head].map((side) => {
      const [source, version] = [side.argument(address, "source"), side.argument(address, "version")];
      const identity = `${normalized(textOf(source) ?? identityOf(source))} ${identityOf(version)}`;
      return side.block(address) && { identity, release: textOf(version) ?? releaseIn(textOf(source)) };
    });
    if (!old || !fresh || old.identity === fresh.identity) return null;
    if (isSameModule(this.base.tree, this.head.tree, this.base.loaded(address), this.head.loaded(address))) return null;
    return { ...upgrade(old.release, fresh.release, address), span: this.head.block(address) };
  }
}
