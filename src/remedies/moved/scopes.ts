import { cached, groupBy, once, unique } from "../../common/collections.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { Move } from "../../judge/moves/compare.ts";
import { inModule, joinAddress, splitAddress, withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import type { Relocation } from "./blocks.ts";

/** The address of everything around an instance, outermost first: module calls, their instances and its block. */
function scopesOf(address: string): string[] {
  const segments = splitAddress(address);
  const ends = segments.flatMap(({ name, key }, index) => {
    const bare = joinAddress([...segments.slice(0, index), { name, key: "" }]);
    return index % 2 === 1 ? [bare, bare + key] : [];
  });
  return unique(ends);
}

/** The modules and resource blocks of a plan, and those that move as a whole. */
export class Scopes {
  readonly #wholes = new Map<string, boolean>();

  constructor(
    private readonly lookup: Lookup,
    private readonly byOrigin: ReadonlyMap<ResourceChange, Move>,
    private readonly byTarget: ReadonlyMap<ResourceChange, Move>,
  ) {}

  readonly #members = once(() => {
    const current = this.lookup.plan.resources.filter(({ managed, deposed }) => managed && deposed === undefined);
    const rows = current.flatMap((one) => scopesOf(one.address).map((scope) => ({ scope, one })));
    return groupBy(rows, ({ scope }) => scope);
  });

  within(scope: string): ResourceChange[] {
    return (this.#members().get(scope) ?? []).map(({ one }) => one);
  }

  readonly #byBlock = once(() => {
    const bare = [...this.#members().keys()].filter((scope) => !scope.endsWith("]"));
    return groupBy(bare, withoutKeys);
  });

  /** A resource block or module call, in each instance of the modules around it. */
  copiesOf(scope: string): readonly string[] {
    return this.#byBlock().get(withoutKeys(scope)) ?? [scope];
  }

  /** The move of the outermost module or block that takes this one along, as it does those that nothing pairs. */
  widest({ from, to }: Move): Relocation {
    const targets = new Map(scopesOf(to.address).map((scope) => [to.address.slice(scope.length), scope]));
    for (const scope of scopesOf(from.address)) {
      const target = targets.get(from.address.slice(scope.length));
      if (scope === from.address || target === undefined) continue;
      const step = { from: scope, to: target };
      if (cached(this.#wholes, `${scope} ${target}`, () => this.#movesWhole(step, from))) return step;
    }
    return { from: from.address, to: to.address };
  }

  #movesWhole(step: Relocation, sample: ResourceChange): boolean {
    const agrees = (move: Move | undefined): boolean =>
      move === undefined ||
      (move.from.address.startsWith(step.from) &&
        move.to.address === step.to + move.from.address.slice(step.from.length));
    const rows = (scope: string): { one: ResourceChange }[] => this.#members().get(scope) ?? [];
    return (
      this.#isGone(step.from, sample) &&
      rows(step.from).every(({ one }) => one.action === "delete" && agrees(this.byOrigin.get(one))) &&
      rows(step.to).every(({ one }) => one.action === "create" && agrees(this.byTarget.get(one)))
    );
  }

  /** Terraform refuses to move what the configuration still declares. */
  #isGone(scope: string, sample: ResourceChange): boolean {
    const { lookup } = this;
    const { module, resource } = lookup.parse(sample.address);
    if (scope === inModule(module, resource)) return /no_(resource_config|move_target)$/.test(sample.reason ?? "");
    if (scope === module && scope.endsWith("]") && sample.reason === "delete_because_no_module") return true;
    return lookup.plan.configuration !== undefined && lookup.moduleConfig(scope) === undefined;
  }
}
