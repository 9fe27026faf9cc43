import { cached } from "../../common/collections.ts";
import { formatPath } from "../../plan/path.ts";
import type { Sides } from "../../plan/plan.ts";
import { UNCHANGED, unshown } from "../../plan/unshown.ts";
import { keyOf, UNKNOWN, type Maybe, type Path, type Value } from "../../plan/value.ts";
import type { Entry, Marker, Node } from "./syntax.ts";

type Pair = readonly [before: Maybe, after: Maybe];

/** Each JSON document inside another doubles the escapes. */
const MAX_DOCUMENTS = 4;
/** What a CI puts in the place of a secret. */
const MASKED = "***";

/** Where a node stands. */
interface Place {
  readonly path: Path;
  /** The path that a marker beneath it stands for, if that is a whole collection or document. */
  readonly whole?: Path | undefined;
  readonly documents: number;
  /** It is in something that is only added or only removed, so what is hidden in it is empty. */
  readonly isOneSided: boolean;
}

/** Rebuilds the two values of a change from its text, with stand-ins for what the text leaves out. */
class Builder {
  readonly replacePaths = new Map<string, Path>();
  isRemarked = false;
  #serial = 0;

  entry(entry: Entry, outer: Place): Pair {
    const { marker, from, to } = entry;
    const isOneSided = outer.isOneSided || marker === "+" || marker === "-" || to !== undefined;
    const place = { ...outer, isOneSided };
    if (entry.forces) this.replacePaths.set(formatPath(place.whole ?? place.path), place.whole ?? place.path);
    this.isRemarked ||= entry.isRemarked;
    if (to === undefined) {
      const [before, after] = this.node(from, place, entry.isRemarked ? " " : marker);
      return [marker === "+" ? undefined : before, marker === "-" ? undefined : after];
    }
    if (from.kind === "scalar" && to.kind === "scalar" && marker === "~") {
      if (from.text === to.text || from.text.includes(MASKED) || to.text.includes(MASKED))
        return this.#changed("value");
    }
    const [before, after] = [this.node(from, place, "-")[0], this.node(to, place, "+")[1]];
    return [marker === "+" ? undefined : before, marker === "-" && after === null ? undefined : after];
  }

  node(node: Node, place: Place, marker: Marker): Pair {
    switch (node.kind) {
      case "scalar":
        return [node.value, node.value];
      case "unknown":
        return [undefined, UNKNOWN];
      case "hidden":
        return marker === " " && !place.isOneSided ? this.#same() : this.#changed("value");
      case "lines":
        return this.#lines(node.lines, marker);
      case "list":
        return this.#list(node.entries, place);
      case "object":
        return this.#object(node.entries, node.hidesSome, place);
      case "json":
        return this.#document(node.entries, place, marker);
    }
  }

  #same(): Pair {
    const standIn = unshown("same", String(this.#serial++));
    return [standIn, standIn];
  }

  #changed(kind: "value" | "space"): Pair {
    const serial = this.#serial++;
    return [unshown(kind, `${serial} before`), unshown(kind, `${serial} after`)];
  }

  #lines(lines: readonly { marker: Marker; text: string }[], marker: Marker): Pair {
    const [before, after] = (["+", "-"] as const).map((other) =>
      lines.flatMap((line) => (line.marker === other ? [] : line.text)).join("\n"),
    );
    if (marker !== "~" || before !== after) return [before, after];
    return this.#changed(before?.includes(MASKED) === true ? "value" : "space");
  }

  #document([root]: readonly Entry[], place: Place, marker: Marker): Pair {
    if (root === undefined || place.documents >= MAX_DOCUMENTS) return this.node({ kind: "hidden" }, place, marker);
    const inner = { ...place, whole: place.whole ?? place.path, documents: place.documents + 1 };
    const [before, after] = this.entry(root, inner).map((side) => (side === undefined ? side : keyOf(side)));
    if (marker !== "~" || before !== after) return [before, after];
    // Terraform shows one document where only the layout differs, but some releases first round its long numbers.
    return /[:[,]-?\d{16}/.test(after ?? "") ? this.#changed("value") : [before, after?.replace(/^./, "$& ")];
  }

  /** An element that comes or goes has no index on both sides, so what it forces, its collection does. */
  #element(entry: Entry, into: readonly [Value[], Value[]], place: Place): void {
    const isWhole = entry.forces || entry.marker !== "~";
    const whole = place.whole ?? (isWhole ? place.path : undefined);
    const sides = this.entry(entry, { ...place, path: [...place.path, into[1].length], whole });
    for (const side of [0, 1] as const) if (sides[side] !== undefined) into[side].push(sides[side]);
  }

  #list(entries: readonly Entry[], place: Place): Pair {
    const lists: [Value[], Value[]] = [[], []];
    for (const entry of entries) this.#element(entry, lists, place);
    return lists;
  }

  #object(entries: readonly Entry[], hidesSome: boolean, place: Place): Pair {
    const members = new Map<string, Pair>();
    const blocks = new Map<string, [Value[], Value[]]>();
    const labelled = new Map<string, Entry[]>();
    const unknown = new Set<string>();
    const within = (name: string): Place => ({ ...place, path: [...place.path, name] });
    for (const entry of entries) {
      const { role, name, label } = entry;
      if (role !== "block") {
        const [before, after] = this.entry(entry, within(name));
        // An attribute that is not set is null. A key is absent.
        const isAttribute = role === "attribute" && place.documents === 0 && !place.isOneSided;
        members.set(name, isAttribute ? [before ?? null, after ?? null] : [before, after]);
      } else if (label !== undefined) {
        cached(labelled, name, (): Entry[] => []).push({ ...entry, role: "key", name: label, label: undefined });
      } else {
        const lists = cached(blocks, name, (): [Value[], Value[]] => [[], []]);
        if ((entry.to ?? entry.from).kind === "unknown") unknown.add(name);
        this.#element(entry, lists, within(name));
      }
    }
    for (const [name, [before, after]] of blocks) members.set(name, [before, unknown.has(name) ? UNKNOWN : after]);
    for (const [name, inner] of labelled) members.set(name, this.#object(inner, false, within(name)));
    if (hidesSome && !place.isOneSided && place.path.length > 0) members.set(UNCHANGED, [UNCHANGED, UNCHANGED]);
    const side = (index: 0 | 1): Value =>
      Object.fromEntries(
        [...members].flatMap(([name, pair]) => (pair[index] === undefined ? [] : [[name, pair[index]]])),
      );
    return [side(0), side(1)];
  }
}

export interface Rebuilt extends Sides {
  readonly replacePaths: readonly Path[];
}

/** The sides of a resource's body, or of an output. */
export function rebuild(entry: Entry): Rebuilt {
  const builder = new Builder();
  const [before, after] = builder.entry(entry, { path: [], documents: 0, isOneSided: false });
  return {
    before: before ?? null,
    after: after ?? null,
    // The stand-ins hide the secrets. A mask only has to show that the marks change.
    beforeSensitive: false,
    afterSensitive: builder.isRemarked && { [UNCHANGED]: true },
    replacePaths: [...builder.replacePaths.values()],
  };
}
