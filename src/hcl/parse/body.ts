import type { Attribute, Block, Expr, SourceFile, Span } from "../hcl.ts";
import { readExpression } from "./expression.ts";
import { Scanner, ParseError } from "./scanner.ts";
import { Template } from "./template.ts";

/** Each may read to the end of the file before it fails. */
const MAX_FAULTS = 20;
const UNREAD: Expr = { kind: "opaque", parts: [] };
/** The start of a line that begins an attribute or a block, or ends a block. */
const NEXT_MEMBER = /\n[ \t]*[\w}]/g;

class BodyReader {
  readonly #scanner: Scanner;
  #faults = 0;
  #line = 1;
  #lineStart: number;
  #lineEnd: number;

  constructor(private readonly file: SourceFile) {
    this.#scanner = new Scanner(file.text);
    this.#scanner.at = this.#lineStart = Number(file.text.startsWith("\uFEFF"));
    this.#lineEnd = file.text.indexOf("\n");
  }

  /** The scanner's line. It is never asked for an earlier one. */
  #currentLine(): number {
    for (; this.#lineEnd >= 0 && this.#lineEnd < this.#scanner.at; this.#line++) {
      this.#lineStart = this.#lineEnd + 1;
      this.#lineEnd = this.file.text.indexOf("\n", this.#lineStart);
    }
    return this.#line;
  }

  #span(line: number, start: number): Span {
    const { file } = this;
    return { file, line, endLine: this.#currentLine(), range: { file, start, end: this.#scanner.taken } };
  }

  block(type: string, labels: readonly string[], line: number, start: number, closing: "}" | ""): Block {
    const scanner = this.#scanner;
    const attributes = new Map<string, Attribute>();
    const blocks: Block[] = [];
    scanner.deeper();
    while (scanner.peek(true) !== closing) {
      const own = this.#currentLine();
      const [from, indent] = [scanner.at, scanner.at - this.#lineStart];
      const name = scanner.name();
      if (scanner.take("=")) {
        const expression = this.#value(indent);
        attributes.set(name, { ...this.#span(own, from), expression });
      } else blocks.push(this.block(name, this.#labels(), own, from, "}"));
    }
    scanner.expect(closing);
    scanner.depth--;
    return { ...this.#span(line, start), type, labels, attributes, blocks };
  }

  #labels(): string[] {
    const scanner = this.#scanner;
    const labels: string[] = [];
    while (!scanner.take("{")) {
      const quoted = scanner.take('"') ? new Template(scanner, readExpression).quoted() : undefined;
      const label = quoted === undefined ? scanner.name() : quoted.kind === "literal" && quoted.value;
      if (typeof label !== "string") throw new ParseError();
      labels.push(label);
    }
    return labels;
  }

  #value(indent: number): Expr {
    const scanner = this.#scanner;
    const { at, depth } = scanner;
    try {
      const expression = readExpression(scanner);
      if ("\n}".includes(scanner.peek())) return expression;
      throw new ParseError();
    } catch (error) {
      if (!(error instanceof ParseError) || ++this.#faults > MAX_FAULTS) throw error;
      Object.assign(scanner, { at: this.#endOfMember(at, indent), depth, isBracketed: false });
      return UNREAD;
    }
  }

  /** Goes by the indentation, as nothing else of an attribute that is not understood can be trusted. */
  #endOfMember(from: number, indent: number): number {
    NEXT_MEMBER.lastIndex = from;
    for (let found = NEXT_MEMBER.exec(this.file.text); found !== null; found = NEXT_MEMBER.exec(this.file.text)) {
      const own = found[0].length - "\n}".length;
      if (own < indent || (own === indent && !found[0].endsWith("}"))) return found.index;
    }
    return this.file.text.length;
  }
}

/**
 * Reads a file into one block without a type. An attribute with syntax that is not known is opaque, and the rest still
 * counts. Throws a ParseError if the blocks themselves cannot be told.
 */
export function parseHcl(file: SourceFile): Block {
  return new BodyReader(file).block("", [], 1, 0, "");
}

function parseAll(text: string, read: (scanner: Scanner) => Expr): Expr {
  const scanner = new Scanner(text);
  scanner.isBracketed = true;
  try {
    const expression = read(scanner);
    return scanner.peek() === "" ? expression : UNREAD;
  } catch (error) {
    if (error instanceof ParseError) return UNREAD;
    throw error;
  }
}

/** The two things that a string of a `.tf.json` file may hold. */
export const parseExpression = (text: string): Expr => parseAll(text, readExpression);
export const parseTemplate = (text: string): Expr =>
  parseAll(text, (scanner) => new Template(scanner, readExpression).whole());
