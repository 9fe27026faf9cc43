import type { Node } from "web-tree-sitter";
import { exactNumber } from "../plan/decimal.ts";
import { literal, type Expr } from "./syntax.ts";

const OPAQUE: Expr = { kind: "opaque", parts: [] };
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

export const partsOf = (node: Node | undefined): Node[] =>
  node?.children.filter(({ type }) => type !== "comment") ?? [];
const ofType = (nodes: readonly Node[], type: string): Node[] => nodes.filter((node) => node.type === type);
const expressionsIn = (node: Node | undefined): Expr[] => ofType(partsOf(node), "expression").map(readExpression);

function unescape(text: string): string {
  return text.replace(
    /\\(?:u([\da-f]{4})|U([\da-f]{8})|(.))/gi,
    (all, short?: string, long?: string, character?: string) => {
      if (character !== undefined) return ESCAPES[character] ?? character;
      const point = parseInt(short ?? long ?? "", 16);
      return point <= 0x10ffff ? String.fromCodePoint(point) : all;
    },
  );
}

/** Takes off the indentation that all lines of a `<<-` heredoc share. Each text but the first follows an interpolation. */
function dedent(texts: readonly string[]): string[] {
  const lines = texts.map((text) => text.split("\n"));
  const isStart = (text: number, line: number): boolean => line > 0 || text === 0;
  const indents = lines.flatMap((own, text) =>
    own.flatMap((line, index) => {
      const isBlank = line.trim() === "" && (index < own.length - 1 || text === lines.length - 1);
      return isStart(text, index) && !isBlank ? line.length - line.trimStart().length : [];
    }),
  );
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const cut = (line: string, own: readonly string[], text: number, index: number): string =>
    isStart(text, index) && (line.trim() !== "" || (index === own.length - 1 && text < lines.length - 1))
      ? line.slice(shared)
      : line;
  return lines.map((own, text) => own.map((line, index) => cut(line, own, text, index)).join("\n"));
}

/** The names that `%{ for }` binds are not references, so its body is wrapped as a `for` is. */
function readDirective(node: Node): Expr {
  const parts = partsOf(node).map((part) => (part.type === "expression" ? readExpression(part) : readDirective(part)));
  const names =
    node.type === "template_for" ? ofType(partsOf(partsOf(node)[0]), "identifier").map(({ text }) => text) : [];
  const [collection = OPAQUE, ...body] = parts;
  if (names.length === 0) return { kind: "opaque", parts };
  return {
    kind: "opaque",
    parts: [{ kind: "for", names, collection, value: { kind: "opaque", parts: body }, groups: false }],
  };
}

/** The grammar leaves space out of a template's literals, so they are cut from the text between the interpolations. */
function readTemplate(node: Node): Expr {
  const nodes = partsOf(node);
  const { text, startIndex } = node;
  const startOf = (hole: Node): number => hole.startIndex - startIndex + hole.text.indexOf("${");
  // The grammar finds an interpolation in `$$${`, where HCL has an escape.
  const holes = ofType(nodes, "template_interpolation").filter((hole) => text[startOf(hole) - 1] !== "$");
  if (
    ofType(nodes, "template_directive").length > 0 ||
    holes.some((hole) => ofType(partsOf(hole), "strip_marker").length > 0)
  ) {
    return readDirective(node);
  }
  const isHeredoc = node.type === "heredoc_template";
  const [first, last] = isHeredoc
    ? [text.indexOf("\n") + 1, text.lastIndexOf("\n") + 1]
    : [text.indexOf('"') + 1, text.length - 1];
  const starts = [first, ...holes.map((hole) => hole.endIndex - startIndex)];
  const ends = [...holes.map(startOf), last];
  const raw = starts.map((start, index) => text.slice(start, ends[index]));
  const spaced = isHeredoc ? (text.trimStart().startsWith("<<-") ? dedent(raw) : raw) : raw.map(unescape);
  const texts = spaced.map((one) => one.replace(/([$%])\1\{/g, "$1{"));
  return joinTemplate(
    texts,
    holes.map((hole) => expressionsIn(hole)[0] ?? OPAQUE),
  );
}

/** A template that is one interpolation and nothing else gives that value unconverted. */
export function joinTemplate(texts: readonly string[], holes: readonly Expr[]): Expr {
  if (holes.length === 0) return literal(texts[0] ?? "");
  if (holes.length === 1 && holes[0] && texts.every((text) => text === "")) return holes[0];
  return { kind: "template", parts: texts.flatMap((text, index) => [literal(text), ...holes.slice(index, index + 1)]) };
}

function readKey(step: Node): Expr {
  if (step.type === "get_attr") return { kind: "literal", value: partsOf(step).at(-1)?.text ?? "", dotted: true };
  const [inner] = partsOf(step);
  return inner?.type === "legacy_index"
    ? literal(Number(inner.text.trim().slice(1)))
    : (expressionsIn(inner)[0] ?? OPAQUE);
}

function readSplat(of: Expr, splat: Node | undefined): Expr {
  const steps = partsOf(splat).slice(1);
  // The older `.*` takes only attributes with it.
  const end = splat?.type === "attr_splat" ? steps.findIndex(({ type }) => type === "index") : -1;
  const [inside, after] = end < 0 ? [steps, []] : [steps.slice(0, end), steps.slice(end)];
  return after.reduce<Expr>((inner, step) => ({ kind: "member", of: inner, key: readKey(step) }), {
    kind: "splat",
    of,
    keys: inside.map(readKey),
  });
}

/** A value and the steps after it, which the grammar lists side by side. */
function readTerm(nodes: readonly Node[]): Expr {
  const [head, ...steps] = nodes.filter(({ type }) => type !== "(" && type !== ")");
  return steps.reduce<Expr>(
    (of, step) =>
      step.type === "splat" ? readSplat(of, partsOf(step)[0]) : { kind: "member", of, key: readKey(step) },
    head ? readExpression(head) : OPAQUE,
  );
}

function readOperation(nodes: readonly Node[]): Expr {
  const at = nodes.findIndex(({ isNamed, type }) => !isNamed && type !== "(" && type !== ")");
  const sides = [nodes.slice(0, at), nodes.slice(at + 1)].filter((side) => side.length > 0);
  return { kind: "operation", operator: nodes[at]?.type ?? "", parts: sides.map(readTerm) };
}

/** The grammar groups `a ? b : c ? d : e` to the left, and HCL to the right. */
function readConditional(node: Node): Expr {
  const flatten = (conditional: Node): Node[] => {
    const [test, ...branches] = ofType(partsOf(conditional), "expression");
    const [inner] = partsOf(test);
    return [...(inner?.type === "conditional" ? flatten(inner) : test ? [test] : []), ...branches];
  };
  const nest = ([test = OPAQUE, yes, ...rest]: readonly Expr[]): Expr =>
    yes === undefined ? test : { kind: "operation", operator: "?", parts: [test, yes, nest(rest)] };
  return nest(flatten(node).map(readExpression));
}

function readFor(node: Node): Expr {
  const nodes = partsOf(node);
  const [intro] = ofType(nodes, "for_intro");
  const results = expressionsIn(node);
  return {
    kind: "for",
    names: ofType(partsOf(intro), "identifier").map(({ text }) => text),
    collection: expressionsIn(intro)[0] ?? OPAQUE,
    key: results.length > 1 ? results[0] : undefined,
    value: results.at(-1) ?? OPAQUE,
    condition: expressionsIn(ofType(nodes, "for_cond")[0])[0],
    groups: ofType(nodes, "ellipsis").length > 0,
  };
}

function readEntry(element: Node): [Expr, Expr] {
  const [key, value] = ofType(partsOf(element), "expression");
  const isBare = partsOf(key).length === 1 && partsOf(key)[0]?.type === "variable_expr";
  return [
    key && !isBare ? readExpression(key) : literal(key?.text.trim() ?? ""),
    value ? readExpression(value) : OPAQUE,
  ];
}

export function readExpression(node: Node): Expr {
  switch (node.type) {
    case "expression":
    case "literal_value":
    case "template_expr":
    case "collection_value":
    case "operation":
    case "for_expr":
      return readTerm(partsOf(node));
    case "numeric_lit": {
      const value = exactNumber(node.text.trim());
      return value === undefined ? OPAQUE : literal(value);
    }
    case "bool_lit":
      return literal(node.text.trim() === "true");
    case "null_lit":
      return literal(null);
    case "variable_expr":
      return { kind: "name", name: node.text.trim() };
    case "string_lit":
    case "quoted_template":
    case "heredoc_template":
      return readTemplate(node);
    case "tuple":
      return { kind: "tuple", parts: expressionsIn(node) };
    case "object":
      return { kind: "object", entries: ofType(partsOf(node), "object_elem").map(readEntry) };
    case "function_call": {
      const [given] = ofType(partsOf(node), "function_arguments");
      return {
        kind: "call",
        name: partsOf(node)[0]?.text ?? "",
        parts: expressionsIn(given),
        spreads: partsOf(given).at(-1)?.type === "ellipsis",
      };
    }
    case "unary_operation":
    case "binary_operation":
      return readOperation(partsOf(node));
    case "conditional":
      return readConditional(node);
    case "for_tuple_expr":
    case "for_object_expr":
      return readFor(node);
    default:
      return OPAQUE;
  }
}
