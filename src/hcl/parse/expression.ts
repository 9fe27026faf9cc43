import { exactNumber } from "../../plan/decimal.ts";
import { ELEMENT, literal, type Expr } from "../hcl.ts";
import { ParseError, type Scanner } from "./scanner.ts";
import { readBound, Template } from "./template.ts";

/** Loosest first. Where one starts as another does, the longer comes first. */
const OPERATORS = [["||"], ["&&"], ["==", "!="], ["<=", ">=", "<", ">"], ["+", "-"], ["*", "/", "%"]];
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const DIGITS = /\d+/y;

/** What follows `[` or `{`, if that is a `for`. */
function readFor(scanner: Scanner, isObject: boolean): Expr | undefined {
  if (!scanner.keyword("for")) return undefined;
  const [names, collection] = [readBound(scanner), readExpression(scanner)];
  scanner.expect(":");
  const key = isObject ? readExpression(scanner) : undefined;
  if (isObject) scanner.expect("=>");
  const value = readExpression(scanner);
  const groups = scanner.take("...");
  const condition = scanner.keyword("if") ? readExpression(scanner) : undefined;
  return { kind: "for", names, collection, key, value, condition, groups };
}

function readList(scanner: Scanner, closing: string): Expr[] {
  const parts: Expr[] = [];
  do if (scanner.peek() !== closing) parts.push(readExpression(scanner));
  while (scanner.take(","));
  return parts;
}

/** A bare word is the key itself, and anything in brackets is evaluated. */
function readKey(scanner: Scanner): Expr {
  const isBare = !'("'.includes(scanner.peek());
  const key = readExpression(scanner);
  if (isBare && key.kind === "name") return literal(key.name);
  const isWord = isBare && key.kind === "literal" && (key.value === null || typeof key.value === "boolean");
  return isWord ? literal(String(key.value)) : key;
}

function readObject(scanner: Scanner): Expr {
  const entries: [Expr, Expr][] = [];
  // A line break parts the entries as a comma does.
  scanner.isBracketed = false;
  while (scanner.peek(true) !== "}") {
    const key = readKey(scanner);
    if (!scanner.take("=")) scanner.expect(":");
    entries.push([key, readExpression(scanner)]);
    if (!scanner.take(",") && !scanner.take("\n")) break;
  }
  return { kind: "object", entries };
}

function readNamed(scanner: Scanner): Expr {
  let name = scanner.name();
  while (scanner.take("::")) name += `::${scanner.name()}`;
  if (scanner.take("(")) {
    return scanner.within(")", () => ({
      kind: "call",
      name,
      parts: readList(scanner, ")"),
      spreads: scanner.take("..."),
    }));
  }
  const constant = CONSTANTS.get(name);
  return constant === undefined ? { kind: "name", name } : literal(constant);
}

function readHeredoc(scanner: Scanner): Expr {
  const isIndented = scanner.take("-");
  const marker = scanner.name();
  if (scanner.peek(false) !== "\n") throw new ParseError();
  return new Template(scanner, readExpression).heredoc(marker, isIndented);
}

function readValue(scanner: Scanner): Expr {
  if (scanner.take('"')) return new Template(scanner, readExpression).quoted();
  if (scanner.take("<<")) return readHeredoc(scanner);
  if (scanner.take("(")) return scanner.within(")", () => readExpression(scanner));
  if (scanner.take("{")) return scanner.within("}", () => readFor(scanner, true) ?? readObject(scanner));
  if (scanner.take("["))
    return scanner.within("]", () => readFor(scanner, false) ?? { kind: "tuple", parts: readList(scanner, "]") });
  const number = scanner.here(NUMBER);
  if (number === undefined) return readNamed(scanner);
  const value = exactNumber(number);
  if (value === undefined) throw new ParseError();
  return literal(value);
}

/** A key, or one of the two splats. */
type Step = { readonly key: Expr; readonly isIndex: boolean } | ".*" | "[*]";

function readStep(scanner: Scanner): Step | undefined {
  if (scanner.take("["))
    return scanner.within("]", () => (scanner.take("*") ? "[*]" : { key: readExpression(scanner), isIndex: true }));
  if (scanner.text.startsWith("...", scanner.at) || !scanner.take(".")) return undefined;
  if (scanner.take("*")) return ".*";
  const digits = scanner.match(DIGITS);
  const key: Expr = digits ? literal(Number(digits)) : { kind: "literal", value: scanner.name(), dotted: true };
  return { key, isIndex: false };
}

function readTerm(scanner: Scanner): Expr {
  const operator = scanner.peek();
  if (operator === "-" || operator === "!") {
    scanner.at++;
    scanner.deeper();
    return { kind: "operation", operator, parts: [readTerm(scanner)] };
  }
  let term = readValue(scanner);
  /** The keys of the innermost `[*]`, which takes all that follows. */
  let full: Expr[] | undefined;
  /** Those of the older `.*`, which ends at a bracket. */
  let legacy: Expr[] | undefined;
  for (let step = readStep(scanner); step !== undefined; step = readStep(scanner)) {
    scanner.deeper();
    if (typeof step === "string") {
      if (legacy && step === ".*") throw new ParseError();
      const keys: Expr[] = [];
      if (full) full.push({ kind: "splat", of: ELEMENT, keys });
      else term = { kind: "splat", of: term, keys };
      [full, legacy] = step === "[*]" ? [keys, undefined] : [full, keys];
      continue;
    }
    if (step.isIndex) legacy = undefined;
    const keys = legacy ?? full;
    if (keys) keys.push(step.key);
    else term = { kind: "member", of: term, key: step.key };
  }
  return term;
}

/** Operands, joined by the operators from a level on. */
function readOperation(scanner: Scanner, loosest: number): Expr {
  const { depth } = scanner;
  let left = readTerm(scanner);
  for (;;) {
    const next = scanner.peek();
    const isNext = (operator: string): boolean => scanner.text.startsWith(operator, scanner.at);
    const level = next === "\n" || next === "," ? -1 : OPERATORS.findIndex((operators) => operators.some(isNext));
    const operator = level < loosest ? undefined : OPERATORS[level]?.find(isNext);
    if (operator === undefined) break;
    scanner.at += operator.length;
    scanner.deeper();
    left = { kind: "operation", operator, parts: [left, readOperation(scanner, level + 1)] };
  }
  scanner.depth = depth;
  return left;
}

export function readExpression(scanner: Scanner): Expr {
  scanner.deeper();
  let expression = readOperation(scanner, 0);
  if (scanner.take("?")) {
    const yes = readExpression(scanner);
    scanner.expect(":");
    expression = { kind: "operation", operator: "?", parts: [expression, yes, readExpression(scanner)] };
  }
  scanner.depth--;
  return expression;
}
