import { exactNumber } from "../../plan/decimal.ts";
import { MAX_DEPTH, tooDeep } from "../../plan/json.ts";
import type { Scalar } from "../../plan/value.ts";
import { readQuoted } from "./quoted.ts";
import type { Rows } from "./rows.ts";

/** The HCL-like text in which Terraform 0.12 and later show a change. */

export type Marker = "+" | "-" | "~" | " ";

export type Node =
  | { readonly kind: "scalar"; readonly value: Scalar; readonly text: string }
  /** `hidden` is a secret, or anything else that is not a value. */
  | { readonly kind: "unknown" | "hidden" }
  | { readonly kind: "object" | "list" | "json"; readonly entries: readonly Entry[]; readonly hidesSome: boolean }
  | { readonly kind: "lines"; readonly lines: readonly { readonly marker: Marker; readonly text: string }[] };

export interface Entry {
  readonly marker: Marker;
  /** An element has none. `key` is a name in quotes, as a map's is. */
  readonly role: "element" | "attribute" | "key" | "block";
  readonly name: string;
  /** What follows the name of a block. */
  readonly label?: string | undefined;
  readonly from: Node;
  /** What follows `->`. */
  readonly to?: Node | undefined;
  readonly forces: boolean;
  /** Terraform says that only its marking as sensitive changes. */
  readonly isRemarked: boolean;
}

const CLOSERS = { object: "}", list: "]", json: ")" } as const;
const HIDDEN: Node = { kind: "hidden" };
const NULL: Node = { kind: "scalar", value: null, text: "null" };
const WORDS = new Map<string, Scalar>([
  ["null", null],
  ["true", true],
  ["false", false],
]);
const EQUALS = /= (?:["{[(\d]|-\d|<<|true|false|null|jsonencode\()/;
const BLOCK = /[\p{L}\d_-]+ (?=(?:"(?:[^"\\]|\\.){0,999}" )?(?:\{\}?|\(known after apply\))(?: [-#]|$))/uy;
const FORCES = /forces? replacement/;

const indentOf = (line: string): number => line.length - line.trimStart().length;

export class Parser {
  #line = "";
  #at = 0;
  /** Where the name of the entry that is being read starts. */
  #column = 0;
  #depth = 0;
  #forces = false;

  constructor(private readonly rows: Rows) {}

  /** The body of a resource, whose opening line has been read. */
  body(): Node {
    return this.#container("object");
  }

  /** One attribute or output, which starts on this line. */
  attribute(line: string): Entry {
    return this.#entry(line, true, false);
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#line)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  /** Whether the line ends here, or with a comment. */
  #ends(): boolean {
    const rest = this.#take(/,? *(?:#.*)?$/sy);
    if (rest !== undefined && FORCES.test(rest)) this.#forces = true;
    return rest !== undefined;
  }

  #entry(line: string, isNamed: boolean, isRemarked: boolean): Entry {
    const [outerForces, outerColumn] = [this.#forces, this.#column];
    [this.#line, this.#at, this.#forces] = [line, indentOf(line), false];
    const marker = (this.#take(/[-+~] /y)?.charAt(0) ?? " ") as Marker;
    // An empty key without quotes leaves the `=` as the first thing on its line.
    this.#column = line[this.#at] === "=" ? outerColumn + 4 : this.#at;
    const head = isNamed ? this.#head() : { role: "element" as const, name: "" };
    let from = this.#value();
    let to = this.#take(/(?: # forces replacement)? +-> +/y) === undefined ? undefined : this.#value();
    if (FORCES.test(this.#line.slice(this.#at))) this.#forces = true;
    // A type change that ends in an unknown or a null has two arrows.
    if (to && this.#take(/ +-> +/y) !== undefined) to = this.#value();
    if (!this.#ends()) {
      // What a later release or a log's masking makes of one line is no reason to refuse the plan.
      if (this.#line !== line || /[[{(]$/.test(line)) throw this.rows.damaged();
      [from, to] = [HIDDEN, undefined];
    }
    const entry = { marker, ...head, from, to, forces: this.#forces, isRemarked };
    [this.#forces, this.#column] = [outerForces, outerColumn];
    return entry;
  }

  #quoted(): string | undefined {
    const found = readQuoted(this.#line, this.#at);
    if (found) this.#at = found.end;
    return found?.text;
  }

  #head(): Pick<Entry, "role" | "name" | "label"> {
    const key = this.#quoted();
    if (key !== undefined && this.#take(/ += +/y) !== undefined) return { role: "key", name: key };
    const start = this.#at;
    const block = key === undefined ? this.#take(BLOCK) : undefined;
    if (block !== undefined) {
      const label = this.#quoted();
      this.#take(/ /y);
      return { role: "block", name: block.trimEnd(), label };
    }
    // Before 1.4, the keys of an object have no quotes, whatever they hold.
    const rest = this.#line.slice(start);
    const equals = EQUALS.test(rest) ? rest.search(EQUALS) : rest.indexOf("= ");
    if (key !== undefined || equals < 0) throw this.rows.damaged();
    this.#at = start + equals + 2;
    return { role: "attribute", name: rest.slice(0, equals).trim() };
  }

  #value(): Node {
    const start = this.#at;
    const text = this.#quoted();
    if (text !== undefined) return { kind: "scalar", value: text, text: this.#line.slice(start, this.#at) };
    if (this.#take(/\(known after apply\)/y) !== undefined) return { kind: "unknown" };
    if (this.#take(/\(write-only attribute[a-z, ]{0,20}\)/y) !== undefined) return NULL;
    if (this.#take(/\([a-z -]{1,40}\)/y) !== undefined) return HIDDEN;
    if (this.#take(/<<[-~]?EOT/y) !== undefined) return this.#heredoc();
    const opener = this.#take(/[{[]|jsonencode\(/y);
    if (opener !== undefined) return this.#opened(opener === "{" ? "object" : opener === "[" ? "list" : "json");
    const word = this.#take(/[\w.+-]+/y) ?? "";
    const value = WORDS.has(word) ? WORDS.get(word) : exactNumber(word);
    return value === undefined ? HIDDEN : { kind: "scalar", value, text: word };
  }

  #opened(kind: keyof typeof CLOSERS): Node {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    const node = this.#ends() ? this.#container(kind) : this.#inline(kind);
    this.#depth--;
    return node;
  }

  /** `{}`, `[]` or `jsonencode({})` */
  #inline(kind: keyof typeof CLOSERS): Node {
    const entries: Entry[] = [];
    if (kind === "json") {
      const from = this.#value();
      const to = this.#take(/ +-> +/y) === undefined ? undefined : this.#value();
      entries.push({ marker: to ? "~" : " ", role: "element", name: "", from, to, forces: false, isRemarked: false });
    }
    if (this.#line[this.#at++] !== CLOSERS[kind]) throw this.rows.damaged();
    return { kind, entries, hidesSome: false };
  }

  #container(kind: keyof typeof CLOSERS): Node {
    const entries: Entry[] = [];
    let [hidesSome, isSecret, isRemarked] = [false, false, false];
    for (let line = this.rows.next(); line !== undefined; line = this.rows.next()) {
      const indent = indentOf(line);
      const isKey = kind === "object" && /^[^"]*= /.test(line);
      if (line[indent] === CLOSERS[kind] && !isKey) {
        [this.#line, this.#at] = [line, indent + 1];
        return isSecret && entries.length === 0 ? HIDDEN : { kind, entries, hidesSome };
      }
      if (line[indent] !== "#" || isKey) {
        entries.push(this.#entry(line, kind === "object", isRemarked));
        isRemarked = false;
      } else if (line.endsWith(" hidden)")) {
        hidesSome = true;
        // Their place in a list matters: an element that passes them has moved.
        if (kind === "list")
          entries.push({ marker: " ", role: "element", name: "", from: HIDDEN, forces: false, isRemarked: false });
      } else {
        isSecret ||= line.includes("will not be displayed");
        isRemarked ||= line.includes("The value is unchanged");
      }
    }
    throw this.rows.damaged();
  }

  /** Its text is indented further than the `EOT` that ends it, so no line of it can pass for anything else. */
  #heredoc(): Node {
    const column = this.#column;
    if (!this.#ends()) throw this.rows.damaged();
    const raw: string[] = [];
    for (let line = this.rows.raw(); line !== undefined; line = this.rows.raw()) {
      const indent = indentOf(line);
      if (indent > column + 2 || !line.startsWith("EOT", indent)) {
        if (indent < column && indent < line.length) break;
        raw.push(line);
        continue;
      }
      [this.#line, this.#at] = [line.trimEnd(), indent + "EOT".length];
      const lines = raw.map((text) => {
        const marker = text.slice(0, indent + 4).trim() || " ";
        if (marker !== "+" && marker !== "-" && marker !== " ") throw this.rows.damaged();
        return { marker, text: text.slice(indent + 4) } as const;
      });
      return { kind: "lines", lines };
    }
    throw this.rows.damaged();
  }
}
