import { referencesOf } from "../hcl.ts";
import { parseTemplate } from "../parse/body.ts";
import type { Scope } from "../scope.ts";
import { entriesOf, opaque, provenanceOf, string, traced, unknown, type HclValue } from "../values/value.ts";
import { define, invalid, structural, undecided, type Call, type Family } from "./define.ts";
import { MAPPING, partial, VALUE } from "./parameters.ts";

const IDENTIFIER = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;

/** Renders a template, which sees only the given variables. */
export function render(text: string, variables: HclValue, { name, scope, evaluate }: Call): HclValue {
  if (variables.kind === "unknown") return unknown(variables.gap, name, [string(text), variables]);
  const names = new Map(entriesOf(MAPPING.read(variables)));
  scope.spend(names.size + (text.length >> 3));
  if (![...names.keys()].every((one) => IDENTIFIER.test(one))) invalid();
  const template = parseTemplate(text.replace(/^\ufeff/, ""));
  if (template.kind === "opaque") return unknown({ cause: "syntax" }, name, [string(text), variables]);
  const resolve = (one: string): HclValue => names.get(one) ?? invalid();
  // Terraform checks every reference first, also one in a branch that is not taken. OpenTofu does the same.
  for (const reference of referencesOf(template)) resolve(reference.replace(/[.[].*/s, ""));
  // Terraform refuses a template within a template, and OpenTofu renders it.
  const call: Scope["call"] = (inner, given) =>
    /^(?:core::)?template(?:file|string)$/.test(inner)
      ? traced(opaque({ cause: "function", name: inner }), ...given.map(provenanceOf))
      : scope.call?.(inner, given);
  const result = evaluate(template, { ...scope, resolve, call });
  // Only OpenTofu lets a template give null.
  return result.kind === "null" ? undecided() : result;
}

export const TEMPLATES: Family = {
  // The two programs agree only on a string that gives a string, and reads no file.
  templatestring: structural(
    define([VALUE, partial(MAPPING)], ([template, variables], call) => {
      if (template.kind !== "string") undecided();
      const result = render(template.value, variables, { ...call, scope: { ...call.scope, files: undefined } });
      return result.kind === "string" || result.kind === "unknown" ? traced(result, template.from) : undecided();
    }),
  ),
};
