import { join } from "node:path";
import { cached, groupBy } from "../../common/collections.ts";
import { diskFiles } from "../../configuration/load/disk.ts";
import type { Files } from "../../configuration/load/files.ts";
import type { LoadedModule, ModuleTree } from "../../configuration/load/module-tree.ts";
import type { SourceModule } from "../../configuration/load/module.ts";
import { openTree, type OpenTree } from "../../configuration/load/walk.ts";
import type { Block, Range, SourceFile } from "../../hcl/hcl.ts";
import { parseHcl } from "../../hcl/parse/body.ts";
import { ParseError } from "../../hcl/parse/scanner.ts";
import { spliced, type Splice } from "../patch.ts";

/** A configuration as it would be after an edit. Only the edited blocks are parsed again, so a large file costs little. */

/** A top-level block before and after. Of a `locals` block, it holds one local. */
export interface EditedBlock {
  /** The real path of its file. */
  readonly path: string;
  readonly before: Block;
  readonly after: Block;
}

const realPaths = new WeakMap<SourceFile, string>();

/** Roots often share a file through a link. */
export const realPathOf = (root: string, file: SourceFile): string =>
  cached(realPaths, file, () => diskFiles.realPath(join(root, file.path)));

/** The last of some spans, in the order of their file, that starts at or before an offset. */
function at<T extends { readonly range?: Range }>(spans: readonly T[], offset: number): T | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.range?.start ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return spans[low - 1];
}

const parts = new WeakMap<Block, Block[]>();

const partsOf = (file: Block): Block[] =>
  cached(parts, file, () =>
    file.blocks.flatMap((block) =>
      block.type === "locals"
        ? [...block.attributes].map(([name, one]) => ({ ...block, ...one, attributes: new Map([[name, one]]) }))
        : block,
    ),
  );

/** Undefined if a splice lies outside every block, or leaves one that cannot be parsed. */
export function editedBlocks(root: string, file: Block, splices: readonly Splice[]): EditedBlock[] | undefined {
  const edited: EditedBlock[] = [];
  for (const [before, own] of groupBy(splices, ({ end }) => at(partsOf(file), end - 1))) {
    if (before?.range === undefined || (before.type !== "locals" && !tableOf(before))) return undefined;
    const text = spliced(before.range, own);
    try {
      const [after] = parseHcl({ ...file.file, text: before.type === "locals" ? `locals {\n${text}\n}` : text }).blocks;
      if (after === undefined) return undefined;
      edited.push({ path: realPathOf(root, file.file), before, after });
    } catch (error) {
      if (error instanceof ParseError) return undefined;
      throw error;
    }
  }
  return edited;
}

/** A view of a table with some other entries. Evaluation looks entries up by name, so nothing is copied. */
class Overlaid<T> extends Map<string, T> {
  constructor(
    private readonly under: ReadonlyMap<string, T>,
    entries: Iterable<readonly [string, T]>,
  ) {
    super(entries);
  }

  override get(name: string): T | undefined {
    return super.get(name) ?? this.under.get(name);
  }

  override has(name: string): boolean {
    return this.under.has(name);
  }

  override keys(): MapIterator<string> {
    return this.under.keys();
  }
}

const TABLES = {
  resource: "resources",
  data: "resources",
  module: "calls",
  variable: "variables",
  output: "outputs",
} as const;

export const tableOf = ({ type }: Block): (typeof TABLES)[keyof typeof TABLES] | undefined =>
  Object.hasOwn(TABLES, type) ? TABLES[type as keyof typeof TABLES] : undefined;

export const keyOfBlock = ({ type, labels }: Block): string =>
  [...(type === "data" ? [type] : []), ...labels].join(".");

function withBlocks(module: SourceModule, edited: readonly EditedBlock[]): SourceModule {
  const blocks = edited.map(({ after }) => after);
  return [...groupBy(blocks, tableOf)].reduce((own, [table, all]): SourceModule => {
    const named = all.map((block) => [keyOfBlock(block), block] as const);
    const locals = all.flatMap(({ attributes }) => [...attributes]);
    return table
      ? { ...own, [table]: new Overlaid(own[table], named) }
      : { ...own, locals: new Overlaid(own.locals, locals) };
  }, module);
}

/** `blocksOf` gives the edited blocks of a module. */
export function treeWithBlocks(tree: ModuleTree, blocksOf: (module: SourceModule) => EditedBlock[]): ModuleTree {
  const [edited, originals] = [new Map<LoadedModule, LoadedModule>(), new Map<LoadedModule, LoadedModule>()];
  const view = (loaded: LoadedModule): LoadedModule =>
    cached(edited, loaded, () => {
      const own = loaded.module ? { ...loaded, module: withBlocks(loaded.module, blocksOf(loaded.module)) } : loaded;
      originals.set(own, loaded);
      return own;
    });
  return {
    ...tree,
    root: view(tree.root),
    call: (parent, name, source) => view(tree.call(originals.get(parent) ?? parent, name, source)),
  };
}

/** The same root with other text in some var-files or Terragrunt files, by their real paths. */
export function treeWithFiles(tree: OpenTree, texts: ReadonlyMap<string, string>): OpenTree {
  if (texts.size === 0) return tree;
  const files: Files = {
    ...diskFiles,
    read(path) {
      const text = texts.get(diskFiles.realPath(path));
      return text === undefined ? diskFiles.read(path) : Buffer.from(text);
    },
  };
  const edited = openTree(tree.layout.in(files), tree.isTofu, tree);
  // Without Terragrunt, such a file has no say in which modules there are.
  return tree.unit ? edited : { ...tree, files };
}
