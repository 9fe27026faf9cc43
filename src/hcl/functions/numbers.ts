import { parseDecimal, shortestText } from "../values/float.ts";
import { arithmetic, compareNumbers, numberText, parseNumber } from "../values/numbers.ts";
import { integer, number, sequence, type HclValue } from "../values/value.ts";
import { define, invalid, undecided, variadic, type Family, type Parameter } from "./define.ts";
import {
  hasFraction,
  INTEGER,
  NUMBER,
  NUMBER_TYPE,
  SEQUENCE,
  VALUE,
  wholePart,
  type NumberValue,
} from "./parameters.ts";

const MAX_RANGE = 1024;
/** A number of more bits is written with fewer digits here than in Terraform. */
const MAX_BITS = 500;
const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

const withPrecision = (text: string, precision: number | undefined): HclValue =>
  number(NUMBER.read(parseNumber(text)).value, precision);

function roundedTowards(direction: 1n | -1n, value: NumberValue): HclValue {
  if (!hasFraction(value)) return value.value === 0 ? number(0, value.precision) : value;
  const isAway = compareNumbers(value, 0) === Number(direction);
  return withPrecision(String(wholePart(value) + (isAway ? direction : 0n)), value.precision);
}

function parseint(value: HclValue, base: number): HclValue {
  if (value.kind !== "string") invalid();
  if (base < 2 || base > DIGITS.length) invalid();
  const digits = /^[+-]?([\dA-Za-z]+)$/.exec(value.value)?.[1] ?? invalid();
  let total = 0n;
  for (const character of base <= 36 ? digits.toLowerCase() : digits) {
    const digit = DIGITS.indexOf(character);
    if (digit >= base) invalid();
    total = total * BigInt(base) + BigInt(digit);
    if (total >> BigInt(MAX_BITS) > 0n) undecided();
  }
  return withPrecision(String(value.value.startsWith("-") ? -total : total), Math.max(64, total.toString(2).length));
}

/** Within these bounds no step of `pow` or `log` overflows or loses bits. */
const ordinary = (value: number): number =>
  value === 0 || (Math.abs(value) > 1e-150 && Math.abs(value) < 1e150) ? value : undecided();

const FLOAT64: Parameter<number> = { read: (value) => ordinary(Number(numberText(NUMBER.read(value).value))) };

function fromFloat64(value: number): HclValue {
  if (ordinary(value) === 0) return number(value, 53);
  const text = shortestText(parseDecimal(numberText(value), 53), 53);
  // Go writes some powers of two with too few digits to read them back.
  return Number(text) === value ? withPrecision(text, 53) : undecided();
}

/** Multiplies in Go's order, because `Math.pow` rounds the last digit in another way. */
function pow(base: number, power: number): number {
  if (Math.abs(power) === 0.5 && base > 0) return power > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
  // Go takes other powers through code that differs from one processor to the next.
  if (!Number.isSafeInteger(power)) undecided();
  let result = 1;
  let square = base;
  for (let rest = Math.abs(power); rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) result *= ordinary(square);
    square = ordinary(square) * square;
  }
  return power < 0 ? 1 / ordinary(result) : result;
}

/** The series of FreeBSD's logarithm, summed in Go's order. `Math.log` may differ in the last digit. */
function naturalLog(value: number): number {
  if (value <= 0) undecided();
  let twos = Math.round(Math.log2(value));
  if (value / 2 ** twos < Math.SQRT1_2) twos--;
  else if (value / 2 ** twos >= Math.SQRT2) twos++;
  const offset = value / 2 ** twos - 1;
  const ratio = offset / (2 + offset);
  const square = ratio * ratio;
  const series = (factors: number[]): number => factors.reduceRight((sum, one) => one + square * square * sum);
  const odd = square * series([0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586]);
  const even = square * square * series([0.3999999999940942, 0.22222198432149784, 0.15313837699209373]);
  const half = 0.5 * offset * offset;
  return twos * 0.6931471803691238 - (half - (ratio * (half + (odd + even)) + twos * 1.9082149292705877e-10) - offset);
}

function range(given: readonly [HclValue, ...HclValue[]]): HclValue[] {
  if (given.length > 3) invalid();
  const [start, end] = given[1] ? [given[0], given[1]] : [number(0, 53), given[0]];
  const step = given[2] ?? integer(compareNumbers(end, start) < 0 ? -1 : 1);
  const direction = compareNumbers(step, 0) < 0 ? -1 : 1;
  if (compareNumbers(start, end) === direction) invalid();
  const all: HclValue[] = [];
  for (let next = start; compareNumbers(end, next) === direction; next = arithmetic("+", next, step)) {
    if (all.push(next) > MAX_RANGE) invalid();
  }
  return all;
}

export const NUMBERS: Family = {
  abs: define([NUMBER], ([{ value, precision }]) => withPrecision(numberText(value).replace("-", ""), precision)),
  ceil: define([NUMBER], ([value]) => roundedTowards(1n, value)),
  floor: define([NUMBER], ([value]) => roundedTowards(-1n, value)),
  log: define([FLOAT64, FLOAT64], ([value, base]) => fromFloat64(naturalLog(value) / naturalLog(base))),
  max: variadic([NUMBER], NUMBER, (all) => all.reduce((best, one) => (compareNumbers(one, best) > 0 ? one : best))),
  min: variadic([NUMBER], NUMBER, (all) => all.reduce((best, one) => (compareNumbers(one, best) < 0 ? one : best))),
  parseint: define([VALUE, INTEGER], ([value, base]) => parseint(value, base)),
  pow: define([FLOAT64, FLOAT64], ([base, power]) => fromFloat64(pow(base, power))),
  range: variadic([NUMBER], NUMBER, (given, { scope }) => {
    const all = range(given);
    scope.spend(all.length);
    return sequence("list", all, NUMBER_TYPE);
  }),
  signum: define([INTEGER], ([value]) => integer(Math.sign(value) || 0)),
  sum: define([SEQUENCE], ([{ elements }]) => {
    if (elements.length === 0) invalid();
    return elements.map<HclValue>(NUMBER.read).reduce((total, one) => arithmetic("+", total, one));
  }),
};
