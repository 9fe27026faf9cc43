import type { Scope } from "../scope.ts";
import { gapIn, provenanceOf, sizeOf, traced, unknown, type Gap, type HclValue } from "../values/value.ts";
import { invalid, Undecided, type BuiltIn, type Call, type Parameter } from "./define.ts";
import { COLLECTIONS } from "./collections.ts";
import { ENCODING } from "./encoding.ts";
import { FILES } from "./files.ts";
import { FORMAT } from "./format.ts";
import { HASHES } from "./hashes.ts";
import { JSON_FUNCTIONS } from "./json.ts";
import { NETWORKS } from "./network.ts";
import { NUMBERS } from "./numbers.ts";
import { REGEX } from "./regex.ts";
import { SETS } from "./sets.ts";
import { STRINGS } from "./strings.ts";
import { STRUCTURAL } from "./structural.ts";
import { TEMPLATES } from "./templates.ts";
import { TIMES } from "./time.ts";
import { TYPES } from "./types.ts";
import { YAML } from "./yaml.ts";

const BUILT_INS = new Map<string, BuiltIn>(
  Object.entries({
    ...COLLECTIONS,
    ...ENCODING,
    ...FILES,
    ...FORMAT,
    ...HASHES,
    ...JSON_FUNCTIONS,
    ...NETWORKS,
    ...NUMBERS,
    ...REGEX,
    ...SETS,
    ...STRINGS,
    ...STRUCTURAL,
    ...TEMPLATES,
    ...TIMES,
    ...TYPES,
    ...YAML,
  }),
);

/** The functions that are worked out. A call of any other gives an unknown value. */
export const FUNCTION_NAMES: readonly string[] = [...BUILT_INS.keys()].sort();

function blockingGap(value: HclValue, { allowsUnknown }: Parameter<unknown>): Gap | undefined {
  if (allowsUnknown === "whole" || (allowsUnknown === "members" && value.kind !== "unknown")) return undefined;
  return gapIn(value);
}

function run(builtIn: BuiltIn, call: Call): HclValue {
  const { name, given, scope } = call;
  if (given.length < builtIn.parameters.length) invalid();
  const pairs = given.map((value, at) => {
    const parameter = builtIn.parameters[at] ?? builtIn.rest ?? invalid();
    if (value.kind === "null" && !parameter.allowsNull) invalid();
    return { value, parameter, gap: blockingGap(value, parameter) };
  });
  if (!builtIn.isStructural) scope.spend(given.reduce((sum, value) => sum + sizeOf(value), 0));
  const values = pairs.map(({ value, parameter, gap }) => (gap ? undefined : parameter.read(value)));
  const gap = pairs.find((pair) => pair.gap)?.gap;
  if (gap) return unknown(gap, name, given);
  const result = builtIn.run(values, call);
  return builtIn.isStructural ? result : traced(result, ...given.map(provenanceOf));
}

/**
 * Terraform's answer, or an unknown value. Throws Invalid where Terraform raises an error.
 * `evaluate` is for the functions that render a template.
 */
export function callFunction(
  fullName: string,
  given: readonly HclValue[],
  scope: Scope,
  evaluate: Call["evaluate"],
): HclValue {
  const name = fullName.replace(/^core::/, "");
  const builtIn = BUILT_INS.get(name);
  if (!builtIn) return unknown({ cause: "function", name }, name, given);
  try {
    return run(builtIn, { name, given, scope, evaluate });
  } catch (error) {
    if (error instanceof Undecided) return unknown(error.gap ?? { cause: "function", name }, name, given);
    throw error;
  }
}
