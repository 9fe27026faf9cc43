import type { Scope } from "../scope.ts";
import { booleanOf, stringOf } from "../values/convert.ts";
import { isSequence, sizeOf, string, type HclValue } from "../values/value.ts";
import { invalid, spendOnText, undecided, variadic, type Family } from "./define.ts";
import { formatFloat, formatInteger, shortestText, type Verb } from "./format-number.ts";
import { toJson } from "./json.ts";
import { nullable, stringList, TEXT, VALUE } from "./parameters.ts";
import { graphemesOf } from "./strings.ts";

/** The last choice takes a percent sign that starts no verb. */
const VERB = /%%|%([0#+ -]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-z])|%/gi;
/** Go prints a complaint in place of a number that is wider. */
const MAX_WIDTH = 1_000_000;

function padded(text: string, { flags, width }: Verb, scope: Scope): string {
  if (width === 0) return text;
  const padding = (flags.includes("0") ? "0" : " ").repeat(Math.max(0, width - graphemesOf(text, scope).length));
  return flags.includes("-") ? text + padding : padding + text;
}

function formatValue(value: HclValue, verb: Verb, scope: Scope): string {
  const { letter, flags, precision } = verb;
  if (letter === "v") {
    if (flags.includes("#")) return padded(toJson(value), verb, scope);
    const text = value.kind === "string" ? value.value : value.kind === "number" ? shortestText(value) : toJson(value);
    return padded(text, verb, scope);
  }
  if (value.kind === "null") invalid();
  if (letter === "t") return String(booleanOf(value));
  if ("bdoxX".includes(letter)) return formatInteger(value, verb);
  if ("eEfgG".includes(letter)) return formatFloat(value, verb);
  if (letter !== "s" && letter !== "q") invalid();
  const text = precision ? graphemesOf(stringOf(value), scope).slice(0, precision).join("") : stringOf(value);
  return padded(letter === "q" ? toJson(string(text)) : text, verb, scope);
}

function format(template: string, values: readonly HclValue[], scope: Scope): string {
  let position = 0;
  let highest = 0;
  spendOnText(scope, template.length);
  const result = template.replace(
    VERB,
    (whole, ...[flags = "", width, precision, index, letter]: (string | undefined)[]) => {
      if (whole === "%%") return "%";
      if (letter === undefined) invalid();
      position = index === undefined ? position + 1 : Number(index);
      highest = Math.max(highest, position);
      const value = values[position - 1] ?? invalid();
      const verb = {
        letter,
        flags,
        width: Number(width ?? 0),
        precision: precision === undefined ? undefined : Number(precision),
      };
      const room = Math.max(verb.width, verb.precision ?? 0);
      if (room > MAX_WIDTH) undecided();
      spendOnText(scope, room + 64 * sizeOf(value));
      return formatValue(value, verb, scope);
    },
  );
  if (highest < values.length) invalid();
  return result;
}

export const FORMAT: Family = {
  format: variadic([TEXT], nullable(VALUE), ([template, ...values], { scope }) =>
    string(format(template, values, scope)),
  ),
  formatlist: variadic([TEXT], nullable(VALUE), ([template, ...values], { scope }) => {
    const [length = 1, ...others] = values.filter(isSequence).map(({ elements }) => elements.length);
    if (others.some((other) => other !== length)) invalid();
    const row = (at: number): HclValue[] => values.flatMap((one) => (isSequence(one) ? (one.elements[at] ?? []) : one));
    return stringList(Array.from({ length }, (_, at) => format(template, row(at), scope)));
  }),
};
