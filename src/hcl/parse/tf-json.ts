import { parseJsonDocument } from "../../plan/json.ts";
import { child, children, entries, isList, isObject, isScalar, type Maybe, type Value } from "../../plan/value.ts";
import { literal, type Attribute, type Block, type Expr, type SourceFile, type Span } from "../hcl.ts";
import { parseExpression, parseTemplate } from "./body.ts";
import { ParseError } from "./scanner.ts";

/** How many labels each kind of block has. Without a schema, any other key reads as an attribute. */
const TOP_LEVEL: Readonly<Record<string, number>> = {
  resource: 2,
  data: 2,
  module: 1,
  variable: 1,
  output: 1,
  locals: 0,
  provider: 1,
  terraform: 0,
  moved: 0,
  import: 0,
  removed: 0,
};
const NESTED: Readonly<Record<string, number>> = { dynamic: 1, lifecycle: 0, content: 0 };
/** Arguments whose strings are expressions, not templates. */
const BARE = new Set(["depends_on", "ignore_changes", "replace_triggered_by", "type", "iterator"]);

/** Only a block can hold a `dynamic` block. */
function holdsDynamic(value: Value): boolean {
  const isDynamic = (one: Value): boolean => (isList(one) ? one.some(isDynamic) : child(one, "for_each") !== undefined);
  return children(child(value, "dynamic")).some(isDynamic) || children(value).some(holdsDynamic);
}

class JsonReader {
  #at = 0;
  #line = 1;

  constructor(
    private readonly text: string,
    private readonly file: SourceFile,
  ) {}

  /** Keys are visited in the order of the text, so one pass finds their lines. */
  #find(key: string): Span {
    const found = this.text.indexOf(JSON.stringify(key), this.#at);
    for (; this.#at < found; this.#at++) if (this.text[this.#at] === "\n") this.#line++;
    if (found >= 0) this.#at++;
    return { file: this.file, line: this.#line, endLine: this.#line };
  }

  #expression(value: Value, read: (text: string) => Expr): Expr {
    if (typeof value === "string") return read(value);
    if (isList(value)) return { kind: "tuple", parts: value.map((inner) => this.#expression(inner, read)) };
    if (isScalar(value)) return literal(value);
    const pairs = entries(value).map(([key, inner]): [Expr, Expr] => {
      this.#find(String(key));
      return [read(String(key)), this.#expression(inner, read)];
    });
    return { kind: "object", entries: pairs };
  }

  #blocks(type: string, labels: readonly string[], missing: number, value: Maybe, span: Span): Block[] {
    if (isList(value)) return value.flatMap((one) => this.#blocks(type, labels, missing, one, span));
    if (!isObject(value)) return [];
    if (missing === 0) return [this.body(type, labels, value, span)];
    return Object.entries(value).flatMap(([label, inner]) =>
      label === "//" ? [] : this.#blocks(type, [...labels, label], missing - 1, inner, this.#find(label)),
    );
  }

  body(type: string, labels: readonly string[], value: Value, span: Span): Block {
    const kinds = type === "" ? TOP_LEVEL : type === "locals" ? {} : NESTED;
    const attributes = new Map<string, Attribute>();
    const blocks: Block[] = [];
    for (const [step, inner] of entries(value)) {
      const name = String(step);
      const own = this.#find(name);
      const isAddress = /^(from|to)$/.test(name) && /^(moved|import|removed)$/.test(type);
      const isBare = isAddress || (BARE.has(name) && (name === "type" ? type === "variable" : type !== "locals"));
      const isKnownBlock = Object.hasOwn(kinds, name) && (name !== "content" || type === "dynamic");
      const isBlock =
        isKnownBlock || (!["", "locals", "variable", "output", "module"].includes(type) && holdsDynamic(inner));
      const read = isBare ? parseExpression : type === "variable" ? literal : parseTemplate;
      if (isBlock) blocks.push(...this.#blocks(name, [], kinds[name] ?? 0, inner, own));
      else if (name !== "//") attributes.set(name, { ...own, expression: this.#expression(inner, read) });
    }
    return { ...span, type, labels, attributes, blocks };
  }
}

/** Reads a `.tf.json` file as `parseHcl` reads a `.tf` file. */
export function parseTfJson(file: SourceFile): Block {
  const text = file.text.replace(/^\uFEFF/, "");
  const root = parseJsonDocument(text);
  if (root === undefined) throw new ParseError();
  return new JsonReader(text, file).body("", [], root, { file, line: 1, endLine: 1 });
}
