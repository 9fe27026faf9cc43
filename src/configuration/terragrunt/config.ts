import { dirname, join, resolve } from "node:path";
import { cached, once } from "../../common/collections.ts";
import { evaluate } from "../../hcl/expressions/evaluate.ts";
import { blocksNamed, type Attribute, type Block } from "../../hcl/hcl.ts";
import type { Namespace, Scope } from "../../hcl/scope.ts";
import { gapIn, Invalid, object, type HclValue } from "../../hcl/values/value.ts";
import { readFrom, type Title } from "../reads.ts";
import { dependenciesOf, exposed, featuresOf } from "./exposed.ts";
import { callTerragrunt } from "./functions.ts";
import { UNIT_FILE, type Reader } from "./reader.ts";
import { knownText, namespaceOf, unresolved } from "./values.ts";

/** What holds for a unit and for every file that it reads. */
export interface Run {
  readonly reader: Reader;
  readonly unit: string;
  /** What a stack gives the unit. */
  readonly values: () => HclValue;
}

export interface Include {
  readonly name: string;
  readonly strategy: string | undefined;
  /** Undefined if it cannot be found or read, and then `failure` stands for all that it holds. */
  readonly config: Config | undefined;
  readonly failure: HclValue;
}

/** One Terragrunt file. Each of its values is worked out when it is first asked for. */
export class Config {
  /** What `get_terragrunt_dir` gives. An included file is evaluated in the folder of the file that includes it. */
  readonly folder: string;
  readonly scope: Scope;
  readonly locals: ReadonlyMap<string, Attribute>;
  readonly #id: string;
  readonly #marked = new Map<Attribute, HclValue>();

  constructor(
    readonly run: Run,
    readonly path: string,
    readonly body: Block,
    readonly includer?: Config,
  ) {
    this.folder = includer?.folder ?? dirname(path);
    this.#id = JSON.stringify([includer?.path, path]);
    this.locals = new Map(blocksNamed(body, "locals").flatMap(({ attributes }) => [...attributes]));
    this.scope = {
      resolve: (name) => this.#resolve(name),
      spend: run.reader.places.spend,
      files: run.reader.accessFrom(dirname(path)),
      call: (name, given) => callTerragrunt(this, name, given),
    };
  }

  /** Another file, as `read_terragrunt_config` sees it. */
  other(path: string): Config | undefined {
    // Terragrunt's blocks are not read from JSON.
    const body = path.endsWith(".json") ? undefined : this.run.reader.parsed(path);
    return body && new Config(this.run, path, body);
  }

  /** With a title, the value is recorded as coming from this place. */
  value(attribute: Attribute, title?: Title): HclValue {
    const id = `${this.#id}${attribute.range?.start ?? attribute.line}`;
    const value = this.run.reader.places.value(id, () => evaluate(attribute.expression, this.scope));
    if (title === undefined) return value;
    return cached(this.#marked, attribute, () => readFrom(value, { kind: "place", title, span: attribute }));
  }

  argument(block: Block, name: string): HclValue | undefined {
    const attribute = block.attributes.get(name);
    return attribute && this.value(attribute);
  }

  /** A block's arguments, as an object. */
  arguments(block: Block): HclValue {
    return object([...block.attributes].map(([name, attribute]) => [name, this.value(attribute)]));
  }

  /** Its own, without those of the files that it includes. */
  inputs(): HclValue {
    const attribute = this.body.attributes.get("inputs");
    const value = attribute && this.value(attribute, { name: "inputs", within: attribute.file.path });
    return value && value.kind !== "null" ? value : object([]);
  }

  localValues(): Namespace {
    return namespaceOf(this.locals, (one, name) => this.value(one, { name: `local.${name}` }));
  }

  #include(block: Block): Include {
    const given = this.argument(block, "path") ?? unresolved({ cause: "error" });
    const path = knownText(given) === undefined ? undefined : resolve(this.folder, knownText(given) ?? "");
    // Terragrunt allows one level of includes.
    const body =
      path === undefined || path.endsWith(".json") || this.includer ? undefined : this.run.reader.parsed(path);
    const strategy = this.argument(block, "merge_strategy");
    return {
      name: block.labels[0] ?? "",
      strategy: strategy ? knownText(strategy) : "shallow",
      config: body && path !== undefined ? new Config(this.run, path, body, this) : undefined,
      failure: unresolved(gapIn(given) ?? { cause: "file", name: path && this.run.reader.fileAt(path).path }, given),
    };
  }

  readonly includes = once(() => blocksNamed(this.body, "include").map((block) => this.#include(block)));

  /** The files whose blocks are merged into this one, and this one last. A later one wins. */
  merged(): Config[] {
    return [
      ...this.includes().flatMap(({ config, strategy }) => (strategy === "no_merge" ? [] : (config ?? []))),
      this,
    ];
  }

  /** A value that stands for an include that should be merged and cannot be. */
  failure(): HclValue | undefined {
    return this.includes().find(({ config, strategy }) => strategy !== "no_merge" && !(config && strategy))?.failure;
  }

  #resolve(name: string): HclValue | Namespace {
    const owner = this.includer ?? this;
    if (name === "local") return this.localValues();
    if (name === "dependency") return dependenciesOf(owner);
    if (name === "feature") return featuresOf(owner);
    if (name === "values") return this.run.values();
    if (name !== "include") return unresolved({ cause: "variable", name });
    const includes = new Map(this.includes().map((one) => [one.name, one]));
    const expose = ({ config, failure }: Include): HclValue | Namespace => (config ? exposed(config) : failure);
    const bare = includes.get("");
    if (bare && includes.size === 1) return expose(bare);
    const whole = namespaceOf(includes, ({ config, failure }) => (config ? exposed(config).whole() : failure));
    return { ...whole, member: (key) => expose(includes.get(key) ?? noSuchInclude()) };
  }
}

function noSuchInclude(): never {
  throw new Invalid();
}

/** Undefined if the unit's file is not there, or cannot be read. */
export function unitConfig(run: Run): Config | undefined {
  const path = join(run.unit, UNIT_FILE);
  const body = run.reader.parsed(path);
  return body && new Config(run, path, body);
}
