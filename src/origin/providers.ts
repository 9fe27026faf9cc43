import { join } from "node:path";
import type { Base } from "../base/base.ts";
import { cached, once } from "../common/collections.ts";
import { LOCK_FILE, readLockFile } from "../configuration/load/lock-file.ts";
import type { ModuleTree } from "../configuration/load/module-tree.ts";
import { topBlocks, type Source } from "../configuration/load/module.ts";
import { blocksNamed, textIn } from "../hcl/hcl.ts";
import { ORIGIN } from "../messages/origin.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { unknownOrigin, type Evidence } from "./evidence.ts";

/** The arguments of a provider that a resource takes if it has none of its own. */
export const LOCATION = ["region", "project", "zone", "subscription_id"];
/** All that say where its objects are. */
export const ACCOUNT = [...LOCATION, "profile", "assume_role"];

function constraintIn({ root }: ModuleTree, name: string): string | undefined {
  const required = topBlocks(root.module, "terraform").flatMap((block) => blocksNamed(block, "required_providers"));
  const written = required.map(({ attributes }) => attributes.get(name)).findLast(Boolean);
  return textIn(written) ?? JSON.stringify(written?.expression);
}

/** The releases of the providers, on both sides. */
export class ProviderUpgrades {
  readonly #found = new Map<string, Evidence | null>();
  readonly #lockedAtBase = once(() => {
    const folder = join(this.trees.head.repositoryRoot, this.source.directory ?? ".");
    return this.base.isTracked(join(folder, LOCK_FILE)) ? readLockFile(this.base.files, folder) : undefined;
  });

  constructor(
    private readonly source: Source,
    private readonly base: Base,
    private readonly trees: { readonly head: ModuleTree; readonly base: ModuleTree },
  ) {}

  of({ provider = "", type }: ResourceChange): Evidence | undefined {
    const name = provider.includes("/") ? provider.slice(provider.lastIndexOf("/") + 1) : (type.split("_")[0] ?? "");
    return cached(this.#found, `${provider} ${name}`, () => this.#compare(provider, name)) ?? undefined;
  }

  #compare(provider: string, name: string): Evidence | null {
    const [head, base] = [this.source.locked, this.#lockedAtBase()].map(
      (releases) => releases?.get(provider) ?? [...(releases ?? [])].find(([one]) => one.endsWith(`/${name}`))?.[1],
    );
    if (head !== undefined && base !== undefined)
      return head === base
        ? null
        : { kind: "provider-upgrade", summary: ORIGIN.upgraded({ name, from: base, to: head }) };
    if (constraintIn(this.trees.head, name) === constraintIn(this.trees.base, name)) return null;
    return unknownOrigin(ORIGIN.noLockFile({ name }));
  }
}
