import { relative, sep } from "node:path";
import { cached, once } from "../common/collections.ts";
import { bodyOf, memberOfBody } from "../hcl/expressions/body.ts";
import { applyConstraint } from "../hcl/expressions/constraint.ts";
import { evaluate } from "../hcl/expressions/evaluate.ts";
import { blocksNamed, type Attribute, type Block, type Expr } from "../hcl/hcl.ts";
import { withNames, type Namespace, type Scope } from "../hcl/scope.ts";
import { Invalid, NULL, object, opaque, string, traced } from "../hcl/values/value.ts";
import type { Gap, HclValue, Unknown } from "../hcl/values/value.ts";
import { inModule, moduleAddress, moduleCalls, parseAddress, withoutKeys } from "../plan/address.ts";
import { fileAccess } from "./file-access.ts";
import { collectionOf, instancesOf, namesOfInstance, repetitionOf, type Instances } from "./instances.ts";
import type { LoadedModule, ModuleTree } from "./load/module-tree.ts";
import type { SourceModule } from "./load/module.ts";
import { Places } from "./places.ts";
import { readFrom } from "./reads.ts";
import { refusesNull, resolveDefault, resolveLocal, resolveOutput, resolveVariable } from "./resolve.ts";
import type { Resolved } from "./resolve.ts";

/** All that a configuration's values depend on, besides its source. */
export interface World {
  readonly workspace: HclValue;
  /** What is assigned to a root variable. Undefined leaves it its default. */
  variable(name: string): HclValue | undefined;
  /** One instance of a resource or a data source. */
  resource(address: string, evaluation: Evaluation): HclValue;
  /** The keys of a block's instances, for when its `count` or `for_each` cannot be evaluated. */
  keys?(address: string): readonly string[] | undefined;
}

const SINGLE: Instances = { kind: "instances", values: new Map([["", NULL]]), from: undefined };

/** An object such as `local`, which Terraform does not allow to be used whole. */
function prefix(member: Namespace["member"]): Namespace {
  return { kind: "namespace", member, whole: () => opaque({ cause: "syntax" }) };
}

/**
 * The values of one configuration in one world. Each is worked out once, when it is first asked for. What cannot be
 * worked out is an unknown value, so nothing here throws for an error of the source.
 */
export class Evaluation {
  readonly #places = new Places();
  readonly #modules = new Map<string, LoadedModule | null>();
  readonly #scopes = new Map<string, Scope>();
  readonly #instances = new Map<string, Instances | Unknown>();
  readonly #objects = new Map<string, HclValue | Namespace>();
  readonly #files;

  constructor(
    readonly tree: ModuleTree,
    private readonly world: World,
  ) {
    this.#files = fileAccess(tree, tree.root.folder ?? tree.repositoryRoot);
  }

  /** The module at an address, or undefined if nothing calls it. */
  loaded(module: string): LoadedModule | undefined {
    if (module === "") return this.tree.root;
    const load = (address: string): LoadedModule | null => {
      const calls = moduleCalls(address);
      const [name, parent] = [calls.pop()?.name ?? "", this.loaded(moduleAddress(calls))];
      const isAbsent = parent?.failures.length === 0 && parent.module?.calls.has(name) === false;
      if (parent === undefined || isAbsent) return null;
      const source = this.argument(address, "source");
      return this.tree.call(parent, name, source.kind === "string" ? source.value : undefined);
    };
    return cached(this.#modules, withoutKeys(module), load) ?? undefined;
  }

  sourceOf(module: string): SourceModule | undefined {
    return this.loaded(module)?.module;
  }

  /** The block of a resource, a data source or a module call. */
  block(address: string): Block | undefined {
    const { module, resource } = parseAddress(address);
    const source = this.sourceOf(module);
    const isCall = resource.startsWith("module.");
    return isCall ? source?.calls.get(resource.slice("module.".length)) : source?.resources.get(resource);
  }

  /** The instances of a block. Its address has the keys of its modules only. */
  instances(address: string): Instances | Unknown {
    return cached(this.#instances, address, () => {
      const block = this.block(address);
      const repetition = block && repetitionOf(block);
      if (block === undefined) return this.#missing(address);
      if (repetition === undefined) return SINGLE;
      const holder = repetition === "enabled" ? blocksNamed(block, "lifecycle")[0] : block;
      const scope = this.#scope(parseAddress(address).module);
      const value = this.#places.value(`${address} ${repetition}`, () =>
        memberOfBody(holder ?? block, repetition, scope),
      );
      try {
        return instancesOf(repetition, value);
      } catch (error) {
        if (error instanceof Invalid) return opaque({ cause: "error" });
        throw error;
      }
    });
  }

  /** One argument of an instance, or its nested blocks of one name. It is null if the source does not set it. */
  argument(address: string, name: string): HclValue {
    return this.#inBlock(address, `.${name}`, (block, scope) => memberOfBody(block, name, scope));
  }

  /** All that the source sets for an instance. */
  body(address: string): HclValue {
    return this.#inBlock(address, "", bodyOf);
  }

  /** An argument of a `provider` block, by its `name` or `name.alias`. */
  providerArgument(module: string, provider: string, name: string): HclValue {
    const block = this.sourceOf(module)?.providers.get(provider);
    return this.#places.value(`${module} provider.${provider}.${name}`, () => {
      const value = block ? memberOfBody(block, name, this.#scope(module)) : NULL;
      const span = block && (block.attributes.get(name) ?? blocksNamed(block, name)[0]);
      return span ? readFrom(value, { kind: "place", title: { name, within: "provider" }, span }) : value;
    });
  }

  output(module: string, name: string): HclValue {
    const id = `${module} output.${name}`;
    return this.#places.value(id, () => this.#valueOf(resolveOutput(this, module, name), module));
  }

  /** Any expression of a module. `id` names it. */
  expression(module: string, id: string, expr: Expr): HclValue {
    return this.#places.value(`${module} ${id}`, () => evaluate(expr, this.#scope(module)));
  }

  /** The default of a root variable, if it has one. */
  defaultOf(name: string): HclValue | undefined {
    const [id, resolved] = [`default of var.${name}`, resolveDefault(this, "", name)];
    return resolved.kind === "gap" ? undefined : this.#places.value(id, () => this.#valueOf(resolved, ""));
  }

  /** A value as the type of a root variable makes it. */
  asVariable(name: string, id: string, value: HclValue): HclValue {
    return this.#places.value(`${id} as var.${name}`, () => this.#converted("", name, value));
  }

  #missing(address: string): Unknown {
    const { module } = parseAddress(address);
    return opaque(this.#gapOf(module));
  }

  #gapOf(module: string): Gap {
    return this.loaded(module)?.failures.length === 0 ? { cause: "error" } : { cause: "module", name: module };
  }

  #inBlock(address: string, id: string, work: (block: Block, scope: Scope) => HclValue): HclValue {
    return this.#places.value(`${address} ${id}`, () => {
      const block = this.block(address);
      return block ? work(block, this.#scopeOfInstance(address)) : this.#missing(address);
    });
  }

  #scopeOfInstance(address: string): Scope {
    const { module, resource, key } = parseAddress(address);
    if (key === "") return this.#scope(module);
    return withNames(this.#scope(module), namesOfInstance(this.instances(inModule(module, resource)), key));
  }

  #scope(module: string): Scope {
    return cached(this.#scopes, module, () => {
      const names = new Map<string, HclValue | Namespace>();
      const resolve = (name: string): HclValue | Namespace => cached(names, name, () => this.#resolve(module, name));
      return { resolve, spend: this.#places.spend, files: this.#files };
    });
  }

  #resolve(module: string, root: string): HclValue | Namespace {
    const named = (work: (name: string) => HclValue): Namespace =>
      prefix((name) => {
        const id = `${module} ${root}.${name}`;
        return this.#places.value(id, () => work(name));
      });
    const blocks = (start: string): Namespace => prefix((name) => this.#object(inModule(module, `${start}.${name}`)));
    switch (root) {
      case "var":
        return named((name) => this.#variable(module, name));
      case "local":
        return named((name) => this.#valueOf(resolveLocal(this, module, name), module));
      case "path":
        return named((name) => this.path(module, name));
      case "terraform":
      case "tofu":
        return named((name) => (/^(workspace|env)$/.test(name) ? this.world.workspace : opaque({ cause: "syntax" })));
      case "data":
        return prefix((type) => blocks(`data.${type}`));
      case "ephemeral":
        return prefix((type) => prefix((name) => opaque({ cause: "resource", name: `${root}.${type}.${name}` })));
      default:
        return blocks(root);
    }
  }

  /** `path.module`, `path.root` or `path.cwd`. */
  path(module: string, name: string): HclValue {
    const [root, own] = [this.tree.root.folder, this.loaded(name === "module" ? module : "")?.folder];
    if (root === undefined || own === undefined) return opaque(this.#gapOf(module));
    return string((name === "cwd" ? root : relative(root, own) || ".").split(sep).join("/"));
  }

  #valueOf(resolved: Resolved, module: string): HclValue {
    if (!("written" in resolved) || resolved.written === undefined) return opaque(this.#gapOf(module));
    const { written, call, title, kind } = resolved;
    const scope = call ? this.#scopeOfInstance(module) : this.#scope(resolved.module);
    const place = (span: Attribute): HclValue =>
      readFrom(evaluate(span.expression, scope), { kind: "place", title, span });
    return kind === "output" && module !== ""
      ? readFrom(place(written), { kind: "module", address: withoutKeys(module) })
      : place(written);
  }

  #variable(module: string, name: string): HclValue {
    if (this.sourceOf(module)?.variables.has(name) !== true) return opaque(this.#gapOf(module));
    const resolved = resolveVariable(this, module, name);
    const given = resolved.kind === "root-variable" ? this.world.variable(name) : this.#valueOf(resolved, module);
    const takesDefault = given === undefined || (given.kind === "null" && refusesNull(this, module, name));
    const fallback = (): HclValue => traced(this.#valueOf(resolveDefault(this, module, name), module), given?.from);
    return this.#converted(module, name, takesDefault ? fallback() : given);
  }

  #converted(module: string, name: string, value: HclValue): HclValue {
    const type = this.sourceOf(module)?.variables.get(name)?.attributes.get("type");
    const converted = applyConstraint(value, type?.expression, this.#scope(module));
    // The defaults of `optional()` are written in the type.
    if (type === undefined || type.expression.kind !== "call") return converted;
    const title = { name: "type", within: `var.${name}` };
    const own = readFrom(converted, { kind: "conversion", name: title.within, given: value, converted });
    return readFrom(own, { kind: "place", title, span: type });
  }

  /** A resource, a data source or a module call, as an expression sees it. */
  #object(address: string): HclValue | Namespace {
    return cached(this.#objects, address, () => {
      const block = this.block(address);
      if (block === undefined) return this.#missing(address);
      const members = new Map<string, HclValue | Namespace>();
      const instance = (key: string): HclValue | Namespace =>
        cached(members, key, () =>
          block.type === "module" ? this.#outputs(address + key) : this.world.resource(address + key, this),
        );
      const repetition = repetitionOf(block);
      if (repetition === undefined) return instance("");
      const instances = this.#instancesOrPlanned(address);
      if (instances.kind === "unknown") return opaque(instances.gap);
      if (repetition !== "enabled") return collectionOf(repetition, instances, instance);
      return instances.values.size > 0 ? instance("") : traced(NULL, instances.from);
    });
  }

  #instancesOrPlanned(address: string): Instances | Unknown {
    const own = this.instances(address);
    const keys = own.kind === "unknown" ? this.world.keys?.(address) : undefined;
    return keys ? { ...SINGLE, values: new Map(keys.map((key) => [key, NULL])) } : own;
  }

  #outputs(module: string): HclValue | Namespace {
    const source = this.sourceOf(module);
    if (source === undefined) return opaque(this.#gapOf(module));
    const member = (name: string): HclValue => this.output(module, name);
    return {
      kind: "namespace",
      member,
      whole: once(() => object([...source.outputs.keys()].map((name) => [name, member(name)]))),
    };
  }
}
