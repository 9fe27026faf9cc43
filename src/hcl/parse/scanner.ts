/** The text is not HCL as we know it, or nests too deeply. */
export class ParseError extends Error {}

/** Deeper expressions are refused, so that everything else may recurse. Each operator or step of a chain is a level. */
const MAX_DEPTH = 200;

const NAME = /[A-Za-z_\x80-\uffff][\w\x80-\uffff-]*/y;
/** A comment that runs to the end of its line leaves the line break. */
const SPACE = /[ \t\r]+|(?:#|\/\/)[^\n]*/y;

/** A position in HCL's native syntax. What reads a token first passes over space and comments. */
export class Scanner {
  at = 0;
  depth = 0;
  /** Within brackets, a line break is only space. */
  isBracketed = false;
  #space = { start: 0, end: 0 };

  constructor(readonly text: string) {}

  /** Where the last token ends, however much space has been passed over since. */
  get taken(): number {
    return this.at === this.#space.end ? this.#space.start : this.at;
  }

  /** The next character that is no space, or "" at the end. */
  peek(overLines = this.isBracketed): string {
    const start = this.taken;
    for (;;) {
      const next = this.text.charAt(this.at);
      if (next === "\n" && overLines) this.at++;
      else if (next === "/" && this.text[this.at + 1] === "*") this.at = this.#past("*/", this.at + 2);
      else if (!" \t\r#/".includes(next) || this.here(SPACE) === undefined) {
        this.#space = { start, end: this.at };
        return next;
      }
    }
  }

  #past(end: string, from: number): number {
    const at = this.text.indexOf(end, from);
    if (at < 0) throw new ParseError();
    return at + end.length;
  }

  /** Takes what a sticky pattern matches at this very position. */
  here(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.at);
    return pattern.test(this.text) ? this.text.slice(start, (this.at = pattern.lastIndex)) : undefined;
  }

  match(pattern: RegExp): string | undefined {
    this.peek();
    return this.here(pattern);
  }

  take(token: string): boolean {
    this.peek();
    const isThere = this.text.startsWith(token, this.at);
    if (isThere) this.at += token.length;
    return isThere;
  }

  expect(token: string): void {
    if (!this.take(token)) throw new ParseError();
  }

  name(): string {
    const name = this.match(NAME);
    if (name === undefined) throw new ParseError();
    return name;
  }

  /** Takes a word, unless it is only the start of a name. */
  keyword(word: string): boolean {
    const start = this.at;
    if (this.match(NAME) === word) return true;
    this.at = start;
    return false;
  }

  deeper(): void {
    if (++this.depth > MAX_DEPTH) throw new ParseError();
  }

  /** Reads up to a closing token, and takes that. */
  within<T>(closing: string, read: () => T): T {
    const outer = this.isBracketed;
    this.isBracketed = true;
    const content = read();
    this.expect(closing);
    this.isBracketed = outer;
    return content;
  }
}
