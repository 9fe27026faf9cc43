import {
  elementsOf,
  entriesOf,
  gapIn,
  isMapping,
  isSequence,
  NULL,
  object,
  string,
  traced,
  tuple,
  unknown,
  type HclValue,
} from "../../hcl/values/value.ts";
import type { Config } from "./config.ts";

/** The `inputs` of one file, and how those that win over it are merged with them. */
export interface Layer {
  readonly inputs: HclValue;
  readonly isDeep?: boolean;
}

/** The one that wins comes first. */
export function inputLayers(config: Config): Layer[] {
  const failure = config.failure();
  if (failure) return [{ inputs: failure }];
  const included = config
    .includes()
    .flatMap(({ config: one, strategy }) =>
      one && strategy !== "no_merge" ? { inputs: one.inputs(), isDeep: strategy === "deep" } : [],
    );
  return [{ inputs: config.inputs() }, ...included.reverse()];
}

/** Maps are merged key by key, and lists are joined. */
function deepMerge(under: HclValue, over: HclValue): HclValue {
  if (isSequence(under) && isSequence(over))
    return traced(tuple([...elementsOf(under), ...elementsOf(over)]), under.from, over.from);
  if (isMapping(under) && isMapping(over)) {
    const merged = new Map(entriesOf(under));
    for (const [name, value] of entriesOf(over)) merged.set(name, deepMerge(merged.get(name) ?? NULL, value));
    return object(merged);
  }
  const mayMerge = (value: HclValue): boolean => "gap" in value;
  const gap = [under, over].find((value) => value.kind === "unknown")?.gap;
  return gap && mayMerge(under) && mayMerge(over) ? unknown(gap, "deep merge", [under, over]) : over;
}

/** Undefined if no file sets it. */
export function inputIn(layers: readonly Layer[], name: string): HclValue | undefined {
  let value: HclValue | undefined;
  for (const [index, { inputs, isDeep }] of layers.entries()) {
    if (value && !isDeep) continue;
    if (!isMapping(inputs)) {
      // An unknown layer may set it, or leave it to any of those below.
      const below = inputIn(layers.slice(index + 1), name) ?? NULL;
      const own = unknown(gapIn(inputs) ?? { cause: "error" }, "input", [string(name), inputs, below]);
      return value ? deepMerge(own, value) : own;
    }
    const member = inputs.attributes.get(name);
    const own = member && traced(member, inputs.from);
    value = own && value ? deepMerge(own, value) : (value ?? own);
  }
  return value;
}

/** All the inputs, or one unknown value if their names are not all known. */
export function mergedInputs(layers: readonly Layer[]): HclValue {
  const all = layers.map(({ inputs }) => inputs);
  const other = all.find((inputs) => !isMapping(inputs));
  if (other)
    return unknown(gapIn(other) ?? { cause: "error" }, `inputs ${layers.map(({ isDeep }) => isDeep).join()}`, all);
  const names = new Set(all.filter(isMapping).flatMap(({ attributes }) => [...attributes.keys()]));
  return object([...names].map((name) => [name, inputIn(layers, name) ?? NULL]));
}
