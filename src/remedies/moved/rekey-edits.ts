import { attributesWithin, referencesOf, type Attribute, type Block } from "../../hcl/hcl.ts";
import type { SourceModule } from "../../configuration/load/module.ts";
import type { Edit } from "../remedy.ts";
import { asciiQuoted } from "./blocks.ts";
import type { Keys } from "./keys.ts";

/** These name a block as a whole, or by an address and not by an expression. */
const ADDRESSES = /^(moved|import|removed)$/;

const patternOf = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** An edit for each place where an argument refers to something. Undefined unless its text shows just those. */
function replacing(
  attribute: Attribute,
  reference: string,
  pattern: string,
  replace: (index?: string) => string,
): Edit[] | undefined {
  const { range, expression } = attribute;
  const count = referencesOf(expression).filter(
    (one) => one.startsWith(reference) && !/[\w-]/.test(one.charAt(reference.length)),
  ).length;
  if (count === 0) return [];
  if (range === undefined) return undefined;
  const found = [
    ...range.file.text.slice(range.start, range.end).matchAll(new RegExp(`(?<![\\w.-])${pattern}(?![\\w-])`, "g")),
  ];
  if (found.length !== count) return undefined;
  return found.map(({ 0: text, 1: index, index: at }) => {
    const own = { ...range, start: range.start + at, end: range.start + at + text.length };
    return { range: own, text: replace(index), form: "inline", isInSummary: true };
  });
}

/** The edits that turn a `count` into a `for_each`, and keep what refers to its instances as it was. */
export function rekeyEdits(module: SourceModule, block: Block, keys: Keys): Edit[] | undefined {
  const [old, fresh] = keys.replaces;
  const name = [...(block.type === "module" ? ["module"] : []), ...block.labels].join(".");
  const count = block.attributes.get("count");
  const others = [...module.files.values()]
    .flatMap(({ blocks }) => blocks)
    .filter((one) => one !== block && !ADDRESSES.test(one.type));
  const outside = (index: string | undefined): string => {
    const key = keys.byIndex.get(Number(index));
    return key === undefined
      ? keys.asList(name) + (index === undefined ? "" : `[${index}]`)
      : `${name}[${asciiQuoted(key)}]`;
  };
  const ofOther = (other: Block): (Edit[] | undefined)[] => {
    const waits = other.attributes.get("depends_on");
    const triggers = other.blocks.find(({ type }) => type === "lifecycle")?.attributes.get("replace_triggered_by");
    return attributesWithin(other).map((one) => {
      const edits = replacing(one, name, `${patternOf(name)}(?:\\[(\\d+)\\])?`, outside);
      if (one !== waits && one !== triggers) return edits;
      return one.range?.file.text.slice(one.range.start, one.range.end).includes(`${name}[`) ? undefined : [];
    });
  };
  const edits = [
    count?.range && [{ range: count.range, text: `for_each = ${keys.forEach}`, isInSummary: true }],
    ...attributesWithin(block).map((one) => replacing(one, "count.index", patternOf(old), () => fresh)),
    ...others.flatMap(ofOther),
  ];
  return edits.every((some) => some !== undefined) ? edits.flat() : undefined;
}
