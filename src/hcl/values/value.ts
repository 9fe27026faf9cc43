import { createHash } from "node:crypto";
import { cached } from "../../common/collections.ts";
import type { Decimal } from "../../plan/decimal.ts";
import { textOf } from "../../plan/value.ts";
import { joinProvenance, type Provenance } from "./provenance.ts";

/** Terraform's types. `any` is also the type of a bare `null`, and of a value that is not known. */
export type Type =
  | { readonly kind: "string" | "number" | "bool" | "any" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Type }
  | { readonly kind: "tuple"; readonly elements: readonly Type[] }
  /** Only a type constraint has `optional` attributes. */
  | {
      readonly kind: "object";
      readonly attributes: ReadonlyMap<string, Type>;
      readonly optional?: ReadonlySet<string>;
    };

/** Why a value could not be worked out. `name` is a function, an address or a path, and never a value. */
export interface Gap {
  readonly cause: "function" | "syntax" | "error" | "limit" | "file" | "variable" | "resource" | "module" | "workspace";
  readonly name?: string | undefined;
}

interface Traced {
  /** For a collection, this covers its shape. Its members have their own. */
  readonly from?: Provenance | undefined;
}

interface Collection extends Traced {
  /** Only a list, a set or a map has one. */
  readonly elementType?: Type | undefined;
  /** See `sizeOf`. */
  readonly size: number;
  /** That of its first unknown part, at any depth. */
  readonly gap: Gap | undefined;
}

/** A set's elements are distinct, and in Terraform's order. */
export interface Sequence extends Collection {
  readonly kind: "tuple" | "list" | "set";
  readonly elements: readonly HclValue[];
}

/** Its attributes are in the order of their names' code points. */
export interface Mapping extends Collection {
  readonly kind: "object" | "map";
  readonly attributes: ReadonlyMap<string, HclValue>;
}

/** Two with the same `id` come from the same operations on the same inputs, so they are equal. */
export interface Unknown extends Traced {
  readonly kind: "unknown";
  readonly id: string;
  readonly gap: Gap;
  /** For a template with one unknown part: the text around it, and that part's identity. */
  readonly around?: { readonly prefix: string; readonly part: string; readonly suffix: string } | undefined;
}

export type Primitive = Traced &
  (
    | { readonly kind: "string"; readonly value: string }
    /** `precision` is in bits, and 512 if not given. It is 64 for a count or an index, and 53 for a float64. */
    | { readonly kind: "number"; readonly value: number | Decimal; readonly precision?: number }
    | { readonly kind: "bool"; readonly value: boolean }
  );

export type HclValue =
  Primitive | Sequence | Mapping | Unknown | (Traced & { readonly kind: "null"; readonly type: Type });

/** Terraform would raise an error here, which `try` catches. */
export class Invalid extends Error {
  /** `from` is what the failure depends on, and so what a fallback is made from. */
  constructor(readonly from?: Provenance) {
    super();
  }
}

export const ANY: Type = { kind: "any" };
export const NULL: HclValue = { kind: "null", type: ANY };

/** Terraform keeps every string in this normal form. */
export const string = (value: string): HclValue => ({ kind: "string", value: value.normalize("NFC") });
export const number = (value: number | Decimal, precision = 512): HclValue =>
  precision === 512 ? { kind: "number", value } : { kind: "number", value, precision };
/** A count or an index. */
export const integer = (value: number): HclValue => number(value, 64);
export const bool = (value: boolean): HclValue => ({ kind: "bool", value });

export const isSequence = (value: HclValue): value is Sequence => "elements" in value;
export const isMapping = (value: HclValue): value is Mapping => "attributes" in value;
/** Undefined if the whole value is known. */
export const gapIn = (value: HclValue): Gap | undefined => ("gap" in value ? value.gap : undefined);

/** About how much work and memory it takes written out: one for each value in it, and one for 64 characters. */
export function sizeOf(value: HclValue): number {
  return "size" in value ? value.size : value.kind === "string" ? 1 + (value.value.length >> 6) : 1;
}

function measure(members: Iterable<HclValue>): Pick<Collection, "size" | "gap"> {
  let size = 1;
  let gap: Gap | undefined;
  for (const member of members) {
    size += sizeOf(member);
    gap ??= gapIn(member);
  }
  return { size, gap };
}

/** Go orders strings by their bytes, which is by code points. JavaScript orders them by UTF-16 units. */
export function compareStrings(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The elements are taken as they are. To convert, sort and deduplicate them, use `convert`. */
export function sequence(kind: Sequence["kind"], elements: readonly HclValue[], elementType?: Type): Sequence {
  return { kind, elements, elementType, ...measure(elements) };
}

/** Of two entries with one name, the later counts. */
export function mapping(
  kind: Mapping["kind"],
  entries: Iterable<readonly [string, HclValue]>,
  elementType?: Type,
): Mapping {
  const attributes = new Map([...entries].sort(([a], [b]) => compareStrings(a, b)));
  return { kind, attributes, elementType, ...measure(attributes.values()) };
}

export const tuple = (elements: readonly HclValue[]): Sequence => sequence("tuple", elements);
export const object = (entries: Iterable<readonly [string, HclValue]>): Mapping => mapping("object", entries);

/** The same value, which is also made from these. */
export function traced<T extends HclValue>(value: T, ...from: (Provenance | undefined)[]): T {
  const all = joinProvenance([value.from, ...from]);
  return all === value.from ? value : { ...value, from: all };
}

/** A member that is taken out of a collection is also made from whatever shaped the collection. */
export const elementsOf = ({ elements, from }: Sequence): HclValue[] => elements.map((one) => traced(one, from));
export const entriesOf = ({ attributes, from }: Mapping): [string, HclValue][] =>
  [...attributes].map(([name, one]) => [name, traced(one, from)]);

const provenances = new WeakMap<object, { readonly from: Provenance | undefined }>();

/** What a value and all its members are made from. */
export function provenanceOf(value: HclValue): Provenance | undefined {
  if (!isSequence(value) && !isMapping(value)) return value.from;
  const members = isSequence(value) ? value.elements : value.attributes;
  const inner = cached(provenances, members, () => ({ from: joinProvenance([...members.values()].map(provenanceOf)) }));
  return joinProvenance([value.from, inner.from]);
}

const hash = (parts: readonly string[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("base64");
const identities = new WeakMap<object, string>();

/** A text that two values share only if they are equal, also where parts of them are unknown. A list counts as a tuple. */
export function identityOf(value: HclValue): string {
  if (isSequence(value)) return `[${cached(identities, value.elements, () => hash(value.elements.map(identityOf)))}`;
  if (isMapping(value)) {
    const pairs = (): string[] => [...value.attributes].flatMap(([name, one]) => [name, identityOf(one)]);
    return `{${cached(identities, value.attributes, () => hash(pairs()))}`;
  }
  if (value.kind === "unknown") return `?${value.id}`;
  return value.kind === "null" ? "null" : `${value.kind} ${textOf(value.value) ?? ""}`;
}

/** The result of an operation that cannot be carried out. `operation` and `inputs` must hold all that decides it. */
export function unknown(gap: Gap, operation: string, inputs: readonly HclValue[] = []): Unknown {
  const id = hash([operation, ...inputs.map(identityOf)]);
  return { kind: "unknown", id, gap, from: joinProvenance(inputs.map(provenanceOf)) };
}

let untraceable = 0;

/** A value whose inputs are not known either, so that it equals no other. */
export function opaque(gap: Gap): Unknown {
  return { kind: "unknown", id: String(untraceable++), gap };
}
