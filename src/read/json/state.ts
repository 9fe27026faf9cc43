import { inModule, instanceKey } from "../../plan/address.ts";
import { strings } from "../../plan/configuration.ts";
import type { Unparsed } from "./entry.ts";
import type { PlanJson } from "./skip.ts";
import { MAX_DEPTH, tooDeep } from "../../plan/json.ts";
import type { Plan, StateResource } from "../../plan/plan.ts";
import { child, children, entries, isObject, stringAt, type Maybe, type Value } from "../../plan/value.ts";

/** Terraform 0.12 leaves the module and the key out of these addresses. */
const fullAddress = (module: string, address: string, index?: Maybe): string =>
  inModule(address.startsWith("module.") ? "" : module, address) + (address.endsWith("]") ? "" : instanceKey(index));

/** Its values are wanted late or never. */
class LazyResource implements StateResource {
  #values: Maybe;

  constructor(
    readonly address: string,
    readonly type: string,
    private readonly entry: Pick<Unparsed, "values" | "members">,
    private readonly toValue: PlanJson["toValue"],
  ) {}

  get values(): Value {
    return (this.#values ??= this.entry.values());
  }
  get sensitive(): Value {
    return this.toValue(child(this.entry.members, "sensitive_values"));
  }
  get dependsOn(): string[] {
    return strings(child(this.entry.members, "depends_on"));
  }
}

function readResource(part: Value, module: string, { toValue, unparsed }: PlanJson): StateResource | undefined {
  const entry = unparsed(part);
  if (entry?.isNoOp === false) return new LazyResource(fullAddress(module, entry.address), entry.type, entry, toValue);
  const members = entry?.whole() ?? part;
  const address = stringAt(members, "address");
  if (address === undefined) return undefined;
  const values = (): Value => toValue(child(members, "values"));
  const type = stringAt(members, "type") ?? "";
  return new LazyResource(fullAddress(module, address, child(members, "index")), type, { values, members }, toValue);
}

/** Reads `prior_state`. It only adds evidence, so a part with another shape is passed over. */
export function readState(raw: Maybe, json: PlanJson): Pick<Plan, "state" | "priorOutputs"> {
  const state: StateResource[] = [];
  const visit = (module: Maybe, depth: number): void => {
    if (depth > MAX_DEPTH) throw tooDeep();
    const address = stringAt(module, "address") ?? "";
    for (const part of children(child(module, "resources"))) {
      const resource = readResource(part, address, json);
      if (resource) state.push(resource);
    }
    for (const inner of children(child(module, "child_modules"))) visit(inner, depth + 1);
  };
  const values = child(raw, "values");
  visit(child(values, "root_module"), 0);
  const outputs = entries(child(values, "outputs")).map(
    ([name, output]) =>
      [
        String(name),
        { value: json.toValue(child(output, "value")), sensitive: child(output, "sensitive") === true },
      ] as const,
  );
  return { state, priorOutputs: isObject(raw) ? new Map(outputs) : undefined };
}
