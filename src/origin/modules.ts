import type { Base } from "../base/base.ts";
import { cached, once } from "../collections.ts";
import type { Environment } from "../hcl/evaluate/evaluate.ts";
import { memberOf, Unevaluable } from "../hcl/evaluate/live.ts";
import { textIn, type Attribute, type Block } from "../hcl/hcl.ts";
import { Lookup } from "../judge/lookup.ts";
import type { Moves } from "../judge/moves/moves.ts";
import { OldWorld } from "../judge/replay/old-world.ts";
import { say, type Words } from "../judge/words.ts";
import { inModule, instanceKey, keyValue, moduleAddress, moduleCalls, withoutKeys } from "../plan/address.ts";
import { code } from "../prose.ts";
import type { SourceModule } from "../configuration/load/module.ts";
import { foldersOf } from "../configuration/load/paths.ts";
import { compareAttribute } from "./blocks.ts";
import { followFiles } from "./files.ts";
import { both, CONSTANT, settled, type Pair, type Scope, type Side } from "./scope.ts";
import { Terragrunt } from "./terragrunt.ts";
import { joined, loosely, NOTHING, unknown, type Keys, type Trail } from "./trail.ts";
import { RootVariables } from "./variables.ts";

/** A module instance on both sides. Only a `moved` block makes its two addresses differ. */
export type Module = Readonly<Record<Side, string>>;

/** One instance of a resource or of a module call. */
export interface Instance {
  readonly module: Module;
  readonly block: Pair<Block>;
  readonly key: Readonly<Record<Side, string>>;
}

export const alike = (text: string): Module => ({ head: text, base: text });

const MOST_INSTANCES = 50;
const MOST_HOPS = 150;
const CONSTANTS = /^(count|path|terraform|tofu|self)$/;

function versions(what: Words, { head, base }: Pair<string>): Trail {
  const summary: Words =
    head === undefined || base === undefined
      ? say`${what} has another source or version.`
      : say`${what} went from ${(show) => code(show.value(base))} to ${(show) => code(show.value(head))}.`;
  return { "module-upgrade": { summary } };
}

/** Follows locals, variables and module outputs on both sides at once. */
export class Modules {
  readonly #trails = new Map<string, Trail>();
  readonly #upgrades = new Map<string, Trail>();
  readonly #variables: RootVariables;
  readonly #terragrunt: Terragrunt | undefined;
  readonly #worlds: Record<Side, () => OldWorld>;
  #hops = 0;

  constructor(
    private readonly lookup: Lookup,
    private readonly base: Base,
    moves: Moves,
  ) {
    const { plan, source } = lookup;
    this.#terragrunt = source.tool === "terragrunt" ? new Terragrunt(base) : undefined;
    this.#variables = new RootVariables(lookup, base, this.#terragrunt);
    const atBase = (): Lookup =>
      new Lookup({ ...plan, variables: this.#variables.atBase() }, { ...source, modules: base.modules });
    this.#worlds = { head: once(() => new OldWorld(lookup, moves)), base: once(() => new OldWorld(atBase(), moves)) };
  }

  source(module: Module): Pair<SourceModule> {
    return { head: this.lookup.sourceOf(module.head), base: this.base.modules.get(withoutKeys(module.base)) };
  }

  /** Why a module cannot be compared. Undefined if it can. */
  gap(module: Module): Trail | undefined {
    const { head, base } = this.source(module);
    const [own, old] = [withoutKeys(module.head), withoutKeys(module.base)];
    const name = own === "" ? "the root module" : code(own);
    if (!head || this.lookup.source.failures.has(own))
      return unknown(`The source of ${name} could not be read. Run plansift where the plan was made, after \`init\`.`);
    return base ? undefined : unknown(this.base.gaps.get(old) ?? `The base's source of ${name} could not be read.`);
  }

  /** The call that makes a module instance. Undefined for the root. */
  callOf(module: Module): Instance | undefined {
    const [head, base] = [moduleCalls(module.head), moduleCalls(module.base)];
    const last = { head: head.pop(), base: base.pop() };
    if (last.head === undefined) return undefined;
    const parent = { head: moduleAddress(head), base: moduleAddress(base) };
    const block = both((side) => this.source(parent)[side]?.calls.get(last[side]?.name ?? ""));
    return { module: parent, block, key: { head: last.head.key, base: last.base?.key ?? "" } };
  }

  /** Another source or version of the module, or of one around it. */
  upgrade(module: Module): Trail {
    return cached(this.#upgrades, `${module.head} ${module.base}`, () => {
      const call = this.callOf(module);
      const unit = call ? undefined : this.#terragrunt?.upgrade();
      if (call === undefined) return unit ? versions("The unit's module", unit) : NOTHING;
      const pairs = ["version", "source"].map((name) => both((side) => textIn(call.block[side]?.attributes.get(name))));
      const pair = call.block.head && call.block.base && pairs.find(({ head, base }) => head !== base);
      return joined([this.upgrade(call.module), pair ? versions(code(withoutKeys(module.head)), pair) : NOTHING]);
    });
  }

  scope(module: Module, instance?: Instance): Scope {
    const environment = (side: Side): Environment => {
      const [world, block] = [this.#worlds[side](), instance?.block[side]];
      if (instance && !block) throw new Unevaluable();
      world.begin();
      return block ? world.inInstance(module[side], block, instance?.key[side] ?? "") : world.inModule(module[side]);
    };
    const scope: Scope = {
      environment,
      follow: (name, keys) => (name === "each" ? this.#each(instance, keys) : this.#follow(module, name, keys)),
      outside: (expr) => {
        const [[own], [root]] = [module.head, ""].map((one) => foldersOf(this.lookup.sourceOf(one))) as [
          string[],
          string[],
        ];
        return followFiles(
          expr,
          this.base,
          own === undefined ? undefined : { module: own, root: root ?? this.base.folder },
          scope,
        );
      },
    };
    return scope;
  }

  /** An argument of a resource or of a call. */
  argument(instance: Instance, name: string, keys: Keys, what: string): Trail {
    const pair = both((side) => instance.block[side]?.attributes.get(name));
    const scope = this.scope(instance.module, name === "for_each" || name === "count" ? undefined : instance);
    return compareAttribute(pair, keys, scope, what, instance.block.head);
  }

  #each(instance: Instance | undefined, [part, ...keys]: Keys): Trail {
    if (instance === undefined || part === "key") return NOTHING;
    const repeated = instance.block.head?.attributes.get("for_each")?.expression;
    // An element of a set is its own key.
    if (repeated?.kind === "call" && repeated.name === "toset") return NOTHING;
    return this.argument(instance, "for_each", [keyValue(instance.key.head) ?? null, ...keys], "`for_each`");
  }

  #follow(module: Module, root: string, keys: Keys): Trail {
    const [name, ...rest] = keys;
    if (typeof name !== "string" || CONSTANTS.test(root)) return NOTHING;
    const key = JSON.stringify([module.head, module.base, root, keys]);
    const known = this.#trails.get(key);
    if (known) return known;
    if (this.#hops >= MOST_HOPS) return unknown("It reads through too many locals and modules to follow.");
    // A reference to a whole module may lead back here.
    this.#trails.set(key, NOTHING);
    this.#hops++;
    const trail = this.#lead(module, root, name, rest);
    this.#hops--;
    this.#trails.set(key, trail);
    return trail;
  }

  #lead(module: Module, root: string, name: string, keys: Keys): Trail {
    if (root === "module") return this.#call(module, name, keys);
    if (root === "data" || root === "ephemeral")
      return { reads: [{ module: module.head, block: `${root}.${name}.${String(keys[0])}`, keys: keys.slice(1) }] };
    if (root !== "var" && root !== "local") return { reads: [{ module: module.head, block: `${root}.${name}`, keys }] };
    const [scope, source] = [this.scope(module), this.source(module)];
    if (root === "local")
      return compareAttribute(
        both((side) => source[side]?.locals.get(name)),
        keys,
        scope,
        `The local ${code(name)}`,
      );
    const declared = (argument: string): Pair<Attribute> =>
      both((side) => source[side]?.variables.get(name)?.attributes.get(argument));
    const what = `The variable ${code(name)}`;
    const call = this.callOf(module);
    const isGiven = (side: Side): boolean => call?.block[side]?.attributes.has(name) === true;
    const given = call
      ? joined([
          this.argument(call, name, keys, `The input ${code(name)} of ${code(withoutKeys(module.head))}`),
          isGiven("head") || isGiven("base") ? NOTHING : compareAttribute(declared("default"), keys, scope, what),
        ])
      : this.#variables.follow(name, keys);
    const type = loosely(compareAttribute(declared("type"), [], CONSTANT, `The type of the variable ${code(name)}`));
    const trail = joined([isGiven("head") === isGiven("base") ? given : loosely(given), type]);
    return settled(trail, keys, (side) => memberOf(scope.environment(side).resolve("var"), name));
  }

  #call(parent: Module, name: string, keys: Keys): Trail {
    const { attributes } = this.source(parent).head?.calls.get(name) ?? {};
    const isRepeated = attributes?.has("count") === true || attributes?.has("for_each") === true;
    const [key = null, output = null, ...rest] = isRepeated ? keys : ["", ...(keys[0] === null ? keys.slice(1) : keys)];
    const bare = inModule(parent.head, `module.${name}`);
    const all = this.lookup.moduleInstances(parent.head, name).map((instance) => instance.slice(bare.length));
    const own = !isRepeated ? [""] : key === null ? all : [instanceKey(key)];
    if (own.length > MOST_INSTANCES)
      return unknown(`It reads too many instances of ${code(withoutKeys(bare))} to follow.`);
    const trails = own.flatMap((instance) => {
      const module = { head: bare + instance, base: inModule(parent.base, `module.${name}${instance}`) };
      const source = this.source(module);
      const outputs = output === null ? [...(source.head?.outputs.keys() ?? [])] : [String(output)];
      const follow = (one: string): Trail => {
        const pair = both((side) => source[side]?.outputs.get(one)?.attributes.get("value"));
        return compareAttribute(
          pair,
          rest,
          this.scope(module),
          `The output ${code(one)} of ${code(withoutKeys(bare))}`,
        );
      };
      const gap = this.gap(module);
      return [this.upgrade(module), ...(gap ? [gap] : outputs.map(follow))];
    });
    return own.length > 1 || output === null ? loosely(joined(trails)) : joined(trails);
  }
}
