import type { Scalar } from "../plan/value.ts";

/** An HCL expression, whichever syntax it was written in. */
export type Expr =
  /** `dotted` marks the key of `a.key`, as against `a["key"]`. */
  | { readonly kind: "literal"; readonly value: Scalar; readonly dotted?: boolean }
  | { readonly kind: "name"; readonly name: string }
  /** `of.key` and `of[key]`. */
  | { readonly kind: "member"; readonly of: Expr; readonly key: Expr }
  /** A key that is a splat of `ELEMENT` is a splat within this one. */
  | { readonly kind: "splat"; readonly of: Expr; readonly keys: readonly Expr[] }
  | { readonly kind: "template" | "tuple"; readonly parts: readonly Expr[] }
  | { readonly kind: "object"; readonly entries: readonly (readonly [Expr, Expr])[] }
  | { readonly kind: "call"; readonly name: string; readonly parts: readonly Expr[]; readonly spreads: boolean }
  /** The conditional and `%{ if }` are the operator `?` with three parts. `%{ for }` is `join` of a `for`. */
  | { readonly kind: "operation"; readonly operator: string; readonly parts: readonly Expr[] }
  | ForExpr
  /** Syntax that is not understood. */
  | { readonly kind: "opaque"; readonly parts: readonly Expr[] };

export interface ForExpr {
  readonly kind: "for";
  /** The value's name, after the key's if there is one. */
  readonly names: readonly string[];
  readonly collection: Expr;
  /** Present if the result is an object. */
  readonly key?: Expr | undefined;
  readonly value: Expr;
  readonly condition?: Expr | undefined;
  readonly groups: boolean;
}

export interface SourceFile {
  /** From the repository's root where the file is inside it, with forward slashes. */
  readonly path: string;
  /** False for a downloaded or generated file, to which no link can lead. */
  readonly inRepository: boolean;
  /** It is a binary plan's copy, and the file on disk is another. */
  readonly isOutdated?: boolean | undefined;
  readonly text: string;
}

/** Offsets into a file's text. An empty range is a place to insert at. */
export interface Range {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export interface Span {
  readonly file: SourceFile;
  readonly line: number;
  readonly endLine: number;
  /** A `.tf.json` file has none. */
  readonly range?: Range;
}

export interface Attribute extends Span {
  readonly expression: Expr;
}

export interface Block extends Span {
  readonly type: string;
  readonly labels: readonly string[];
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
}

export const literal = (value: Scalar): Expr => ({ kind: "literal", value });

/** Each element of what the splat around it is applied to. */
export const ELEMENT: Expr = { kind: "name", name: "*" };

const keysWithin = (key: Expr): Expr[] =>
  key.kind === "splat" && key.of === ELEMENT ? key.keys.flatMap(keysWithin) : [key];

export function partsOf(expr: Expr): readonly (Expr | undefined)[] {
  switch (expr.kind) {
    case "literal":
    case "name":
      return [];
    case "member":
      return [expr.of, expr.key];
    case "splat":
      return [expr.of, ...expr.keys.flatMap(keysWithin)];
    case "object":
      return expr.entries.flat();
    case "for":
      return [expr.key, expr.value, expr.condition];
    default:
      return expr.parts;
  }
}

/** `a.b[0].c` as its name and its keys, or undefined if it does not start with a name. */
export function traversalOf(expr: Expr): { name: string; keys: Expr[] } | undefined {
  const keys: Expr[][] = [];
  let inner = expr;
  for (; inner.kind === "member" || inner.kind === "splat"; inner = inner.of) {
    keys.push(inner.kind === "member" ? [inner.key] : inner.keys.flatMap(keysWithin));
  }
  return inner.kind === "name" ? { name: inner.name, keys: keys.reverse().flat() } : undefined;
}

function referenceText(name: string, keys: readonly Expr[]): string {
  const steps = keys.map((key) => {
    if (key.kind !== "literal") return "";
    return key.dotted && typeof key.value === "string" ? `.${key.value}` : JSON.stringify([key.value]);
  });
  return name + steps.join("");
}

/** What an expression refers to, written as a plan writes it. A computed key is left out: `a.b[i].id` gives `a.b.id`. */
export function referencesOf(expr: Expr, bound: ReadonlySet<string> = new Set()): string[] {
  const traversal = traversalOf(expr);
  if (traversal) {
    const inKeys = traversal.keys.flatMap((key) => referencesOf(key, bound));
    return bound.has(traversal.name) ? inKeys : [referenceText(traversal.name, traversal.keys), ...inKeys];
  }
  const inner = expr.kind === "for" ? new Set([...bound, ...expr.names]) : bound;
  const own = partsOf(expr).flatMap((part) => (part ? referencesOf(part, inner) : []));
  return expr.kind === "for" ? [...referencesOf(expr.collection, bound), ...own] : own;
}

/** An argument's value, if it is written as a plain string. */
export function textIn(attribute: Attribute | undefined): string | undefined {
  const expr = attribute?.expression;
  return expr?.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
}

/** An expression and all those inside it. */
export function* expressionsWithin(expr: Expr): Generator<Expr> {
  yield expr;
  if (expr.kind === "for") yield* expressionsWithin(expr.collection);
  for (const part of partsOf(expr)) if (part) yield* expressionsWithin(part);
}

/** The arguments of a block and of all the blocks inside it. */
export function attributesWithin(block: Block): Attribute[] {
  return [...block.attributes.values(), ...block.blocks.flatMap(attributesWithin)];
}

/** The elements of a list of references, such as `depends_on`. */
export function elementsOf(attribute: Attribute | undefined): readonly Expr[] {
  return attribute?.expression.kind === "tuple" ? attribute.expression.parts : [];
}

/** The blocks of a kind within a block, `dynamic` ones included. */
export function blocksNamed({ blocks }: Pick<Block, "blocks">, name: string): Block[] {
  return blocks.filter(({ type, labels }) => type === name || (type === "dynamic" && labels[0] === name));
}

/** Where a new member of a block goes: before its closing brace. */
export function endOf({ range }: Block): Range | undefined {
  return range && { ...range, start: range.end - 1, end: range.end - 1 };
}

/** An argument, or all the blocks of a kind if they are written out one after another, or else the place for either. */
export function rangeOfMember(block: Block, name: string): Range | undefined {
  const blocks = blocksNamed(block, name);
  const [first, last] = [blocks[0]?.range, blocks.at(-1)?.range];
  if (!first || !last) return block.attributes.get(name)?.range ?? endOf(block);
  const between = [...block.attributes.values(), ...block.blocks].filter(
    ({ range }) => range && range.start >= first.start && range.end <= last.end,
  );
  const isPlain = between.length === blocks.length && blocks.every(({ type }) => type !== "dynamic");
  return isPlain ? { ...first, end: last.end } : undefined;
}

/** What a `dynamic` block repeats, and the name by which that refers to each element. */
export function dynamicContent(block: Block): { content: Block | undefined; iterator: string } {
  const iterator = block.attributes.get("iterator")?.expression;
  return {
    content: blocksNamed(block, "content")[0],
    iterator: iterator?.kind === "name" ? iterator.name : (block.labels[0] ?? ""),
  };
}
