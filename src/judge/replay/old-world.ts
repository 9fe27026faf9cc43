import { cached, once, unique } from "../../collections.ts";
import { convert } from "../../hcl/evaluate/convert.ts";
import { evaluate, withNames, type Environment } from "../../hcl/evaluate/evaluate.ts";
import { lazyObject, memberOf, Table, tableOf, Unevaluable, type Live } from "../../hcl/evaluate/live.ts";
import type { Block } from "../../hcl/hcl.ts";
import { inModule, instanceKey, keyValue, moduleAddress, moduleCalls } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, entries, hasUnknown, isList, isObject, UNKNOWN } from "../../plan/value.ts";
import type { Maybe, Step, Value } from "../../plan/value.ts";
import type { SourceModule } from "../../configuration/load/module.ts";
import type { Group, Supplier } from "../cascade/references.ts";
import type { Lookup } from "../lookup.ts";
import type { Moves } from "../moves/moves.ts";

/** Steps of evaluation for one value. Locals that repeat each other could otherwise take exponential time. */
const MOST_WORK = 200_000;

const MOST_APART = 16;

/** Many reads become one group, or each of the N users of a list of N values would be handed all of them. */
function shared(reads: readonly Group[]): Group[] {
  const all = unique(reads);
  const single = all.filter((group) => group.length === 1);
  return single.length > MOST_APART ? [single.flat(), ...all.filter((group) => group.length > 1)] : all;
}

function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Unevaluable();
  return value;
}

/** An object whose members can be asked for by name, but not listed. */
const namespace = (get: (name: string) => Live): Table =>
  new Table(
    "object",
    () => required<Step[]>(undefined),
    (name) => get(String(name)),
  );

/** The new configuration, in which each value that the plan leaves unknown has the one that it had before. */
export class OldWorld {
  /** The unknown values that were read since `begin`. A group of several was read for a value of which a part is used. */
  reads: Group[] = [];
  #work = 0;
  readonly #environments = new Map<string, Environment>();
  readonly #remembered = new Map<string, { value: Live; reads: readonly Group[] }>();

  constructor(
    private readonly lookup: Lookup,
    private readonly moves: Moves,
  ) {}

  begin(): void {
    this.reads = [];
    this.#work = 0;
  }

  /** The names that an expression of a module instance sees. */
  inModule(module: string): Environment {
    return cached(this.#environments, module, () => ({
      resolve: (name) => this.#resolve(module, name),
      spend: (work) => {
        if ((this.#work += work) > MOST_WORK) throw new Unevaluable();
      },
    }));
  }

  /** The same, with `count` and `each` for one instance of a resource or a module call. */
  inInstance(module: string, block: Block, key: string): Environment {
    const outer = this.inModule(module);
    const own = (): Step => required(keyValue(key));
    const element = (): Live => {
      const all = this.#remember(`${module} for_each ${block.type} ${block.labels.join(".")}`, () =>
        evaluate(required(block.attributes.get("for_each")).expression, outer),
      );
      return tableOf(all).kind === "object" ? memberOf(all, own()) : own();
    };
    const each = lazyObject(
      new Map([
        ["key", own],
        ["value", element],
      ]),
    );
    return withNames(
      outer,
      new Map([
        ["each", () => each],
        ["count", () => lazyObject(new Map([["index", own]]))],
      ]),
    );
  }

  #source(module: string): SourceModule {
    return required(this.lookup.sourceOf(module));
  }

  /** Works a value out once. Whoever uses it again has read what it read. */
  #remember(key: string, work: () => Live): Live {
    const known = this.#remembered.get(key);
    if (known) {
      this.reads.push(...known.reads);
      return known.value;
    }
    const start = this.reads.length;
    const value = work();
    const reads = shared(this.reads.splice(start));
    this.reads.push(...reads);
    this.#remembered.set(key, { value, reads });
    return value;
  }

  #resolve(module: string, root: string): Live {
    const remembered = (work: (name: string) => Live): Table =>
      namespace((name) => this.#remember(`${module} ${root}.${name}`, () => work(name)));
    if (root === "var") return remembered((name) => this.#variable(module, name));
    if (root === "local")
      return remembered((name) =>
        evaluate(required(this.#source(module).locals.get(name)).expression, this.inModule(module)),
      );
    if (root === "module") return remembered((name) => this.#call(module, name));
    if (root === "data")
      return remembered((type) =>
        namespace((name) =>
          this.#remember(`${module} data.${type}.${name}`, () => this.#resources(module, `data.${type}.${name}`)),
        ),
      );
    return remembered((name) => this.#resources(module, `${root}.${name}`));
  }

  #variable(module: string, name: string): Live {
    const { attributes } = required(this.#source(module).variables.get(name));
    const own = this.inModule(module);
    const fallback = (): Live => evaluate(required(attributes.get("default")).expression, own);
    const calls = moduleCalls(module);
    const call = calls.pop();
    let given: Live | undefined;
    if (call === undefined) {
      // A root variable that the plan does not list may have been set to anything.
      given = required(this.lookup.plan.variables.get(name));
    } else {
      const parent = moduleAddress(calls);
      const block = required(this.#source(parent).calls.get(call.name));
      const input = block.attributes.get(name);
      given = input && evaluate(input.expression, this.inInstance(parent, block, call.key));
    }
    const nullable = attributes.get("nullable")?.expression;
    const takesDefault =
      given === undefined || (given === null && nullable !== undefined && evaluate(nullable, own) === false);
    return convert(takesDefault ? fallback() : (given ?? null), attributes.get("type")?.expression, own);
  }

  /** A block as expressions see it: one object, a list of them for `count`, or a map for `for_each`. */
  #repeated(block: Block, keys: () => readonly string[], instance: (key: string) => Live | undefined): Live {
    const [isCounted, isKeyed] = [block.attributes.has("count"), block.attributes.has("for_each")];
    if (!isCounted && !isKeyed) return required(instance(""));
    const steps = once(() =>
      keys()
        .flatMap((key) => keyValue(key) ?? [])
        .sort((a, b) => (a < b ? -1 : 1)),
    );
    return new Table(isCounted ? "list" : "object", steps, (key) => instance(instanceKey(key)));
  }

  #call(parent: string, name: string): Live {
    const { lookup } = this;
    const block = required(this.#source(parent).calls.get(name));
    const bare = inModule(parent, `module.${name}`);
    // An instance that holds no resource is not in the plan, so its absence proves nothing.
    const keys = (): string[] =>
      lookup.moduleInstances(parent, name).map((instance) => required(instance.slice(bare.length) || undefined));
    return this.#repeated(block, keys, (key) => {
      if (key !== "" && !lookup.hasModule(bare + key)) throw new Unevaluable();
      const outputs = [...this.#source(bare + key).outputs].map(([output, { attributes }]) => {
        const work = (): Live => evaluate(required(attributes.get("value")).expression, this.inModule(bare + key));
        return [output, () => this.#remember(`${bare + key} output.${output}`, work)] as const;
      });
      return lazyObject(new Map(outputs));
    });
  }

  #resources(module: string, address: string): Live {
    const { lookup } = this;
    const block = required(this.#source(module).resources.get(address));
    // A plan that was targeted, or failed, lacks instances that exist.
    const whole = <T>(value: T): T => (lookup.plan.complete ? value : required<T>(undefined));
    return this.#repeated(
      block,
      () => whole(lookup.instanceKeys(inModule(module, address))),
      (key) => {
        const full = inModule(module, address) + key;
        const resource = lookup.resource(full);
        if (resource) return resource.after === null ? undefined : this.#instance(resource);
        return address.startsWith("data.")
          ? (lookup.state(full)?.values ?? whole<Live | undefined>(undefined))
          : whole<Live | undefined>(undefined);
      },
    );
  }

  #instance(resource: ResourceChange): Live {
    if (!hasUnknown(resource.after)) return resource.after;
    const before = resource.action === "create" ? this.moves.byTarget.get(resource)?.from.before : resource.before;
    const view = (after: Value, old: Maybe, source: Supplier): Live => {
      if (after === UNKNOWN) {
        this.reads.push([source]);
        return required(old);
      }
      if (!hasUnknown(after) || !(isList(after) || isObject(after))) return after;
      const get = (key: Step): Live | undefined => {
        const inner = child(after, key);
        return inner === undefined
          ? undefined
          : view(
              inner,
              child(old, key),
              source.attribute === undefined ? { resource, attribute: String(key) } : source,
            );
      };
      return new Table(isList(after) ? "list" : "object", () => entries(after).map(([key]) => key), get);
    };
    return view(resource.after, before, { resource });
  }
}
