import { join } from "node:path";
import type { Base } from "../base/base.ts";
import { cached, unique } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { summarizer, type Read } from "../configuration/reads.ts";
import type { Span } from "../hcl/hcl.ts";
import type { Provenance } from "../hcl/values/provenance.ts";
import { provenanceOf } from "../hcl/values/value.ts";
import { isDataSource, isLocalOnly } from "./data-sources.ts";
import type { EditedLines } from "./edited-lines.ts";
import type { Evidence } from "./evidence.ts";
import type { ModuleUpgrades } from "./module-upgrades.ts";

/** What a value depends on, as far as that bears on its origin. */
export interface Dependencies {
  /** The values of other resources that the plan changes. If there are more than MAX_CHANGES, one more is listed. */
  readonly changes: readonly (Read & { kind: "change" })[];
  /** The places whose text the pull request edits, the innermost first. */
  readonly edited: readonly (Read & { kind: "place" })[];
  readonly upgrade?: Evidence | undefined;
  /** The address of a data source. */
  readonly lookup?: string | undefined;
  /** The variables, functions and files whose values are not in the repository. */
  readonly outside: readonly string[];
}

export const MAX_CHANGES = 50;
const MAX_EDITED = 8;
const MAX_OUTSIDE = 50;
const NONE: Dependencies = { changes: [], edited: [], outside: [] };

function joined(all: readonly Dependencies[]): Dependencies {
  const some = unique(all).filter((one) => one !== NONE);
  if (some.length < 2) return some[0] ?? NONE;
  const first = <K extends keyof Dependencies>(key: K): Dependencies[K] | undefined =>
    some.find((one) => one[key])?.[key];
  return {
    changes: unique(some.flatMap(({ changes }) => changes)).slice(0, MAX_CHANGES + 1),
    edited: unique(some.flatMap(({ edited }) => edited)).slice(0, MAX_EDITED),
    upgrade: first("upgrade"),
    lookup: first("lookup"),
    outside: unique(some.flatMap(({ outside }) => outside)).slice(0, MAX_OUTSIDE),
  };
}

interface Given {
  readonly evaluation: Evaluation;
  readonly base: Base;
  /** Only the head has edited lines. */
  readonly lines?: EditedLines;
  readonly upgrades: ModuleUpgrades;
}

export function dependenciesIn({
  evaluation,
  base,
  lines,
  upgrades,
}: Given): (from: Provenance | undefined) => Dependencies {
  const tracked = new Map<string, boolean>();
  // A file that the job wrote is the same on both sides, whatever made it.
  const isUntracked = ({ file }: Span): boolean =>
    file.inRepository &&
    !cached(tracked, file.path, (path) => base.isTracked(join(evaluation.tree.repositoryRoot, path)));
  const ofRead = (read: Read): Dependencies => {
    switch (read.kind) {
      case "place":
        if (isUntracked(read.span)) return { ...NONE, outside: [read.span.file.path] };
        return lines?.isEdited(read.span) ? { ...NONE, edited: [read] } : NONE;
      case "outside":
        return { ...NONE, outside: [read.name] };
      case "module": {
        const upgrade = upgrades.around(read.address);
        return upgrade ? { ...NONE, upgrade } : NONE;
      }
      case "change":
        return { ...NONE, changes: [read] };
      case "lookup": {
        const given = isDataSource(read.address) ? summaryOf(provenanceOf(evaluation.body(read.address))) : NONE;
        return isLocalOnly(read.address) ? given : joined([{ ...NONE, lookup: read.address }, given]);
      }
    }
  };
  const summaryOf: (from: Provenance | undefined) => Dependencies = summarizer((read, parts) =>
    joined(read ? [...parts, ofRead(read)] : parts),
  );
  return summaryOf;
}
