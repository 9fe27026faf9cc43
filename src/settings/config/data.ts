import { isAlias, isMap, isNode, isScalar, isSeq, type Alias, type Node, type YAMLMap } from "yaml";
import { code } from "../../messages/prose.ts";
import { QUOTE_STARS, type Fault } from "./faults.ts";

/** Aliases of aliases multiply, so a few lines could otherwise fill the memory. */
const MAX_GROWTH = 20;
const ALWAYS_ALLOWED = 100_000;

const isMapping = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The library's own conversion, and its check for repeated keys, take quadratic time. */
class Converter {
  readonly faults: Fault[] = [];
  readonly #anchors = new Map<string, { value: unknown; size: number }>();
  #size = 0;

  constructor(private readonly mostSize: number) {}

  convert(node: unknown): unknown {
    if (isAlias(node)) return this.#resolve(node);
    if (!isNode(node)) return null;
    const start = this.#size++;
    const value = this.#content(node);
    if (node.anchor !== undefined) this.#anchors.set(node.anchor, { value, size: this.#size - start });
    return value;
  }

  #content(node: Node): unknown {
    if (isMap(node)) return this.#mapping(node);
    if (isSeq(node)) return node.items.map((item) => this.convert(item));
    const value = isScalar(node) ? node.value : null;
    if (typeof value === "string") this.#size += value.length;
    return value;
  }

  #resolve(alias: Alias): unknown {
    const target = this.#anchors.get(alias.source);
    // YAML reads `*_table` as an alias.
    if (!target) return this.#fail(alias, `${code(`*${alias.source}`)} names no YAML anchor. ${QUOTE_STARS}`);
    if (this.#size > this.mostSize) return null;
    this.#size += target.size;
    if (this.#size <= this.mostSize) return target.value;
    return this.#fail(alias, "Its YAML aliases expand too far. Write the values out.");
  }

  #mapping({ items }: YAMLMap): object {
    const own = new Map<string, unknown>();
    const merged = new Map<string, unknown>();
    for (const { key, value } of items) {
      const [name, inner] = [String(this.convert(key)), this.convert(value)];
      if (own.has(name)) this.#fail(key, "This is not valid YAML. A key appears twice. Join the two.");
      else if (name !== "<<") own.set(name, inner);
      else for (const [field, one] of this.#toMerge(key, inner)) if (!merged.has(field)) merged.set(field, one);
    }
    return Object.fromEntries([...merged, ...own]);
  }

  #toMerge(key: unknown, value: unknown): [string, unknown][] {
    const sources: unknown[] = [value].flat();
    if (sources.every(isMapping)) return sources.flatMap((source) => Object.entries(source));
    if (this.faults.length === 0) this.#fail(key, "`<<` merges what is no mapping. Write the values out.");
    return [];
  }

  #fail(node: unknown, message: string): null {
    this.faults.push({ offset: (isNode(node) ? node.range?.[0] : undefined) ?? 0, message });
    return null;
  }
}

/** What a YAML node stands for, with aliases and merge keys resolved, in time and space linear in its text. */
export function dataOf(contents: unknown, textLength: number): { data: unknown; faults: readonly Fault[] } {
  const converter = new Converter(ALWAYS_ALLOWED + MAX_GROWTH * textLength);
  return { data: converter.convert(contents), faults: converter.faults };
}
