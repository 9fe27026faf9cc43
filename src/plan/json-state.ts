import { inModule, instanceKey } from "./address.ts";
import { strings } from "./configuration.ts";
import { MOST_DEPTH, tooDeep, type ParsedJson } from "./json.ts";
import type { Plan, StateResource } from "./plan.ts";
import { child, children, entries, isObject, stringAt, type Maybe, type Value, type ValueObject } from "./value.ts";

type ToValue = ParsedJson["toValue"];

class LazyResource implements StateResource {
  readonly address: string;
  readonly type: string;

  constructor(
    private readonly raw: ValueObject,
    address: string,
    module: string,
    private readonly toValue: ToValue,
  ) {
    // Terraform 0.12 leaves the module and the key out of these addresses.
    const key = raw.index === undefined || address.endsWith("]") ? "" : instanceKey(raw.index);
    this.address = inModule(module === "" || address.startsWith("module.") ? "" : module, address) + key;
    this.type = typeof raw.type === "string" ? raw.type : "";
  }

  get values(): Value {
    return this.toValue(child(this.raw, "values"));
  }
  get sensitive(): Value {
    return this.toValue(child(this.raw, "sensitive_values"));
  }
  get dependsOn(): string[] {
    return strings(child(this.raw, "depends_on"));
  }
}

/** Reads `prior_state`. It only adds evidence, so a part with another shape is passed over. */
export function readState(raw: Maybe, toValue: ToValue): Pick<Plan, "state" | "priorOutputs"> {
  const state: StateResource[] = [];
  const visit = (module: Maybe, depth: number): void => {
    if (depth > MOST_DEPTH) throw tooDeep();
    const address = stringAt(module, "address") ?? "";
    for (const resource of children(child(module, "resources")))
      if (isObject(resource) && typeof resource.address === "string")
        state.push(new LazyResource(resource, resource.address, address, toValue));
    for (const inner of children(child(module, "child_modules"))) visit(inner, depth + 1);
  };
  const values = child(raw, "values");
  visit(child(values, "root_module"), 0);
  const outputs = entries(child(values, "outputs")).map(
    ([name, output]) =>
      [
        String(name),
        { value: toValue(child(output, "value")), sensitive: child(output, "sensitive") === true },
      ] as const,
  );
  return { state, priorOutputs: isObject(raw) ? new Map(outputs) : undefined };
}
