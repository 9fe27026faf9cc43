import type { Attribute } from "../hcl/hcl.ts";
import { moduleAddress, moduleCalls, type Segment } from "../plan/address.ts";
import type { Expression, ModuleConfig } from "../plan/configuration.ts";
import type { Plan } from "../plan/plan.ts";
import type { Maybe } from "../plan/value.ts";
import type { SourceModule } from "./load/module.ts";
import type { Title } from "./reads.ts";

/** A configuration as its source has it, as a plan has it, or both. Each takes the address of a module instance. */
export interface Modules {
  sourceOf(module: string): SourceModule | undefined;
  moduleConfig?(module: string): ModuleConfig | undefined;
}

/** The expression that gives a name its value. */
export interface Definition {
  readonly kind: "local" | "input" | "default" | "output";
  /** The module instance in which it is evaluated. */
  readonly module: string;
  /** For an input: the call's instance, which gives `each` and `count`. */
  readonly call?: Segment;
  readonly title: Title;
  readonly written: Attribute | undefined;
  readonly planned: Expression | undefined;
}

/** A root variable gets its value from outside the configuration. A gap is a name whose definition is not at hand. */
export type Resolved = Definition | { readonly kind: "root-variable" | "gap" };

const GAP: Resolved = { kind: "gap" };

const defined = (definition: Definition): Resolved => ((definition.written ?? definition.planned) ? definition : GAP);

export function resolveLocal(modules: Modules, module: string, name: string): Resolved {
  const [written, planned] = [modules.sourceOf(module), modules.moduleConfig?.(module)];
  const title = { name: `local.${name}` };
  return defined({
    kind: "local",
    module,
    title,
    written: written?.locals.get(name),
    planned: planned?.locals?.get(name),
  });
}

export function resolveOutput(modules: Modules, module: string, name: string): Resolved {
  const written = modules.sourceOf(module)?.outputs.get(name)?.attributes.get("value");
  const planned = modules.moduleConfig?.(module)?.outputs.get(name);
  return defined({ kind: "output", module, title: { name: `output.${name}` }, written, planned });
}

export function resolveDefault(modules: Modules, module: string, name: string): Resolved {
  const written = modules.sourceOf(module)?.variables.get(name)?.attributes.get("default");
  const variable = modules.moduleConfig?.(module)?.variables.get(name);
  // The plan leaves out a default of null, and a variable with neither a value nor a default cannot be planned.
  const planned = variable && { constant: variable.default ?? null, references: [] };
  return defined({ kind: "default", module, title: { name: "default", within: `var.${name}` }, written, planned });
}

/** Whether a variable takes its default in place of null. */
export function refusesNull(modules: Modules, module: string, name: string): boolean {
  const nullable = modules.sourceOf(module)?.variables.get(name)?.attributes.get("nullable")?.expression;
  return nullable?.kind === "literal" && (nullable.value === false || nullable.value === "false");
}

export function resolveVariable(modules: Modules, module: string, name: string): Resolved {
  const calls = moduleCalls(module);
  const call = calls.pop();
  if (call === undefined) return { kind: "root-variable" };
  const parent = moduleAddress(calls);
  const block = modules.sourceOf(parent)?.calls.get(call.name);
  const config = modules.moduleConfig?.(parent)?.calls.get(call.name);
  if (block === undefined && config === undefined) return GAP;
  const [written, listed] = [block?.attributes.get(name), config?.body.get(name)];
  const planned = Array.isArray(listed) ? undefined : listed;
  const isNull =
    planned?.constant === null || (written?.expression.kind === "literal" && written.expression.value === null);
  if ((written ?? listed) === undefined || (isNull && refusesNull(modules, module, name)))
    return resolveDefault(modules, module, name);
  const title = { name, within: moduleAddress([...calls, call].map((one) => ({ ...one, key: "" }))) };
  return defined({ kind: "input", module: parent, call, title, written, planned });
}

/**
 * The value of a constant, or of the one variable that a plan's expression refers to. The plan does not show what
 * surrounds a reference, so only a constant is sure to be the expression's own value.
 */
export function constantOf(modules: Modules & { readonly plan: Plan }, expression: Expression, module: string): Maybe {
  if (expression.constant !== undefined) return expression.constant;
  const [, name] = /^var\.([\w-]+)$/.exec(expression.references.join()) ?? [];
  if (name === undefined) return undefined;
  if (module === "" && modules.plan.variables.has(name)) return modules.plan.variables.get(name);
  const resolved = (module === "" ? resolveDefault : resolveVariable)(modules, module, name);
  return "planned" in resolved && resolved.planned ? constantOf(modules, resolved.planned, resolved.module) : undefined;
}

/** How many definitions may lead from one to the next. Much more would overflow the stack. */
export const MAX_DEPTH = 200;

/** Works out something about each definition once, and ends a cycle or too long a chain. */
export class Memo<T> {
  readonly #known = new Map<unknown, T>();
  readonly #open = new Set<unknown>();

  constructor(private readonly stopped: (why: "cycle" | "depth") => T) {}

  get(id: unknown, work: () => T): T {
    if (this.#known.has(id)) return this.#known.get(id) as T;
    if (this.#open.has(id)) return this.stopped("cycle");
    if (this.#open.size >= MAX_DEPTH) return this.stopped("depth");
    this.#open.add(id);
    try {
      const result = work();
      this.#known.set(id, result);
      return result;
    } finally {
      this.#open.delete(id);
    }
  }
}
