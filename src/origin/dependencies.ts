import { join } from "node:path";
import type { Base } from "../base/base.ts";
import { cached, unique } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { summarizer, type Read } from "../configuration/reads.ts";
import type { Span } from "../hcl/hcl.ts";
import type { Provenance } from "../hcl/values/provenance.ts";
import { provenanceOf } from "../hcl/values/value.ts";
import { isDataSource, isLocalOnly } from "./data-sources.ts";
import { editedFileOf } from "./edited-files.ts";
import type { EditedLines } from "./edited-lines.ts";
import type { Evidence } from "./evidence.ts";
import type { ModuleUpgrades } from "./module-upgrades.ts";
import { droppedFrom } from "./unread-assignments.ts";

/** What a value depends on, as far as that bears on its origin. */
export interface Dependencies {
  /** The values of other resources that the plan changes. If there are more than MAX_CHANGES, one more is listed. */
  readonly changes: readonly (Read & { kind: "change" })[];
  /** The places whose text the pull request edits, the innermost first. */
  readonly edited: readonly (Read & { kind: "place" })[];
  /** A file in which only whitespace changes. */
  readonly reformatted?: string | undefined;
  readonly unread?: (Read & { kind: "unread" }) | undefined;
  /** A file that a data source reads, and the pull request edits. */
  readonly readFile?: { readonly address: string; readonly file: string } | undefined;
  readonly upgrade?: Evidence | undefined;
  /** The addresses of data sources. */
  readonly lookups: readonly string[];
  readonly usesWorkspace?: boolean | undefined;
  /** The attributes that the type of a variable drops from its value. */
  readonly dropped: readonly { readonly name: string; readonly attribute: string }[];
  /** The variables, functions and files whose values are not in the repository. */
  readonly outside: readonly string[];
}

export const MAX_CHANGES = 50;
const MAX_EDITED = 8;
const MAX_OUTSIDE = 50;
const NONE: Dependencies = { changes: [], edited: [], lookups: [], dropped: [], outside: [] };

function joined(all: readonly Dependencies[]): Dependencies {
  const some = unique(all).filter((one) => one !== NONE);
  if (some.length < 2) return some[0] ?? NONE;
  const first = <K extends keyof Dependencies>(key: K): Dependencies[K] | undefined =>
    some.find((one) => one[key])?.[key];
  return {
    changes: unique(some.flatMap(({ changes }) => changes)).slice(0, MAX_CHANGES + 1),
    edited: unique(some.flatMap(({ edited }) => edited)).slice(0, MAX_EDITED),
    reformatted: first("reformatted"),
    unread: first("unread"),
    readFile: first("readFile"),
    upgrade: first("upgrade"),
    lookups: unique(some.flatMap(({ lookups }) => lookups)).slice(0, MAX_OUTSIDE),
    usesWorkspace: first("usesWorkspace"),
    dropped: unique(some.flatMap(({ dropped }) => dropped)).slice(0, MAX_OUTSIDE),
    outside: unique(some.flatMap(({ outside }) => outside)).slice(0, MAX_OUTSIDE),
  };
}

interface Given {
  readonly evaluation: Evaluation;
  readonly base: Base;
  /** The lines that the other side lacks. Without them, no place counts as edited. */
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
  const isCommitted = (name: string): boolean => {
    const path = join(evaluation.tree.repositoryRoot, name);
    return base.isTracked(path) && !base.isRewritten(path);
  };
  // A file that the job wrote is the same on both sides, whatever made it.
  const isUntracked = ({ file }: Span): boolean => file.inRepository && !cached(tracked, file.path, isCommitted);
  const readFiles = new Map<string, Dependencies>();
  const ofFiles = (address: string): Dependencies => {
    const file = editedFileOf(evaluation, address, base);
    return file === undefined ? NONE : { ...NONE, readFile: { address, file } };
  };
  const ofRead = (read: Read): Dependencies => {
    switch (read.kind) {
      case "place":
        if (isUntracked(read.span)) return { ...NONE, outside: [read.span.file.path] };
        if (lines?.isReformatted(read.span.file)) return { ...NONE, reformatted: read.span.file.path };
        return lines?.isEdited(read.span) ? { ...NONE, edited: [read] } : NONE;
      case "unread":
        return { ...NONE, unread: read };
      case "conversion": {
        const dropped = unique(droppedFrom(read.given, read.converted)).slice(0, MAX_OUTSIDE);
        return dropped.length > 0
          ? { ...NONE, dropped: dropped.map((attribute) => ({ name: read.name, attribute })) }
          : NONE;
      }
      case "workspace":
        return { ...NONE, usesWorkspace: true };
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
        if (isLocalOnly(read.address)) return given;
        return joined([{ ...NONE, lookups: [read.address] }, cached(readFiles, read.address, ofFiles), given]);
      }
    }
  };
  const summaryOf: (from: Provenance | undefined) => Dependencies = summarizer((read, parts) =>
    joined(read ? [...parts, ofRead(read)] : parts),
  );
  return summaryOf;
}
