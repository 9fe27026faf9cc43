import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Node, type Scalar } from "yaml";
import { exactNumber } from "./decimal.ts";
import { MAX_DEPTH } from "./json.ts";
import type { Value } from "./value.ts";

const MAX_LENGTH = 1_000_000;
/** Plain scalars that YAML 1.1 and 1.2 read differently. They equal only themselves. */
const AMBIGUOUS =
  /^(y|n|yes|no|on|off|[-+]?0[\dxob][\da-f_]*|[-+]?\d[\d.]*[_:][\d_:.]*|\d{4}-\d\d?-\d\d?([Tt ].*)?|[-+]?\.(inf|nan))$/i;

class Converter {
  readonly #anchors = new Map<string, { value: Value; size: number; height: number }>();
  #size = 0;
  /** The greatest depth under the node being read, with its aliases written out. */
  #deepest = 0;

  /** Aliases may repeat each other, and a short text would then stand for a huge value. */
  constructor(private readonly mostSize: number) {}

  convert(node: unknown, depth: number): Value {
    if (isAlias(node)) {
      const target = this.#anchors.get(node.source);
      this.#size += target?.size ?? Infinity;
      if (target === undefined || this.#size > this.mostSize) throw new RangeError("The aliases do not resolve.");
      this.#reach(depth + target.height);
      return target.value;
    }
    if (!isNode(node)) return null;
    const [start, deepestBeside] = [this.#size, this.#deepest];
    this.#size += 1 + (node.tag?.length ?? 0);
    this.#deepest = 0;
    this.#reach(depth);
    const plain = this.#content(node, depth);
    const value = node.tag === undefined ? plain : { [node.tag]: plain };
    const [size, height] = [this.#size - start, this.#deepest - depth];
    if (node.anchor !== undefined) this.#anchors.set(node.anchor, { value, size, height });
    this.#reach(deepestBeside);
    return value;
  }

  #reach(depth: number): void {
    if (depth > MAX_DEPTH) throw new RangeError("The document is too deep.");
    this.#deepest = Math.max(this.#deepest, depth);
  }

  #content(node: Node, depth: number): Value {
    if (isSeq(node)) return node.items.map((item) => this.convert(item, depth + 1));
    if (isMap(node)) {
      const pairs = node.items.map(({ key, value }) => [this.#key(key), this.convert(value, depth + 1)] as const);
      if (new Set(pairs.map(([key]) => key)).size < pairs.length) throw new RangeError("A key is repeated.");
      return Object.fromEntries(pairs);
    }
    const { value, source = "", type } = node as Scalar;
    this.#size += source.length;
    if (type === "PLAIN" && AMBIGUOUS.test(source)) return { unquoted: source };
    if (typeof value === "number") return exactNumber(source) ?? source;
    return typeof value === "boolean" || value === null ? value : source;
  }

  #key(key: unknown): string {
    if (!isScalar(key) || key.tag !== undefined) throw new RangeError("A key is no plain scalar.");
    this.#size += key.source?.length ?? 0;
    return key.source ?? "";
  }
}

/** The documents of a YAML text, with exact numbers, or undefined if it is not plain, valid YAML. */
export function parseYamlDocuments(text: string): Value[] | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  try {
    // The library's own check for repeated keys takes quadratic time.
    const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, logLevel: "silent" });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    const converter = new Converter(10 * text.length + 1000);
    return documents.map(({ contents }) => converter.convert(contents, 0));
  } catch {
    return undefined;
  }
}
