import type { BlockConfig, Body, Expression, ModuleConfig } from "../plan/configuration.ts";
import type { SourceModule } from "../configuration/load/module.ts";
import { blocksNamed, dynamicContent, elementsOf, referencesOf, type Block, type Expr } from "../hcl/hcl.ts";

/** The references of each iterator's `for_each`, which stand in for the iterator. */
type Iterators = ReadonlyMap<string, readonly string[]>;

function expressionOf(expr: Expr, iterators: Iterators = new Map()): Expression {
  const references = referencesOf(expr).flatMap(
    (reference) => iterators.get(reference.split(/[.[]/)[0] ?? "") ?? reference,
  );
  return { references, constant: expr.kind === "literal" ? expr.value : undefined };
}

function bodyOf(block: Block, outer: Iterators): Body {
  if (block.type !== "dynamic") {
    const attributes = [...block.attributes].map(
      ([name, { expression }]) => [name, expressionOf(expression, outer)] as const,
    );
    return withDynamicBlocks(new Map(attributes), block, outer);
  }
  const { content, iterator } = dynamicContent(block);
  const repeated = block.attributes.get("for_each")?.expression;
  const forEach = repeated ? expressionOf(repeated, outer) : { references: [] };
  const inner = content ? bodyOf(content, new Map([...outer, [iterator, forEach.references]])) : [];
  return new Map([...inner, ["for_each", forEach]]);
}

/** A plan leaves `dynamic` blocks out, wherever they are nested. */
function withDynamicBlocks(body: Body, block: Block, iterators: Iterators): Body {
  const kinds = block.blocks.map(({ type, labels }) => (type === "dynamic" ? (labels[0] ?? "") : type));
  const isOwn = (name: string): boolean =>
    !/^(lifecycle|provisioner|connection)$/.test(name) && (!body.has(name) || Array.isArray(body.get(name)));
  const blocks = [...new Set(kinds)]
    .filter(isOwn)
    .map((name) => [name, blocksNamed(block, name).map((inner) => bodyOf(inner, iterators))] as const);
  return new Map([...body, ...blocks]);
}

function enrichResource(config: BlockConfig, block: Block | undefined): BlockConfig {
  if (block === undefined) return config;
  const triggers = elementsOf(blocksNamed(block, "lifecycle")[0]?.attributes.get("replace_triggered_by"));
  return {
    ...config,
    body: withDynamicBlocks(config.body, block, new Map()),
    triggers: triggers.map((trigger) => expressionOf(trigger)),
  };
}

/** The plan's configuration, with what only the source has: locals, `dynamic` blocks and `replace_triggered_by`. */
export function enrich(config: ModuleConfig, source: SourceModule): ModuleConfig {
  const readable = [...source.locals].filter(
    ([, { expression }]) => expression.kind !== "opaque" || expression.parts.length > 0,
  );
  return {
    ...config,
    locals: new Map(readable.map(([name, { expression }]) => [name, expressionOf(expression)])),
    resources: new Map(
      [...config.resources].map(([address, own]) => [address, enrichResource(own, source.resources.get(address))]),
    ),
  };
}
