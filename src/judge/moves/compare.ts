import { unique } from "../../common/collections.ts";
import type { Difference } from "../../diff/diff.ts";
import { names } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { holdsUnshown } from "../../plan/unshown.ts";
import { child, eachLeaf, entries, equal, hasUnknown, isEmpty, isZero, UNKNOWN, valueAt } from "../../plan/value.ts";
import { isDefault } from "../../rules/kinds/null-vs-default.ts";
import { becomesUnset, placeNamed, siteOf, type Site, type Subject } from "../../rules/site.ts";
import { weighDifference } from "../../rules/weigh.ts";
import type { Lookup } from "../lookup.ts";
import { differencesOf, type Subjects } from "../subject.ts";
import { isElsewhere, isFixed, isHomeShown, isSet, needsNewObject } from "./identity.ts";

/** An object that the plan destroys at one address and creates at another. */
export interface Move {
  readonly from: ResourceChange;
  readonly to: ResourceChange;
  /** It has the same name and the same settings. */
  readonly proven: boolean;
  /** The attributes that really change on the way. */
  readonly edits: readonly string[];
  /** No name says that the two are one: they are only much alike, and an update could make one the other. */
  readonly isGuess?: boolean;
  /** The two agree on every configured value, and no other pair could be meant. */
  readonly isPlain?: boolean;
}

/** A delete and a create, as if they were the two sides of one update. */
export class Comparison {
  readonly #subject: Subject;
  readonly #differences: readonly Difference[];
  readonly #edits: readonly Site[];
  /** The text of a replacement leaves out what stays the same at its own address. */
  readonly #hidesSome: boolean;

  constructor(
    private readonly lookup: Lookup,
    subjects: Subjects,
    private readonly from: ResourceChange,
    private readonly to: ResourceChange,
  ) {
    const subject = subjects.plain({ ...to, before: from.before, beforeSensitive: from.beforeSensitive });
    // Two types for one kind of object need not have the same arguments.
    const isShared = ({ path: [name = ""] }: Difference): boolean =>
      from.type === to.type || (child(from.before, name) !== undefined && child(to.after, name) !== undefined);
    this.#subject = subject;
    this.#differences = differencesOf(subject).filter(isShared);
    this.#hidesSome = subject.isPartial && (from.action === "replace" || to.action === "replace");
    this.#edits = this.#differences
      .filter((difference) => difference.kind !== "unknown" && !this.#isUnshown(difference))
      .map((difference) => siteOf(subject, difference))
      .filter((site) => weighDifference(site).verdict === "real");
  }

  #isUnshown({ before, after }: Difference): boolean {
    const isHidden = (side: Difference["before"]): boolean =>
      holdsUnshown(side, "value") || (this.#hidesSome && isEmpty(side));
    return this.#subject.isPartial && (isHidden(before) || isHidden(after));
  }

  /** What the create leaves unset may be computed, and tells nothing. */
  get #significant(): Site[] {
    return this.#edits.filter((site) => !becomesUnset(site));
  }

  #move(proven: boolean): Move {
    const { from, to } = this;
    return { from, to, proven, edits: unique(this.#edits.flatMap(({ path }) => names(path).slice(0, 1))) };
  }

  get #hasOwnValues(): boolean {
    const { to } = this;
    const isEvidence = (name: string): boolean =>
      isSet(to, [name]) && isDefault(placeNamed(this.#subject, name), child(to.after, name)) !== true;
    return entries(to.after).some(([name, value]) =>
      typeof value === "object" && !isZero(value) ? !hasUnknown(value) : name !== "region" && isEvidence(String(name)),
    );
  }

  /** Nothing that the plan shows tells the two apart. */
  get agrees(): boolean {
    return this.#edits.length === 0 && !isElsewhere(this.lookup, this.from, this.to);
  }

  /** The move of a pair that has no rival. */
  plain(): Move | undefined {
    if (!this.agrees || !isHomeShown(this.lookup, this.from, this.to)) return undefined;
    return { ...this.#move(false), isPlain: true, isGuess: !this.#hasOwnValues };
  }

  /** The move, if the two are one object. `alike` if nothing differs, and nothing tells them from any other either. */
  exact(isNamed: boolean): Move | "alike" | undefined {
    const { from, to, lookup } = this;
    if (isElsewhere(lookup, from, to) || this.#significant.some((site) => !isNamed || isFixed(site))) return undefined;
    if (!isNamed && !this.#hasOwnValues) return "alike";
    const isOpen = (one: Difference): boolean =>
      this.#isUnshown(one) || (one.kind === "unknown" && lookup.setting(to, one.path).state === "set");
    const isWhole = !this.#hidesSome && from.type === to.type && !this.#differences.some(isOpen);
    return this.#move(isNamed && isWhole && isHomeShown(lookup, from, to) && this.#edits.length === 0);
  }

  /** The move, if most settings agree and an update could change the rest. */
  loose(): Move | undefined {
    const { from, to, lookup } = this;
    if (isElsewhere(lookup, from, to) || this.#significant.some(needsNewObject)) return undefined;
    let [same, all] = [0, 0];
    eachLeaf(to.after, (leaf, path) => {
      if (leaf === UNKNOWN || isZero(leaf) || placeNamed(this.#subject, String(path[0])).facts.has("mirrors")) return;
      all++;
      if (equal(valueAt(from.before, path), leaf)) same++;
    });
    return same > 0 && same * 2 >= all ? { ...this.#move(false), isGuess: true } : undefined;
  }
}
