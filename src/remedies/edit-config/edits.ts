import { cursorAt } from "../../diff/diff.ts";
import { blocksNamed, endOf, rangeOfMember, type Block } from "../../hcl/hcl.ts";
import { comment, hclArgument, hclBlock, quoted } from "../../hcl/print.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, children, textOf, valueAt, type Maybe, type Path, type Value } from "../../plan/value.ts";
import type { Site } from "../../rules/site.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import type { Edit, EnclosingBlock } from "../remedy.ts";
import { isBlockList, storedAt, writtenMembers, type Argument } from "./arguments.ts";

/** The arguments by which a reader tells nested blocks of one kind apart. */
const LABELS = ["name", "device_name", "key", "id"];

/** The source's block for a planned one, where only one can be meant. A set's order is not the source's. */
function sourceBlock(parent: Block | undefined, name: string, planned: Maybe): Block | undefined {
  const all = parent ? blocksNamed(parent, name) : [];
  const agrees = ({ attributes }: Block): boolean =>
    [...attributes].every(([own, { expression }]) => {
      return expression.kind !== "literal" || textOf(expression.value) === textOf(child(planned, own));
    });
  const [only, rival] = all.length > 1 ? all.filter(agrees) : all;
  return rival || all.some(({ type }) => type === "dynamic") ? undefined : only;
}

/** Writes the arguments of one instance as its state has them. */
export class StoredWriter {
  constructor(
    private readonly lookup: Lookup,
    private readonly secrets: Secrets,
    private readonly resource: ResourceChange,
  ) {}

  /** `value` is HCL to write in place of the stored value. */
  edit(argument: Argument, value?: string): Edit {
    const { form, path, site } = argument;
    const depth = path.length - (form === "block" ? 2 : 1);
    const name = String(path[depth]);
    const within: EnclosingBlock[] = [];
    let parent = this.lookup.block(this.resource.address);
    for (let at = 0; at < depth; at += 2) {
      within.push({ name: String(path[at]), label: this.#label(argument, at + 2), hasMore: true });
      parent = sourceBlock(parent, String(path[at]), valueAt(this.resource.after, path.slice(0, at + 2)));
    }
    const stored = storedAt(this.resource, argument);
    if (form === "value") {
      const [text, range] = [`${name} = ${value ?? hclArgument(stored)}`, parent && rangeOfMember(parent, name)];
      return stored === null && value === undefined
        ? { range, within, text: "", instead: text }
        : { range, within, text };
    }
    const planned = valueAt(this.resource.after, path.slice(0, depth + 1));
    const blocks = form === "block" && stored !== null ? [stored] : children(stored);
    const text = this.#blocks(site, blocks, planned, path.slice(0, depth + 1)).join("\n");
    const range =
      form === "blocks"
        ? parent && rangeOfMember(parent, name)
        : site.kind === "removed"
          ? parent && endOf(parent)
          : sourceBlock(parent, name, valueAt(this.resource.after, path))?.range;
    if (text !== "") return { range, within, text };
    const label = form === "block" ? this.#label(argument, path.length) : undefined;
    return { range, within, text, instead: comment(`Remove the ${name} block${label ? ` with ${label}` : ""}.`) };
  }

  /** What tells a planned block from its siblings, if it has any. */
  #label(argument: Argument, length: number): string | undefined {
    const [path, beforePath] = [argument.path.slice(0, length), argument.beforePath.slice(0, length)];
    if (children(valueAt(this.resource.after, path.slice(0, -1))).length < 2) return undefined;
    const block = valueAt(this.resource.after, path);
    for (const name of [...LABELS, ...Object.keys(block ?? {})]) {
      const [text, at] = [child(block, name), cursorAt(this.resource, [...path, name], [...beforePath, name])];
      if (typeof text === "string" && text !== "" && !this.secrets.inValue(this.resource, at))
        return `${name} = ${quoted(text)}`;
    }
    return undefined;
  }

  #blocks(site: Site, blocks: readonly Value[], planned: Maybe, path: Path): string[] {
    return blocks.map((block) => {
      const members = writtenMembers(site, block, planned, path);
      const isNested = ([name, value]: [string, Value]): boolean =>
        isBlockList(this.lookup.plannedConfig(this.resource.address), site, [...path, name], [value]);
      const values = members.filter((one) => !isNested(one)).map(([name, value]) => `${name} = ${hclArgument(value)}`);
      const nested = members.filter(isNested).flatMap(([name, value]) => {
        const inner = children(planned).flatMap((one) => children(child(one, name)));
        return this.#blocks(site, children(value), inner, [...path, name]);
      });
      return hclBlock(String(path.at(-1)), [...values, ...nested]);
    });
  }
}
