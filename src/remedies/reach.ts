import { cached, groupBy } from "../collections.ts";
import { attributesWithin, referencesOf, type Range } from "../hcl/hcl.ts";
import type { Source, SourceModule } from "../configuration/load/module.ts";

/** What else an edit would change. */

const callers = new WeakMap<Source, Map<string, unknown[]>>();
const uses = new WeakMap<SourceModule, Map<string, unknown[]>>();

/** Whether a file belongs to a module that is called more than once. */
export function isShared(source: Source, range: Range | undefined): boolean {
  const byFile = cached(callers, source, () =>
    groupBy(
      [...source.modules.values()].flatMap(({ files }) => [...files.values()]),
      ({ file }) => file.path,
    ),
  );
  return range !== undefined && (byFile.get(range.file.path)?.length ?? 0) > 1;
}

/** How often a module refers to something such as `local.name`. A variable's validation does not count. */
export function usesOf(module: SourceModule, name: string): number {
  const byName = cached(uses, module, () => {
    const blocks = [...module.files.values()].flatMap((file) => file.blocks).filter(({ type }) => type !== "variable");
    const references = blocks.flatMap(attributesWithin).flatMap(({ expression }) => referencesOf(expression));
    return groupBy(references, (reference) => reference.split(/[.[]/, 2).join("."));
  });
  return byName.get(name)?.length ?? 0;
}

export const SHARED = "the edit would reach other resources too";
