import { once } from "../common/collections.ts";
import type { Block } from "../hcl/hcl.ts";
import type { Namespace } from "../hcl/scope.ts";
import { integerOf, stringOf } from "../hcl/values/convert.ts";
import type { Provenance } from "../hcl/values/provenance.ts";
import { entriesOf, Invalid, isMapping, isSequence, number, object, provenanceOf } from "../hcl/values/value.ts";
import { string, traced, tuple, unknown, type HclValue, type Unknown } from "../hcl/values/value.ts";
import { instanceKey, keyValue } from "../plan/address.ts";

/** How a block is repeated. OpenTofu's `enabled` gives one instance or none. */
export type Repetition = "count" | "for_each" | "enabled";

export function repetitionOf({ attributes, blocks }: Block): Repetition | undefined {
  if (attributes.has("count")) return "count";
  if (attributes.has("for_each")) return "for_each";
  return blocks.some((one) => one.type === "lifecycle" && one.attributes.has("enabled")) ? "enabled" : undefined;
}

/** The instances of a block, by their keys as an address writes them, each with its `each.value`. */
export interface Instances {
  readonly kind: "instances";
  readonly values: ReadonlyMap<string, HclValue>;
  /** What decides which keys there are. */
  readonly from: Provenance | undefined;
}

/** A plan with more would not fit in memory. */
const MAX_COUNT = 1_000_000;

/** `value` is that of the `count`, the `for_each` or the `enabled`. Throws Invalid if Terraform would refuse it. */
export function instancesOf(repetition: Repetition, value: HclValue): Instances | Unknown {
  if (value.kind === "unknown") return value;
  const made = (pairs: [string, HclValue][], from = provenanceOf(value)): Instances => ({
    kind: "instances",
    values: new Map(pairs),
    from,
  });
  if (repetition === "enabled") return made(stringOf(value) === "true" ? [["", value]] : []);
  if (repetition === "count") {
    const length = integerOf(value);
    if (length < 0 || length > MAX_COUNT) throw new Invalid();
    return made(Array.from({ length }, (_, index) => [instanceKey(index), value]));
  }
  if (isMapping(value))
    return made(
      entriesOf(value).map(([key, one]) => [instanceKey(key), one]),
      value.from,
    );
  // A set that comes from a plan has lost its type, so a list is taken for one.
  if (!isSequence(value)) throw new Invalid();
  if (value.gap) return unknown(value.gap, "for_each", [value]);
  return made(value.elements.map((one) => [instanceKey(stringOf(one)), traced(one, value.from)]));
}

/** `each` or `count`, as an instance sees it. */
export function namesOfInstance(instances: Instances | Unknown, key: string): Map<string, HclValue> {
  const step = keyValue(key);
  if (step === undefined) return new Map();
  if (typeof step === "number") return new Map([["count", object([["index", number(step)]])]]);
  const own = string(step);
  const value =
    instances.kind === "unknown"
      ? unknown(instances.gap, "each.value", [instances, own])
      : (instances.values.get(key) ?? unknown({ cause: "error" }, "each.value", [own]));
  return new Map([["each", object(Object.entries({ key: own, value }))]]);
}

export const wholeOf = (one: HclValue | Namespace): HclValue => (one.kind === "namespace" ? one.whole() : one);

/** A repeated block as expressions see it: a list for `count`, and a map for `for_each`. */
export function collectionOf(
  repetition: Repetition,
  { values, from }: Instances,
  instance: (key: string) => HclValue | Namespace,
): Namespace {
  const members = (): [string, HclValue][] =>
    [...values.keys()].map((key) => [String(keyValue(key)), wholeOf(instance(key))]);
  return {
    kind: "namespace",
    member(name) {
      const key = instanceKey(repetition === "count" ? Number(name) : name);
      if (!values.has(key)) throw new Invalid();
      return instance(key);
    },
    whole: once(() =>
      traced(repetition === "count" ? tuple(members().map(([, one]) => one)) : object(members()), from),
    ),
  };
}
