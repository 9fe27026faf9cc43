import { entries, isList, type Maybe, type Step, type Value } from "../plan/value.ts";

// Stored approvals and baselines hash this form, so it cannot change.

/** A list or an object in one form, whatever the order of its keys. */
export function serializeMembers(
  value: Maybe,
  key: (name: string) => string,
  member: (inner: Value, step: Step) => string,
): string {
  const parts = entries(value).map(
    ([step, inner]) => (typeof step === "string" ? key(step) : "") + member(inner, step),
  );
  return isList(value) ? `[${parts.join()}]` : `{${parts.sort().join()}}`;
}
