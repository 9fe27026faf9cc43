import type { Value } from "../plan/value.ts";

/** Each kind of fact, and what its value says. docs/catalog.md describes the file format. */
export const FACT_KINDS = {
  stateful: "On a type: destroying it loses data. The value is a noun from losses.ts.",
  stateless: "On a type: destroying it loses nothing, whatever its name suggests.",
  "legacy-sdk": "On a type: the provider cannot tell an unset attribute from an empty, zero or false one.",
  applies: "The rule that the value names holds for this attribute.",
  matters: "The difference that the named rule looks for is real for this attribute.",
  default: "What the attribute is when nobody sets it.",
  computed: "The provider fills it in when the configuration does not.",
  set: "The schema makes it a set.",
  forces: "Any change of it replaces the resource.",
  "in-place": "A change of it never replaces the resource.",
  rebuilds: "An update of it destroys a part of the resource. The value is a noun from losses.ts.",
  identity: "It names the resource, or the element of a list.",
  "always-present": "No live object is without it.",
  generates: "It holds a generated result, of the kind that the value names: `words` or `characters`.",
  mirrors: "It is a copy of the attribute that the value names.",
  secret: "It is a secret, whether or not the plan marks it.",
} as const;

export type FactKind = keyof typeof FACT_KINDS;

export interface Fact {
  /** A resource type, or a pattern. */
  readonly type: string;
  /** Names joined by dots, with no indexes, and `>` where a document starts. Empty for the type itself. */
  readonly attribute: string;
  readonly kind: FactKind;
  readonly value: Value;
  /** `attribute=pattern`, which the resource must satisfy, or "". */
  readonly when: string;
  readonly source: string;
}

/** Reads one line of a catalog file: type, attribute, kind, value as JSON, condition, source. */
export function parseFact(line: string): Fact {
  const [type = "", attribute = "", kind = "", value = "", when = "", source = ""] = line.split("\t");
  if (!Object.hasOwn(FACT_KINDS, kind)) throw new Error(`The catalog has an unknown kind of fact in: ${line}`);
  return {
    type,
    attribute,
    kind: kind as FactKind,
    value: value === "" ? true : (JSON.parse(value) as Value),
    when,
    source,
  };
}

export function factLines(file: string): string[] {
  return file.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
}
