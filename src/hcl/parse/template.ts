import type { Expr } from "../hcl.ts";
import { ParseError, type Scanner } from "./scanner.ts";
import { dedent, joinParts, leadingSpace, withoutTrailingSpace, type Part } from "./template-parts.ts";

type ReadExpression = (scanner: Scanner) => Expr;

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };
/** What may end a stretch of text, and the escapes that only look like it. */
const IN_QUOTES = /\$\$\{|%%\{|[$%]\{|\\.|["\n]/g;
const IN_LINES = /\$\$\{|%%\{|[$%]\{|\n/g;
const LINE = /[^\n]*/y;

function unescape(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(/\\(?:u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8}|.)/g, (escape) => {
    const point = parseInt(escape.slice(2), 16);
    const character = point <= 0x10ffff ? String.fromCodePoint(point) : ESCAPES[escape.slice(1)];
    if (character === undefined) throw new ParseError();
    return character;
  });
}

/** The names that a `for` binds, after the keyword and up to its collection. */
export function readBound(scanner: Scanner): string[] {
  const names = [scanner.name()];
  if (scanner.take(",")) names.push(scanner.name());
  if (!scanner.keyword("in")) throw new ParseError();
  return names;
}

/** Reads one template. Each method starts just after what opens it. */
export class Template {
  readonly #parts: Part[] = [];
  #stripsNext = false;

  constructor(
    private readonly scanner: Scanner,
    private readonly readExpression: ReadExpression,
  ) {}

  quoted(): Expr {
    if (this.#readLine(IN_QUOTES, unescape) !== '"') throw new ParseError();
    return joinParts(this.#parts, this.scanner);
  }

  /** It starts at the line break after its marker, and leaves the one after its last line. */
  heredoc(marker: string, isIndented: boolean): Expr {
    const { scanner } = this;
    for (let start = ++scanner.at; scanner.here(LINE)?.trim() !== marker; start = scanner.at) {
      scanner.at = start;
      if (this.#readLine(IN_LINES, String) === "") throw new ParseError();
    }
    if (isIndented) dedent(this.#parts);
    return joinParts(this.#parts, scanner);
  }

  /** All of the scanner's text, as a template file or a string of a `.tf.json` file is. */
  whole(): Expr {
    while (this.#readLine(IN_LINES, String) !== "");
    return joinParts(this.#parts, this.scanner);
  }

  /** Gives what ended it: a quote, a line break, or "" at the end of the text. */
  #readLine(stops: RegExp, decode: (text: string) => string): string {
    const { scanner } = this;
    for (let start = scanner.at; ;) {
      stops.lastIndex = scanner.at;
      const found = stops.exec(scanner.text)?.[0] ?? "";
      scanner.at = found === "" ? scanner.text.length : stops.lastIndex;
      const opens = found === "${" || found === "%{";
      if (!opens && found.length > 1) continue;
      const raw = scanner.text.slice(start, scanner.at - (found === "\n" ? 0 : found.length));
      const text = decode(raw.includes("{") ? raw.replace(/([$%])\1\{/g, "$1{") : raw);
      if (text !== "")
        this.#parts.push({ kind: "text", text: this.#stripsNext ? text.slice(leadingSpace(text)) : text });
      this.#stripsNext = false;
      if (!opens) return found;
      scanner.within("}", () => {
        this.#sequence(found === "%{");
      });
      start = scanner.at;
    }
  }

  #sequence(isDirective: boolean): void {
    const { scanner } = this;
    const before = this.#parts.at(-1);
    if (scanner.take("~") && before?.kind === "text") before.text = withoutTrailingSpace(before.text);
    this.#parts.push(
      isDirective ? this.#directive(scanner.name()) : { kind: "value", expr: this.readExpression(scanner) },
    );
    this.#stripsNext = scanner.take("~");
  }

  #directive(kind: string): Part {
    const { scanner } = this;
    if (kind === "if") return { kind, expr: this.readExpression(scanner) };
    if (kind === "for") return { kind, names: readBound(scanner), expr: this.readExpression(scanner) };
    if (kind === "else" || kind === "endif" || kind === "endfor") return { kind };
    throw new ParseError();
  }
}
