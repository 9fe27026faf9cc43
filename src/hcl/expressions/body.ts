import { unique } from "../../common/collections.ts";
import { blocksNamed, dynamicContent, type Attribute, type Block, type Expr } from "../hcl.ts";
import { withNames, type Scope } from "../scope.ts";
import { joinProvenance, type Provenance } from "../values/provenance.ts";
import { Invalid, NULL, object, traced, tuple, unknown, type HclValue, type Unknown } from "../values/value.ts";
import { attempt, errorValue, orUnknown } from "./errors.ts";
import { evaluate } from "./evaluate.ts";
import { anyElement, elementsIn, type Element } from "./loops.ts";

interface BlockInstance {
  readonly block: Block;
  readonly scope: Scope;
  /** What the `for_each` of its `dynamic` block is made from. */
  readonly from?: Provenance | undefined;
}

interface Expansion {
  readonly instances: BlockInstance[];
  readonly from?: Provenance | undefined;
}

const META_ARGUMENTS = new Set([
  "count",
  "for_each",
  "depends_on",
  "provider",
  "lifecycle",
  "provisioner",
  "connection",
]);

/** In a `.tf.json` file, a nested block is written as an object, and several as a list of them. */
function jsonBlocks(
  type: string,
  attribute: Attribute | undefined,
  expr: Expr | undefined = attribute?.expression,
): Block[] {
  if (attribute === undefined || attribute.range) return [];
  if (expr?.kind === "tuple") return expr.parts.flatMap((part) => jsonBlocks(type, attribute, part));
  if (expr?.kind !== "object") return [];
  const attributes = expr.entries.flatMap(([key, expression]): [string, Attribute][] =>
    key.kind === "literal" && typeof key.value === "string" && key.value !== "//"
      ? [[key.value, { ...attribute, expression }]]
      : [],
  );
  return [{ ...attribute, type, labels: [], attributes: new Map(attributes), blocks: [] }];
}

function expandDynamic(dynamic: Block, scope: Scope): Expansion | Unknown {
  const { content, iterator } = dynamicContent(dynamic);
  if (content === undefined) return errorValue(new Invalid());
  const bound = ({ key, value }: Element, outer: Scope): Scope =>
    withNames(
      outer,
      new Map([
        [
          iterator,
          object([
            ["key", key],
            ["value", value],
          ]),
        ],
      ]),
    );
  const collection = memberOfBody(dynamic, "for_each", scope);
  if (collection.kind === "unknown") {
    const element = anyElement(collection, scope);
    return unknown(collection.gap, "dynamic", [collection, membersOf(content, bound(element, element.inner))]);
  }
  const elements = attempt(() => elementsIn(collection, scope));
  if (elements instanceof Invalid) return errorValue(elements);
  const { from } = collection;
  return { instances: elements.map((element) => ({ block: content, scope: bound(element, scope), from })), from };
}

const valueOf = ({ instances, from }: Expansion): HclValue =>
  traced(tuple(instances.map((one) => traced(membersOf(one.block, one.scope), one.from))), from);

function expand(block: Block, name: string, scope: Scope): Expansion | Unknown {
  const written = [...jsonBlocks(name, block.attributes.get(name)), ...blocksNamed(block, name)];
  const all = written.map((one) =>
    one.type === "dynamic" ? expandDynamic(one, scope) : { instances: [{ block: one, scope }] },
  );
  const gap = all.find((one) => "gap" in one)?.gap;
  if (gap)
    return unknown(
      gap,
      "blocks",
      all.map((one) => ("gap" in one ? one : valueOf(one))),
    );
  return {
    instances: all.flatMap((one) => ("gap" in one ? [] : one.instances)),
    from: joinProvenance(all.map(({ from }) => from)),
  };
}

/** An argument's value, or the nested blocks of that name as a tuple of objects. An error gives an unknown value. */
export function memberOfBody(block: Block, name: string, scope: Scope): HclValue {
  scope.spend(1);
  if (blocksNamed(block, name).length > 0) {
    const expansion = expand(block, name, scope);
    return "gap" in expansion ? expansion : valueOf(expansion);
  }
  const attribute = block.attributes.get(name);
  return attribute ? orUnknown(() => evaluate(attribute.expression, scope)) : NULL;
}

function membersOf(block: Block, scope: Scope, leftOut?: ReadonlySet<string>): HclValue {
  const nested = block.blocks.map(({ type, labels }) => (type === "dynamic" ? (labels[0] ?? type) : type));
  const names = unique([...block.attributes.keys(), ...nested]).filter((name) => !leftOut?.has(name));
  return object(names.map((name) => [name, memberOfBody(block, name, scope)]));
}

/** All that a block sets, without its meta-arguments. */
export const bodyOf = (block: Block, scope: Scope): HclValue => membersOf(block, scope, META_ARGUMENTS);
