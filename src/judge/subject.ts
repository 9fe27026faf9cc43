import type { Catalog } from "../catalog/catalog.ts";
import { diff, type Cursor, type Difference } from "../diff/diff.ts";
import { dotted } from "../plan/path.ts";
import type { Owner, ResourceChange } from "../plan/plan.ts";
import { eachLeaf, equal, isZero, textOf, valueAt, type Maybe, type Path } from "../plan/value.ts";
import { guideFor } from "../rules/guide.ts";
import type { Subject } from "../rules/site.ts";
import type { Lookup } from "./lookup.ts";
import { lacksPaths, pathsOn } from "./replace-paths.ts";

export type IsSecret = (owner: Owner, at: Cursor) => boolean;

function settingsIn(value: Maybe): string[] {
  const found: string[] = [];
  eachLeaf(value, (leaf, path) => {
    if (!isZero(leaf)) found.push(`${dotted(path)}=${textOf(leaf) ?? ""}`);
  });
  return found.sort();
}

/** A refresh also sorts lists and fills in empty values, so only the settings of this name count, in any order. */
export function differAt(before: Maybe, after: Maybe, path: Path): boolean {
  const wanted = dotted(path);
  const [old, fresh] = [before, after].map((side) =>
    settingsIn(side).filter((one) => one.startsWith(wanted) && /[.=]/.test(one.charAt(wanted.length))),
  );
  return !equal(old, fresh);
}

const hasDrifted = (drift: ResourceChange | undefined, path: Path): boolean =>
  drift?.action === "update" && differAt(drift.before, drift.after, path);

/** Presents a plan's resources and outputs to the rules. */
export class Subjects {
  constructor(
    private readonly lookup: Lookup,
    readonly catalog: Catalog,
    private readonly isSecret: IsSecret,
  ) {}

  /** Two values with nothing else known about them. */
  plain(owner: Owner): Subject {
    const { type, name, before, after, beforeSensitive, afterSensitive } = owner;
    return {
      type,
      name,
      before,
      after,
      beforeSensitive,
      afterSensitive,
      catalog: this.catalog,
      isPartial: this.lookup.plan.format !== "json",
      setting: () => "unclear",
      forces: () => false,
      stored: () => undefined,
      drifted: () => false,
      isSecret: (at) => this.isSecret(owner, at),
      others: (other) => this.lookup.valuesOf(other),
    };
  }

  of(resource: ResourceChange): Subject {
    const anyMayForce = lacksPaths(resource);
    return {
      ...this.plain(resource),
      setting: (path) => this.lookup.setting(resource, path).state,
      forces: (at) => anyMayForce || pathsOn(resource, at).length > 0,
      stored: (path) => valueAt(this.lookup.drift(resource.address)?.before, path),
      drifted: (path) => hasDrifted(this.lookup.drift(resource.address), path),
    };
  }
}

export function differencesOf(subject: Subject): Difference[] {
  return diff(subject.before, subject.after, guideFor(subject));
}
