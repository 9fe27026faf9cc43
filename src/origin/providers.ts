import { posix } from "node:path";
import type { Base } from "../base/base.ts";
import { cached } from "../collections.ts";
import { textIn, type Block } from "../hcl/hcl.ts";
import type { Lookup } from "../judge/lookup.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Path } from "../plan/value.ts";
import { code } from "../prose.ts";
import { LOCK_FILE, releasesIn } from "../configuration/load/lock-file.ts";
import { topBlocks } from "../configuration/load/module.ts";
import { compareBody } from "./blocks.ts";
import { alike, type Instance, type Modules } from "./modules.ts";
import { both, CONSTANT, type Pair } from "./scope.ts";
import { joined, loosely, NOTHING, unknown, type Trail } from "./trail.ts";

/** The arguments of a provider that say where its objects are. */
export const HOME = ["region", "project", "zone", "subscription_id"];

/** What a resource takes from its provider: settings, and a release. */
export class Providers {
  readonly #trails = new Map<string, Trail>();
  readonly #releases: Pair<ReadonlyMap<string, string>>;

  constructor(
    private readonly lookup: Lookup,
    private readonly modules: Modules,
    base: Base,
  ) {
    const lock = base.settings.get(posix.join(base.folder, LOCK_FILE));
    this.#releases = both((side) => lock?.[side] && releasesIn(lock[side]));
  }

  /** A setting of the resource's provider. */
  setting({ address, type }: ResourceChange, path: Path): Trail {
    const key = this.lookup.plannedConfig(address)?.provider ?? type.split("_")[0] ?? "";
    return cached(this.#trails, JSON.stringify([key, path]), () => {
      const [name, alias] = key.slice(key.lastIndexOf(":") + 1).split(".");
      const isIt = ({ labels, attributes }: Block): boolean =>
        labels[0] === name && textIn(attributes.get("alias")) === alias;
      const owner = key.slice(0, Math.max(key.lastIndexOf(":"), 0));
      const own = topBlocks(this.lookup.sourceOf(owner), "provider").some(isIt);
      const module = alike(own ? owner : "");
      const blocks = both((side) => topBlocks(this.modules.source(module)[side], "provider").find(isIt));
      return compareBody(blocks, path, undefined, this.modules.scope(module));
    });
  }

  /** Whether the resource, or a call around it, is given another provider. */
  choice(instance: Instance): Trail {
    const call = this.modules.callOf(instance.module);
    const own = ["provider", "providers"].map((name) => compareBody(instance.block, [name], undefined, CONSTANT));
    return loosely(joined([...own, call ? this.choice(call) : NOTHING]));
  }

  upgrade({ provider = "", type }: ResourceChange): Trail {
    const name = provider.includes("/") ? provider.slice(provider.lastIndexOf("/") + 1) : (type.split("_")[0] ?? "");
    return cached(this.#trails, `${provider} ${name}`, () => {
      const { head, base } = both((side) => {
        const releases = this.#releases[side];
        return releases?.get(provider) ?? [...(releases ?? [])].find(([address]) => address.endsWith(`/${name}`))?.[1];
      });
      if (head !== undefined && base !== undefined)
        return head === base
          ? NOTHING
          : { "provider-upgrade": { summary: `${code(name)} went from ${code(base)} to ${code(head)}.` } };
      const required = both((side) =>
        topBlocks(this.modules.source(alike(""))[side], "terraform")
          .flatMap(({ blocks }) => blocks)
          .find((block) => block.type === "required_providers"),
      );
      const isEdited = compareBody(required, [name], undefined, CONSTANT).edit !== undefined;
      const why = `The constraint on ${code(name)} is edited, and no lock file says which release the base has. Commit ${code(LOCK_FILE)}.`;
      return isEdited ? unknown(why) : NOTHING;
    });
  }
}
