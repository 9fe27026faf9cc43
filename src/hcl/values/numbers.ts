import { canonicalDecimal, exactNumber, type Decimal } from "../../plan/decimal.ts";
import { LimitReached } from "../scope.ts";
import * as floats from "./float.ts";
import { Invalid, number, traced, unknown, type HclValue } from "./value.ts";

/** A value must be a known number. */
type Operand = HclValue | number | Decimal;
interface Exact {
  readonly value: number | Decimal;
  readonly precision: number;
}

const FULL_PRECISION = 512;
/** 512 bits hold any number of this many digits. */
const MAX_EXACT_DIGITS = 150;
const MAX_DIGITS = 2000;

function exact(operand: Operand): Exact {
  if (typeof operand === "number" || !("kind" in operand)) return { value: operand, precision: FULL_PRECISION };
  if (operand.kind !== "number") throw new Invalid();
  return { value: operand.value, precision: operand.precision ?? FULL_PRECISION };
}

/** As Terraform writes a number: with no exponent. */
export function numberText(value: number | Decimal): string {
  if (Object.is(value, -0)) return "-0";
  const text = typeof value === "number" ? (canonicalDecimal(String(value)) ?? "") : value.text;
  if (text.includes("e") || text.length > MAX_DIGITS) throw new LimitReached("A number has too many digits.");
  return text;
}

const floatOf = ({ value, precision }: Exact): floats.Float => floats.parseDecimal(numberText(value), precision);
const valueOf = (float: floats.Float, precision: number): HclValue =>
  number(exactNumber(floats.shortestText(floats.rounded(float, precision), precision)) ?? 0, precision);

/** A number as it is written, without the digits that Terraform cannot hold. */
export function writtenNumber(value: number | Decimal): HclValue {
  const isExact = typeof value === "number" || value.text.length <= MAX_EXACT_DIGITS;
  return isExact ? number(value) : valueOf(floatOf(exact(value)), FULL_PRECISION);
}

export function parseNumber(text: string): HclValue {
  const value = exactNumber(text);
  if (value !== undefined) return writtenNumber(value === 0 && text.startsWith("-") ? -0 : value);
  // Terraform also reads infinity, which no value here can hold, and a binary exponent.
  if (/^[+-]?(?:[Ii]nf|[\d.]+[pP][+-]?\d+)$/.test(text)) return unknown({ cause: "syntax" }, `number ${text}`);
  throw new Invalid();
}

/** Negative, zero or positive. */
export function compareNumbers(a: Operand, b: Operand): number {
  const [left, right] = [exact(a), exact(b)];
  const isPlain = left.precision === right.precision || Number.isSafeInteger(left.value);
  if (isPlain && typeof left.value === "number" && typeof right.value === "number")
    return left.value < right.value ? -1 : Number(left.value > right.value);
  const { mantissa } = floats.sum(floatOf(left), floats.negated(floatOf(right)));
  return mantissa < 0n ? -1 : Number(mantissa > 0n);
}

const PLAIN: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (a % b === 0 ? a / b : NaN),
  "%": (a, b) => (a > 0 && b > 0 ? a % b : NaN),
};

function calculate(operator: string, left: Exact, right: Exact): HclValue {
  const precision = Math.max(left.precision, right.precision);
  const isSmall = (value: number | Decimal): value is number =>
    Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 48;
  if (isSmall(left.value) && isSmall(right.value)) {
    const plain = PLAIN[operator]?.(left.value, right.value) ?? NaN;
    if (isSmall(plain)) return number(plain, operator === "%" ? left.precision : precision);
  }
  const [a, b] = [floatOf(left), floatOf(right)];
  if (operator === "+" || operator === "-")
    return valueOf(floats.sum(a, operator === "+" ? b : floats.negated(b)), precision);
  if (operator === "%") {
    if (left.value === 0) return number(b.mantissa > 0n ? left.value : 0, left.precision);
    const times = floats.rounded(floats.truncated(floats.quotient(a, b, precision)), left.precision);
    return valueOf(
      floats.sum(a, floats.negated(floats.rounded(floats.product(b, times), left.precision))),
      left.precision,
    );
  }
  if (a.mantissa === 0n || b.mantissa === 0n) {
    const isNegative = ({ value }: Exact): boolean => numberText(value).startsWith("-");
    return number(isNegative(left) === isNegative(right) ? 0 : -0, precision);
  }
  if (operator === "/") return valueOf(floats.quotient(a, b, precision), precision);
  const product = floats.rounded(floats.product(a, b), FULL_PRECISION);
  return valueOf(product, Math.max(precision, floats.bitsOf(product)));
}

/** One of `+ - * / %`, with the digits that Terraform gives. An infinite result is unknown. */
export function arithmetic(operator: string, a: Operand, b: Operand): HclValue {
  const [left, right] = [exact(a), exact(b)];
  const from = [a, b].map((one) => (typeof one === "object" && "kind" in one ? one.from : undefined));
  if (right.value !== 0 || !"/%".includes(operator)) return traced(calculate(operator, left, right), ...from);
  if (operator === "%") return traced(number(left.value, left.precision), ...from);
  if (left.value === 0) throw new Invalid();
  return traced(unknown({ cause: "error" }, `/ ${numberText(right.value)}`, [number(left.value)]), ...from);
}
