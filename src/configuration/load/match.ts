import { splitAddress } from "../../plan/address.ts";
import type { Body, Expression, ModuleConfig } from "../../plan/configuration.ts";
import { keyOf, textOf, type Maybe, type Value } from "../../plan/value.ts";
import type { SourceModule } from "./module.ts";
import { blocksNamed, partsOf, referencesOf, type Block, type Expr } from "../../hcl/hcl.ts";

const META = new Set(["count", "for_each", "depends_on", "provider", "providers", "source", "version"]);

/** The objects that references name. Versions of Terraform differ in how much of the rest they list. */
function targetsOf(references: readonly string[]): string {
  const targets = references.map((reference) => {
    const names = splitAddress(reference).map(({ name }) => name);
    // A name on its own refers to nothing: it is a keyword, such as the type in `convert(x, number)`.
    return names.length < 2 || /^(count|each|path|self|terraform|tofu|ephemeral)$/.test(names[0] ?? "")
      ? ""
      : names.slice(0, names[0] === "data" ? 3 : 2).join(".");
  });
  return [...new Set(["", ...targets])].sort().join();
}

/** A literal, or a list or map of them. */
function constantIn(expr: Expr): Maybe {
  if (expr.kind === "literal") return expr.value;
  const parts =
    expr.kind === "tuple" || expr.kind === "object"
      ? partsOf(expr).map((part) => part && constantIn(part))
      : [undefined];
  if (!parts.every((part) => part !== undefined)) return undefined;
  if (expr.kind === "tuple") return parts;
  return Object.fromEntries(
    parts.flatMap((key, index) => (index % 2 === 0 ? [[textOf(key) ?? "", parts[index + 1] ?? null]] : [])),
  );
}

const spelled = (value: Value): string => keyOf(value).normalize().replaceAll("\\r\\n", "\\n");

function expressionMatches(planned: Expression, written: Expr | undefined): boolean {
  if (written === undefined) return false;
  // A syntax error hides what the attribute refers to.
  if (written.kind === "opaque" && written.parts.length === 0) return true;
  const constant = planned.constant === undefined ? undefined : constantIn(written);
  if (constant !== undefined) return spelled(constant) === spelled(planned.constant ?? null);
  return targetsOf(planned.references) === targetsOf(referencesOf(written));
}

/** A plan lists no meta-argument. Releases add those, so a module call's inputs are told by its variables. */
function bodyMatches(body: Body, block: Block | undefined, isListable = (name: string) => !META.has(name)): boolean {
  if (block === undefined) return false;
  const isListed = (name: string): boolean =>
    body.has(name) || !isListable(name) || block.attributes.get(name)?.expression.kind !== "literal";
  const entriesMatch = [...body].every(([name, entry]) => {
    const written = block.attributes.get(name)?.expression;
    const blocks = blocksNamed(block, name).filter(({ type }) => type !== "dynamic");
    // Some attributes may be written as blocks, and in JSON every block looks like an attribute.
    if (!Array.isArray(entry)) return blocksNamed(block, name).length > 0 || expressionMatches(entry, written);
    return (
      written !== undefined ||
      (blocks.length === entry.length && entry.every((inner, index) => bodyMatches(inner, blocks[index])))
    );
  });
  return entriesMatch && [...block.attributes.keys()].every(isListed);
}

/**
 * Whether the source is what the plan was made from, as far as the plan's own copy of the configuration can show.
 * What a partial module lacks may be in a file that was not read.
 */
export function matchesPlan(source: SourceModule, planned: ModuleConfig, isPartial: boolean): boolean {
  const { resources, calls, outputs } = source;
  const isExcused = (blocks: ReadonlyMap<string, Block>, name: string): boolean => isPartial && !blocks.has(name);
  // A data source inside a `check` block is the plan's alone.
  const isInSource = (address: string): boolean =>
    resources.has(address) || !(isPartial || /^(data|ephemeral)\./.test(address));
  return (
    [...resources.keys()].every((address) => planned.resources.has(address)) &&
    [...planned.resources].every(
      ([address, { body }]) => !isInSource(address) || bodyMatches(body, resources.get(address)),
    ) &&
    [...calls.keys()].every((name) => planned.calls.has(name)) &&
    [...planned.calls].every(
      ([name, { body, module }]) =>
        isExcused(calls, name) || bodyMatches(body, calls.get(name), (input) => module.variables.has(input)),
    ) &&
    [...planned.outputs].every(
      ([name, output]) =>
        isExcused(outputs, name) || expressionMatches(output, outputs.get(name)?.attributes.get("value")?.expression),
    )
  );
}
