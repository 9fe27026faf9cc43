import { cached, groupBy } from "../../common/collections.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import type { Lookup } from "../../judge/lookup.ts";
import { isSameValue } from "../../judge/replay/replay.ts";
import { givesPlain, plainOf } from "../../origin/gives.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, equal, hasUnknown, isList, isObject, UNKNOWN, valueAt } from "../../plan/value.ts";
import type { Path, Value } from "../../plan/value.ts";
import type { FixCandidate } from "../causes.ts";
import type { Changed } from "../proof/changes.ts";
import type { Goal } from "../proof/proof.ts";
import { storedAt, type Argument } from "./arguments.ts";

/** What the source has at a path of the plan. Blocks may be a set, so an index stands for any of them. */
function valuesAt(value: Value, [step, ...rest]: Path): Value[] {
  if (step === undefined || value === UNKNOWN) return [value];
  if (typeof step === "string") return valuesAt(child(value, step) ?? null, rest);
  return (isList(value) ? value : [value]).flatMap((one) => valuesAt(one, rest));
}

/** A value without what lies at a path. */
function around(value: Value, [step, ...rest]: Path): Value {
  if (step === undefined) return null;
  if (typeof step === "number") return isList(value) ? value.map((one) => around(one, rest)) : value;
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([name]) => name !== step || rest.length > 0);
  return Object.fromEntries(kept.map(([name, one]) => [name, name === step ? around(one, rest) : one]));
}

const writtenAt = (evaluation: Evaluation, { address }: ResourceChange, path: Path): Value[] =>
  valuesAt(plainOf(evaluation.argument(address, String(path[0]))), path.slice(1));

/** Whether the source gives a known value that is not the planned one, so that it was edited after the plan. */
export function isEditedSince(before: Evaluation, resource: ResourceChange, argument: Argument): boolean {
  // One block that is added or removed is compared along with the others of its kind.
  const path = argument.form === "block" ? argument.path.slice(0, -1) : argument.path;
  const [written, planned] = [writtenAt(before, resource, path), valueAt(resource.after, path)];
  if (written.some(hasUnknown) || written.length === 0) return false;
  return !written.some((one) => givesPlain(argument.site.subject, path, one, planned));
}

/** The fix candidates of a plan, by address. */
export type Candidates = ReadonlyMap<string, FixCandidate>;

const outputs = new WeakMap<Lookup, Map<string, Value>>();

/** Whether a value that an edit is not for only returns to the state's, and no edit that was asked for is lost by it. */
function isRestored(lookup: Lookup, candidates: Candidates, { address, member, after }: Changed): boolean {
  const value = plainOf(after);
  if (hasUnknown(value)) return false;
  const stored = cached(
    outputs,
    lookup,
    () => new Map(lookup.plan.outputs.map((one) => [`output.${one.name}`, one.before])),
  );
  if (stored.has(address)) return isSameValue(value, stored.get(address));
  const own = candidates.get(address);
  if (own === undefined) return false;
  const findings = own.outcome.findings.filter(({ site }) => site.path[0] === member);
  return (
    findings.length > 0 &&
    findings.every(({ verdict, confidence }) => verdict === "spurious" && confidence === "high") &&
    isSameValue(value, child(own.resource.before, member))
  );
}

/** The instances in `targets` are to give the stored value of an argument. */
export interface Purpose {
  readonly targets: readonly ResourceChange[];
  readonly argument: Argument;
}

function isServed(after: Evaluation, { targets, argument }: Purpose): boolean {
  const isStored = (one: ResourceChange): boolean =>
    writtenAt(after, one, argument.path).some((written) => isSameValue(written, storedAt(one, argument)));
  // Whole blocks are written from the state, less what the provider computes.
  return argument.form !== "value" || targets.every(isStored);
}

export function goalOf(lookup: Lookup, candidates: Candidates, purposes: readonly Purpose[]): Goal {
  const byMember = groupBy(
    purposes.flatMap(({ targets, argument }) => targets.map(({ address }) => ({ address, argument }))),
    ({ address, argument }) => `${address} ${String(argument.path[0])}`,
  );
  return {
    isMet: (after) => purposes.every((one) => isServed(after, one)),
    allows(changed) {
      const edited = byMember.get(`${changed.address} ${changed.member}`)?.map(({ argument }) => argument);
      if (edited === undefined) return isRestored(lookup, candidates, changed);
      const [old, fresh] = [changed.before, changed.after].map((one) =>
        edited.reduce((rest, { path }) => around(rest, path.slice(1)), plainOf(one)),
      );
      return edited.some(({ form }) => form !== "value") || equal(old, fresh);
    },
  };
}
