import { cached, groupBy } from "../common/collections.ts";
import { type Range } from "../hcl/hcl.ts";
import type { Source } from "../configuration/load/module.ts";

/** What else an edit would change. */

const callers = new WeakMap<Source, Map<string, unknown[]>>();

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

export const SHARED = "the edit would reach other resources too";
