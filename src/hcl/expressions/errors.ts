import { joinProvenance, type Provenance } from "../values/provenance.ts";
import { Invalid, opaque, provenanceOf, traced, type HclValue, type Unknown } from "../values/value.ts";

/** The result, or the error that Terraform would raise. */
export function attempt<T>(work: () => T): T | Invalid {
  try {
    return work();
  } catch (error) {
    if (error instanceof Invalid) return error;
    throw error;
  }
}

/** If the work fails, the failure also depends on `from`. */
export function dependingOn<T>(from: () => Provenance | undefined, work: () => T): T {
  const result = attempt(work);
  if (result instanceof Invalid) throw new Invalid(joinProvenance([result.from, from()]));
  return result;
}

export const provenanceOfAll = (values: readonly HclValue[]): Provenance | undefined =>
  joinProvenance(values.map(provenanceOf));

export const errorValue = (error: Invalid): Unknown => traced(opaque({ cause: "error" }), error.from);

/** For where an error must not end the evaluation. */
export function orUnknown(work: () => HclValue): HclValue {
  const result = attempt(work);
  return result instanceof Invalid ? errorValue(result) : result;
}
