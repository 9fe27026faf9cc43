import { children, equal, isList, isNull, isObject, UNKNOWN, valueAt } from "../plan/value.ts";
import type { Maybe, Path, Value, ValueObject } from "../plan/value.ts";
import { pair, type Key } from "./pair.ts";

export interface Both {
  readonly before: Maybe;
  readonly after: Maybe;
}

/** A string that was read as what it holds: JSON, YAML, base64. */
export interface Document {
  /** The guide's name for its format. */
  readonly format: string;
  /** How many steps of a path lead to the string. */
  readonly depth: number;
  readonly before: string;
  readonly after: string;
}

export interface Cursor extends Both {
  /** With the indexes of `after`, except for the element that was removed. */
  readonly path: Path;
  /** Often the very same list. */
  readonly beforePath: Path;
  /** The list or object that holds the value. The differ gives its whole cursor. */
  readonly parent: Both | Cursor;
  /** The documents that the path leads into, outermost first. */
  readonly documents: readonly Document[];
}

export interface Difference extends Cursor {
  /**
   * `added` and `removed` are for elements and map keys, `order` is for the elements that a list keeps,
   * and `format` is for a document whose two sides hold the same.
   */
  readonly kind: "value" | "added" | "removed" | "order" | "format" | "unknown";
}

/** What the differ is told about meaning. */
export interface Guide {
  /** The keys by which the elements of this list pair, best first. */
  keys(list: Cursor): readonly Key[];
  /** What two strings hold, if they are documents of one format. */
  open(strings: Cursor): (Both & { readonly format: string }) | undefined;
}

/** How many documents, one inside another, are opened. */
export const MAX_DOCUMENTS = 4;

/** The cursor at a path that leads into no document. */
export function cursorAt({ before, after }: Both, path: Path, beforePath = path): Cursor {
  const parent = { before: valueAt(before, beforePath.slice(0, -1)), after: valueAt(after, path.slice(0, -1)) };
  return { path, beforePath, before: valueAt(before, beforePath), after: valueAt(after, path), parent, documents: [] };
}

class Differ {
  readonly found: Difference[] = [];

  constructor(private readonly guide: Guide) {}

  visit(at: Cursor): void {
    const { before, after } = at;
    if (equal(before, after)) return;
    const count = this.found.length;
    if (after === UNKNOWN) this.emit("unknown", at);
    else if ((isList(before) || isNull(before)) && (isList(after) || isNull(after))) this.lists(at);
    else if ((isObject(before) || isNull(before)) && (isObject(after) || isNull(after))) {
      this.objects(at, before ?? {}, after ?? {});
      // Attributes that one side lacks and the other has as null are no difference.
      if (before && after) return;
    } else if (typeof before === "string" && typeof after === "string") this.strings(at, before, after);
    if (this.found.length === count && !(isList(before) && isList(after))) this.emit("value", at);
  }

  private emit(kind: Difference["kind"], at: Cursor): void {
    // Here and below the fields are written out, as spreading them takes many times as long.
    const { before, after, path, beforePath, parent, documents } = at;
    this.found.push({ before, after, path, beforePath, parent, documents, kind });
  }

  private member(kind: "added" | "removed", at: Cursor): void {
    this.emit(at.after === UNKNOWN ? "unknown" : kind, at);
  }

  private objects(at: Cursor, before: ValueObject, after: ValueObject): void {
    // A resource and its blocks have attributes, which are null when absent. Anything else may be a map.
    const isBlock = at.documents.length === 0 && typeof at.path.at(-1) !== "string";
    const compare = (name: string, from: Maybe, to: Maybe): void => {
      if ((from === to && to !== UNKNOWN) || (isBlock && isNull(from) && isNull(to))) return;
      const path = at.path.length === 0 ? [name] : at.path.concat(name);
      const inner: Cursor = {
        before: isBlock ? (from ?? null) : from,
        after: isBlock ? (to ?? null) : to,
        path,
        beforePath: at.beforePath === at.path ? path : at.beforePath.concat(name),
        parent: at,
        documents: at.documents,
      };
      if (isBlock || (from !== undefined && to !== undefined)) this.visit(inner);
      else this.member(from === undefined ? "added" : "removed", inner);
    };
    for (const name in before) compare(name, before[name], Object.hasOwn(after, name) ? after[name] : undefined);
    for (const name in after) if (!Object.hasOwn(before, name)) compare(name, undefined, after[name]);
  }

  private lists(at: Cursor): void {
    const before = children(at.before);
    const after = children(at.after);
    if (before.length + after.length === 0) return;
    const { partners, removed } = pair(before, after, () => this.guide.keys(at));
    const element = (from: number | undefined, to: number | undefined): Cursor => ({
      before: from === undefined ? undefined : before[from],
      after: to === undefined ? undefined : after[to],
      path: [...at.path, to ?? from ?? 0],
      beforePath: [...at.beforePath, from ?? to ?? 0],
      parent: at,
      documents: at.documents,
    });
    // Terraform sorts the unknown elements of a set last, so where they stand says nothing.
    const order = partners.filter((from, to): from is number => from !== undefined && after[to] !== UNKNOWN);
    if (order.some((from, rank) => from < (order[rank - 1] ?? 0))) {
      const kept = new Set(order);
      this.emit("order", {
        ...at,
        before: before.filter((_, from) => kept.has(from)),
        after: after.filter((_, to) => kept.has(partners[to] ?? -1)),
      });
    }
    for (const [to, from] of partners.entries()) {
      if (from === undefined) this.member("added", element(from, to));
      else if (!equal(before[from], after[to])) this.visit(element(from, to));
    }
    for (const from of removed) this.member("removed", element(from, undefined));
  }

  private strings(at: Cursor, before: string, after: string): void {
    const opened = at.documents.length < MAX_DOCUMENTS ? this.guide.open(at) : undefined;
    if (opened === undefined) return;
    const count = this.found.length;
    const documents = [...at.documents, { format: opened.format, depth: at.path.length, before, after }];
    this.visit({ ...at, before: opened.before, after: opened.after, documents });
    if (this.found.length === count) this.emit("format", { ...at, documents });
  }
}

/** The leaves that differ, once the elements of collections are paired. `path` leads to the two values. */
export function diff(before: Value, after: Value, guide: Guide, path: Path = []): Difference[] {
  const differ = new Differ(guide);
  differ.visit({
    before,
    after,
    path,
    beforePath: path,
    parent: { before: undefined, after: undefined },
    documents: [],
  });
  return differ.found;
}
