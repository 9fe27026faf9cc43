import type { Namespace } from "../../hcl/scope.ts";
import {
  Invalid,
  isMapping,
  object,
  opaque,
  provenanceOf,
  traced,
  type Gap,
  type HclValue,
} from "../../hcl/values/value.ts";

export const knownText = (value: HclValue | undefined): string | undefined =>
  value?.kind === "string" ? value.value : undefined;

export const isTrue = (value: HclValue | undefined): boolean => value?.kind === "bool" && value.value;

/** Undefined also if it is null, which Terragrunt takes as not set. */
export function memberOf(value: HclValue | undefined, name: string): HclValue | undefined {
  const member = value && isMapping(value) ? value.attributes.get(name) : undefined;
  return member && member.kind !== "null" ? traced(member, value?.from) : undefined;
}

/** What comes from a file that cannot be evaluated. It equals no other value, since that file may have been edited. */
export function unresolved(gap: Gap, ...causes: readonly HclValue[]): HclValue {
  return traced(opaque(gap), ...causes.map(provenanceOf));
}

export function namespaceOf<T>(
  members: ReadonlyMap<string, T>,
  valueOf: (member: T, name: string) => HclValue,
): Namespace {
  return {
    kind: "namespace",
    member(name) {
      const member = members.get(name);
      if (member === undefined) throw new Invalid();
      return valueOf(member, name);
    },
    whole: () => object([...members].map(([name, member]) => [name, valueOf(member, name)])),
  };
}
