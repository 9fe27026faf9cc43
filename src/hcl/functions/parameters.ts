import { convert, integerOf, stringOf } from "../values/convert.ts";
import { parseDecimal, truncated, type Float } from "../values/float.ts";
import { numberText } from "../values/numbers.ts";
import { ANY, gapIn, isMapping, isSequence, sequence, string } from "../values/value.ts";
import type { HclValue, Mapping, Sequence, Type } from "../values/value.ts";
import { define, invalid, undecided, type BuiltIn, type Call, type Parameter } from "./define.ts";

export const STRING: Type = { kind: "string" };
export const NUMBER_TYPE: Type = { kind: "number" };

export type NumberValue = Extract<HclValue, { kind: "number" }>;

export const nullable = <T>(parameter: Parameter<T>): Parameter<T> => ({ ...parameter, allowsNull: true });
/** A collection may have members that are not known. */
export const partial = <T>(parameter: Parameter<T>): Parameter<T> => ({ ...parameter, allowsUnknown: "members" });

export const VALUE: Parameter<HclValue> = { read: (value) => value };
/** Any value at all, also a null or an unknown one. */
export const ANYTHING: Parameter<HclValue> = { ...VALUE, allowsNull: true, allowsUnknown: "whole" };
export const TEXT: Parameter<string> = { read: stringOf };

export const NUMBER: Parameter<NumberValue> = {
  read(value) {
    const converted = convert(value, NUMBER_TYPE);
    if (converted.kind === "unknown") undecided(converted.gap);
    return converted.kind === "number" ? converted : invalid();
  },
};

export const INTEGER: Parameter<number> = { read: (value) => integerOf(NUMBER.read(value)) };

/** The binary number that Terraform holds, of which the value's digits are only the shortest spelling. */
export const floatOf = ({ value, precision = 512 }: NumberValue): Float => parseDecimal(numberText(value), precision);

export function wholePart(value: NumberValue): bigint {
  if (Number.isSafeInteger(value.value)) return BigInt(Number(value.value));
  const { mantissa, exponent } = truncated(floatOf(value));
  return mantissa << BigInt(exponent);
}

export const hasFraction = ({ value }: NumberValue): boolean => numberText(value).includes(".");

export const BIG_INTEGER: Parameter<bigint> = {
  read(value) {
    const number = NUMBER.read(value);
    return hasFraction(number) ? invalid() : wholePart(number);
  },
};

export const SEQUENCE: Parameter<Sequence> = {
  read(value) {
    if (value.kind === "unknown") undecided(value.gap);
    return isSequence(value) ? value : invalid();
  },
};

export const ORDERED: Parameter<Sequence> = {
  read: (value) => (isSequence(value) && value.kind !== "set" ? value : invalid()),
};

export const MAPPING: Parameter<Mapping> = {
  read: (value) => (isMapping(value) ? value : invalid()),
};

export const listOf = (element: Type): Parameter<Sequence> => ({
  read: (value) => SEQUENCE.read(convert(value, { kind: "list", element })),
});

export const LIST = listOf(ANY);
export const STRING_LIST = listOf(STRING);
/** A list of strings, none of them null. */
export const TEXTS: Parameter<string[]> = { read: (value) => STRING_LIST.read(value).elements.map(stringOf) };

export const stringList = (texts: readonly string[]): HclValue => sequence("list", texts.map(string), STRING);

/** A function from one string to another. */
export const onText = (change: (text: string, call: Call) => string): BuiltIn =>
  define([TEXT], ([text], call) => string(change(text, call)));

/** Gives up on the call if any part of a value is not known. */
export function known<T extends HclValue>(value: T): T {
  const gap = gapIn(value);
  return gap ? undecided(gap) : value;
}
