import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Node, type Scalar } from "yaml";
import { exactNumber } from "./decimal.ts";
import { MAX_DEPTH } from "./json.ts";
import { isList, isObject, type Value } from "./value.ts";

const MAX_LENGTH = 1_000_000;
/** Plain scalars that YAML 1.1 and 1.2 read differently. They equal only themselves. */
const AMBIGUOUS =
  /^(y|n|yes|no|on|off|[-+]?0[\dxob][\da-f_]*|[-+]?\d[\d.]*[_:][\d_:.]*|\d{4}-\d\d?-\d\d?([Tt ].*)?|[-+]?\.(inf|nan))$/i;

export type YamlProblem = "noAnchor" | "tooLarge" | "tooDeep" | "repeatedKey" | "badMerge";

interface Rules {
  /** Aliases may repeat each other, and a short text would then stand for a huge value. */
  readonly maxSize: number;
  scalar(node: Scalar): Value;
  /** Without it, a key is read as a value is, and `<<` merges. */
  key?(node: unknown): string;
  tagged?(tag: string, value: Value): Value;
  /** If it returns, the conversion goes on. */
  fail(problem: YamlProblem, node: unknown): null;
}

/** Turns nodes into values in linear time. The library's conversion, and its check for repeated keys, are quadratic. */
export class YamlConverter {
  readonly #anchors = new Map<string, { value: Value; size: number; height: number }>();
  #size = 0;
  /** The greatest depth under the node being read, with its aliases written out. */
  #deepest = 0;

  constructor(private readonly rules: Rules) {}

  convert(node: unknown, depth = 0): Value {
    const { rules } = this;
    if (isAlias(node)) {
      const target = this.#anchors.get(node.source);
      if (target === undefined) return rules.fail("noAnchor", node);
      if ((this.#size += target.size) > rules.maxSize) return rules.fail("tooLarge", node);
      this.#deepest = Math.max(this.#deepest, depth + target.height);
      return depth + target.height > MAX_DEPTH ? rules.fail("tooDeep", node) : target.value;
    }
    if (!isNode(node)) return null;
    if (depth > MAX_DEPTH) return rules.fail("tooDeep", node);
    const [start, deepestBeside] = [this.#size, this.#deepest];
    this.#size += 1 + (node.tag?.length ?? 0);
    this.#deepest = depth;
    const plain = this.#content(node, depth + 1);
    const value = node.tag !== undefined && rules.tagged ? rules.tagged(node.tag, plain) : plain;
    const [size, height] = [this.#size - start, this.#deepest - depth];
    if (node.anchor !== undefined) this.#anchors.set(node.anchor, { value, size, height });
    this.#deepest = Math.max(this.#deepest, deepestBeside);
    return value;
  }

  #content(node: Node, depth: number): Value {
    if (isSeq(node)) return node.items.map((item) => this.convert(item, depth));
    if (!isMap(node)) {
      this.#size += (node as Scalar).source?.length ?? 0;
      return this.rules.scalar(node as Scalar);
    }
    // A key of its own wins over a merged one, and an earlier merge over a later.
    const [own, merged] = [new Map<string, Value>(), new Map<string, Value>()];
    for (const { key, value } of node.items) {
      const written = this.rules.key?.(key);
      this.#size += written?.length ?? 0;
      const name: unknown = written ?? this.convert(key, depth);
      const inner = this.convert(value, depth);
      if (own.has(String(name))) this.rules.fail("repeatedKey", key);
      else if (name !== "<<" || written !== undefined) own.set(String(name), inner);
      else
        for (const source of isList(inner) ? inner : [inner]) {
          if (!isObject(source)) this.rules.fail("badMerge", key);
          else for (const [field, one] of Object.entries(source)) if (!merged.has(field)) merged.set(field, one);
        }
    }
    return Object.fromEntries([...merged, ...own]);
  }
}

function fail(): never {
  throw new RangeError();
}

const AS_WRITTEN: Omit<Rules, "maxSize"> = {
  scalar({ value, source = "", type }) {
    if (type === "PLAIN" && AMBIGUOUS.test(source)) return { unquoted: source };
    if (typeof value === "number") return exactNumber(source) ?? source;
    return typeof value === "boolean" || value === null ? value : source;
  },
  key: (key) => (isScalar(key) && key.tag === undefined ? (key.source ?? "") : fail()),
  tagged: (tag, value) => ({ [tag]: value }),
  fail,
};

/** The documents of a YAML text, with exact numbers, or undefined if it is not plain, valid YAML. */
export function parseYamlDocuments(text: string): Value[] | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  try {
    const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, logLevel: "silent" });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    const converter = new YamlConverter({ ...AS_WRITTEN, maxSize: 10 * text.length + 1000 });
    return documents.map(({ contents }) => converter.convert(contents));
  } catch {
    return undefined;
  }
}
