import { posix } from "node:path";
import { textIn, type Attribute, type Block, type SourceFile } from "../../hcl/hcl.ts";
import { parseHcl } from "../../hcl/parse/body.ts";
import { parseTfJson } from "../../hcl/parse/tf-json.ts";
import { causeOf, Refused, type Failure } from "./failure.ts";
import { unlessRefused } from "./text.ts";
import type { OpenTree } from "./walk.ts";

export interface ModuleFile extends Omit<SourceFile, "text"> {
  readonly name: string;
  readonly read: () => string;
  /** Its blocks in another commit, which are used if the text is the same. */
  readonly parsed?: Block | undefined;
}

/** The blocks of one module, each under the name by which expressions refer to it. */
export interface SourceModule {
  /** By address: `aws_instance.a`, `data.aws_ami.b`. */
  readonly resources: ReadonlyMap<string, Block>;
  readonly calls: ReadonlyMap<string, Block>;
  readonly variables: ReadonlyMap<string, Block>;
  readonly outputs: ReadonlyMap<string, Block>;
  readonly locals: ReadonlyMap<string, Attribute>;
  /** By `name`, or by `name.alias`. */
  readonly providers: ReadonlyMap<string, Block>;
  /** Each file that was read, whole, by its name. */
  readonly files: ReadonlyMap<string, Block>;
}

/** The source of one plan, and where and with what the plan was made. */
export interface Source {
  readonly tool: "terraform" | "tofu" | "terragrunt";
  /** Where its commands are run, from the repository's root. Undefined if that is not known. */
  readonly directory?: string | undefined;
  /** The folder of the root module's files, and the repository's root, on this machine. */
  readonly folder?: string | undefined;
  readonly repositoryRoot?: string | undefined;
  /** Both are by a module's address without keys. The root's is "". */
  readonly modules: ReadonlyMap<string, SourceModule>;
  /** No list is empty. A module that is in `modules` too was loaded without the files that are named here. */
  readonly failures: ReadonlyMap<string, readonly Failure[]>;
  /** Present if the root was loaded. It gives only the modules in `modules`. */
  readonly tree?: OpenTree | undefined;
  /** The one that a binary plan names, or else the one that is selected in the folder. */
  readonly workspace?: string | undefined;
  /** The absolute paths of the var-files that the user named, if any. */
  readonly varFiles?: readonly string[] | undefined;
  /** The release of each provider in the lock file, by its source address. */
  readonly locked?: ReadonlyMap<string, string> | undefined;
  /** Files were found, but they are not the ones that were planned. */
  readonly isStale?: boolean;
}

export const filesOf = ({ modules }: Pick<Source, "modules">): SourceFile[] =>
  [...modules.values()].flatMap(({ files }) => [...files.values()].map(({ file }) => file));

/** The repository's folders that hold a plan's modules or its Terragrunt unit. None if the source was not found. */
export function foldersOf({ modules, directory }: Source): string[] {
  const own = filesOf({ modules })
    .filter(({ inRepository }) => inRepository)
    .map(({ path }) => posix.dirname(path));
  return [...new Set(directory === undefined || modules.size === 0 ? own : [...own, posix.normalize(directory)])];
}

const isOverride = ({ name }: ModuleFile): boolean => /(^|_)override\.(tf|tofu)(\.json)?$/.test(name);

/** OpenTofu reads `x.tofu` in place of `x.tf`, and Terraform never reads it. Override files come last. */
function filesInUse(files: readonly ModuleFile[], isTofu: boolean): ModuleFile[] {
  const names = new Set(files.map(({ name }) => name));
  const isUsed = ({ name }: ModuleFile): boolean =>
    /\.tofu(\.json)?$/.test(name) ? isTofu : !(isTofu && names.has(name.replace(/\.tf(\.json)?$/, ".tofu$1")));
  const used = files.filter(isUsed).sort((a, b) => (a.name < b.name ? -1 : 1));
  return [...used.filter((file) => !isOverride(file)), ...used.filter(isOverride)];
}

/** An override replaces arguments one by one, and nested blocks kind by kind, but `lifecycle` by its arguments. */
function overridden(base: Block, override: Block): Block {
  const kindOf = ({ type, labels }: Block): string => (type === "dynamic" ? (labels[0] ?? "") : type);
  const kinds = new Set(override.blocks.map(kindOf));
  const lifecycle = base.blocks.find(({ type }) => type === "lifecycle");
  const added = override.blocks.map((block) =>
    block.type === "lifecycle" && lifecycle ? overridden(lifecycle, block) : block,
  );
  const blocks = [...base.blocks.filter((block) => !kinds.has(kindOf(block))), ...added];
  return { ...base, attributes: new Map([...base.attributes, ...override.attributes]), blocks };
}

function moduleOf(files: ReadonlyMap<string, Block>): SourceModule {
  const module = {
    files,
    resources: new Map<string, Block>(),
    calls: new Map<string, Block>(),
    variables: new Map<string, Block>(),
    outputs: new Map<string, Block>(),
    locals: new Map<string, Attribute>(),
    providers: new Map<string, Block>(),
  };
  const tables = new Map([
    ["resource", module.resources],
    ["data", module.resources],
    ["module", module.calls],
    ["variable", module.variables],
    ["output", module.outputs],
    ["provider", module.providers],
  ]);
  for (const block of [...files.values()].flatMap(({ blocks }) => blocks)) {
    if (block.type === "locals") for (const [name, attribute] of block.attributes) module.locals.set(name, attribute);
    const alias = block.type === "provider" ? textIn(block.attributes.get("alias")) : undefined;
    const name = [block.type === "data" ? "data" : [], block.labels, alias ?? []].flat().join(".");
    const table = tables.get(block.type);
    const base = table?.get(name);
    table?.set(name, base ? overridden(base, block) : block);
  }
  return module;
}

export const parseFile = (file: SourceFile): Block =>
  file.path.endsWith(".json") ? parseTfJson(file) : parseHcl(file);

/** The blocks of one kind at the top of a module's files, such as `provider`. */
export function topBlocks(module: SourceModule | undefined, type: string): Block[] {
  return [...(module?.files.values() ?? [])].flatMap(({ blocks }) => blocks.filter((block) => block.type === type));
}

/** What could be read of a module, and why the rest could not. */
export interface Reading {
  readonly module?: SourceModule;
  readonly failures: readonly Failure[];
}

/** If every file is as it is in `known`, the module is that very one. */
export function readSourceModule(files: readonly ModuleFile[], isTofu: boolean, known?: SourceModule): Reading {
  const used = filesInUse(files, isTofu);
  if (used.length === 0) return { failures: [{ cause: "missing" }] };
  const failures: Failure[] = [];
  const parse = ({ name, read, parsed, ...file }: ModuleFile): [string, Block][] => {
    const text = unlessRefused(read);
    try {
      if (text instanceof Refused) throw text;
      return [[name, parsed?.file.text === text ? parsed : parseFile({ ...file, text })]];
    } catch (error) {
      failures.push({ cause: causeOf(error), file: file.path });
      return [];
    }
  };
  const blocks = new Map(used.flatMap(parse));
  const isKnown =
    known?.files.size === blocks.size && [...blocks].every(([name, one]) => known.files.get(name) === one);
  const module = isKnown ? known : moduleOf(blocks);
  // With overrides, a block that was read may not be the whole of it. With no block, nothing can be held to the plan.
  const standsAlone = !used.some(isOverride) && module.resources.size + module.calls.size > 0;
  return failures.length === 0 || standsAlone ? { module, failures } : { failures };
}
