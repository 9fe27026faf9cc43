import { MAX_DEPTH, resolveLocal, resolveVariable, type Resolved } from "../../configuration/resolve.ts";
import { referencesOf, traversalOf, type Attribute, type Block, type Span } from "../../hcl/hcl.ts";
import type { Lookup } from "../../judge/lookup.ts";
import { withoutKeys } from "../../plan/address.ts";

/** Where a value is really set, when an argument only passes it on. */
export interface ValueDefinition {
  readonly name: string;
  readonly span: Attribute | Block;
  readonly kind: "variable" | "local" | "input";
  /** The module that reads it. */
  readonly module: string;
}

interface Reference {
  readonly scope: string;
  readonly name: string;
}

/** `var.x` or `local.x`, with nothing around it. */
function plainReference({ expression }: Attribute): Reference | undefined {
  const only = expression.kind === "template" && expression.parts.length === 1 ? expression.parts[0] : expression;
  const traversal = only && only.kind !== "splat" ? traversalOf(only) : undefined;
  const key = traversal?.keys.length === 1 ? traversal.keys[0] : undefined;
  return traversal && key?.kind === "literal" && typeof key.value === "string"
    ? { scope: traversal.name, name: key.value }
    : undefined;
}

/** Follows an argument through locals and module inputs, for as long as each passes the value on unchanged. */
export function definitionOf(lookup: Lookup, inModule: string, argument: Attribute): ValueDefinition | undefined {
  let [module, attribute]: [string, Attribute | undefined] = [withoutKeys(inModule), argument];
  let definition: ValueDefinition | undefined;
  for (let step = 0; attribute && step < MAX_DEPTH; step++) {
    const { scope, name }: Reference = plainReference(attribute) ?? { scope: "", name: "" };
    if (scope !== "local" && scope !== "var") break;
    const source = lookup.sourceOf(module);
    const resolved: Resolved = (scope === "var" ? resolveVariable : resolveLocal)(lookup, module, name);
    const variable = resolved.kind === "root-variable" ? source?.variables.get(name) : undefined;
    if (variable) return { name, span: variable, kind: "variable", module };
    if (!("written" in resolved)) break;
    // A default is overridden by adding the input to the call.
    const isDefault: boolean = resolved.kind === "default";
    attribute = isDefault ? undefined : resolved.written;
    const span = isDefault ? lookup.blockOrCall(module) : attribute;
    // A value that depends on the call's instance has no one place.
    if (!span || (attribute && referencesOf(attribute.expression).some((one) => /^(each|count)\./.test(one)))) break;
    definition = { name, span, kind: resolved.kind === "local" ? "local" : "input", module };
    module = resolved.module;
  }
  return definition;
}

/** Whether `init` fetched a file, so that an edit of it would not last. */
export const isDownloaded = (span: Span | undefined): boolean =>
  span !== undefined && !span.file.inRepository && /(^|\/)\.terraform\//.test(span.file.path);
