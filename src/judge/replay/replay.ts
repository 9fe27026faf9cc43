import { unique } from "../../common/collections.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import { summarizer } from "../../configuration/reads.ts";
import { toPlain } from "../../hcl/values/plain.ts";
import { elementsOf, gapIn, isMapping, isSequence, NULL, provenanceOf, traced } from "../../hcl/values/value.ts";
import type { HclValue } from "../../hcl/values/value.ts";
import { names } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { equal, textOf, type Maybe, type Path, type Step, type Value } from "../../plan/value.ts";
import type { Group } from "../cascade/references.ts";
import type { Lookup } from "../lookup.ts";

/** What an expression gives with the old values of everything that is unknown in it. */
export interface Replayed {
  readonly value: Value;
  /** The unknown values that it is made from. */
  readonly sources: readonly Group[];
}

/** The value that is looked for, and how to find it. */
export interface Wanted {
  readonly path: Path;
  readonly before: Maybe;
  /** Whether the list that holds it is known to have no order. */
  readonly inSet: boolean;
}

const MAX_APART = 16;

/** Many reads become one group, or each of the N users of a list of N values would be handed all of them. */
function shared(reads: readonly Group[]): Group[] {
  const all = unique(reads);
  const single = all.filter((group) => group.length === 1);
  return single.length > MAX_APART ? [single.flat(), ...all.filter((group) => group.length > 1)] : all;
}

const sourcesOf = summarizer<readonly Group[]>((read, parts) =>
  read?.kind === "change" && read.isUnknown
    ? [[{ resource: read.resource, attribute: read.attribute }]]
    : shared(parts.flat()),
);

/** Undefined unless the whole value is known. */
export function replayed(value: HclValue | undefined): Replayed | undefined {
  return value === undefined || gapIn(value)
    ? undefined
    : { value: toPlain(value), sources: sourcesOf(provenanceOf(value)) };
}

/** What a block does not set is null. */
function memberOf(value: HclValue | undefined, step: Step): HclValue | undefined {
  if (value === undefined || value.kind === "unknown") return value;
  if (typeof step === "string" && isMapping(value)) return traced(value.attributes.get(step) ?? NULL, value.from);
  const element = typeof step === "number" && isSequence(value) ? value.elements[step] : undefined;
  return element && traced(element, value.from);
}

/** The values whose paths have the same names as this one. A block that is written as one object has no index. */
function valuesLike(value: HclValue | undefined, [step, ...rest]: Path): HclValue[] {
  if (value === undefined) return [];
  if (step === undefined || value.kind === "unknown") return [value];
  if (typeof step === "string") return valuesLike(memberOf(value, step), rest);
  if (isSequence(value)) return elementsOf(value).flatMap((one) => valuesLike(one, rest));
  return isMapping(value) ? valuesLike(value, rest) : [];
}

export const isSameValue = (a: Maybe, b: Maybe): boolean =>
  equal(a, b) || (textOf(a) !== undefined && textOf(a) === textOf(b));

/** Evaluates the expressions of the source with old values, to see whether only those are what changes. */
export class Replay {
  readonly #evaluation: Evaluation | undefined;

  constructor(lookup: Lookup, evaluation: Evaluation | undefined) {
    // Only the plan's own configuration shows that the source is the one that was planned.
    this.#evaluation = lookup.plan.configuration && evaluation;
  }

  ofResource({ address }: ResourceChange, wanted: Wanted): Replayed | undefined {
    const [name, ...rest] = wanted.path;
    return typeof name === "string" ? find(this.#evaluation?.argument(address, name), rest, wanted) : undefined;
  }

  ofOutput(name: string, wanted: Wanted): Replayed | undefined {
    return find(this.#evaluation?.output("", name), wanted.path, wanted);
  }
}

function find(root: HclValue | undefined, rest: Path, { path, before, inSet }: Wanted): Replayed | undefined {
  const exact = replayed(rest.reduce(memberOf, root));
  if (exact && isSameValue(exact.value, before)) return exact;
  // In a set, the plan's indexes are not the source's.
  const all = valuesLike(root, rest).map(replayed);
  if (all.length <= 1) return all[0];
  const same = all.find((one) => one && isSameValue(one.value, before));
  if (same) return inSet || names(path).length > 1 ? same : undefined;
  const unknown = all.filter((one) => one === undefined || one.sources.length > 0);
  return unknown.length === 1 ? unknown[0] : undefined;
}
