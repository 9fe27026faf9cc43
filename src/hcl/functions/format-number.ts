import { numberText } from "../values/numbers.ts";
import type { HclValue } from "../values/value.ts";
import { undecided } from "./define.ts";
import { BIG_INTEGER, floatOf, NUMBER, type NumberValue } from "./parameters.ts";

export interface Verb {
  readonly letter: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

/** The number 0.`digits` × 10^`point`. The digits neither start nor end with a zero, so zero has none. */
interface Digits {
  readonly digits: string;
  readonly point: number;
}

function digitsOf(text: string): Digits {
  const [whole = "", fraction = ""] = text.replace("-", "").split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  return trimmed(digits, digits.length - fraction.length);
}

/** Terraform rounds the binary number, which may lie a little to one side of its shortest spelling. */
function exactDigitsOf(value: NumberValue): Digits {
  const { mantissa, exponent } = floatOf(value);
  const scaled = exponent < 0 ? mantissa * 5n ** BigInt(-exponent) : mantissa << BigInt(exponent);
  const digits = String(scaled).replace("-", "");
  return trimmed(digits, digits.length + Math.min(0, exponent));
}

function trimmed(digits: string, point: number): Digits {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 0 : point };
}

/** Keeps that many digits. A tie goes to the even digit. */
function rounded({ digits, point }: Digits, count: number): Digits {
  if (count >= digits.length) return { digits, point };
  if (count < 0) return trimmed("", 0);
  const kept = BigInt(digits.slice(0, count));
  const rest = digits.slice(count);
  if (rest === "5" ? kept % 2n === 0n : rest < "5") return trimmed(digits.slice(0, count), point);
  const raised = String(kept + 1n);
  return trimmed(raised, point + raised.length - count);
}

function fixed({ digits, point }: Digits, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const fraction = point < 0 ? "0".repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, "0")}` : whole;
}

function scientific({ digits, point }: Digits, places: number): string {
  const exponent = digits === "" ? 0 : point - 1;
  return `${fixed({ digits, point: 1 }, places)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function general(exact: Digits, precision: number | undefined): string {
  const count = precision === undefined ? undefined : Math.max(1, precision);
  const number = count === undefined ? exact : rounded(exact, count);
  const { digits, point } = number;
  const isScientific = point < -3 || point > (count ?? 6);
  return isScientific ? scientific(number, digits.length - 1) : fixed(number, digits.length - point);
}

const signOf = (isNegative: boolean, flags: string): string =>
  isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";

function aligned(prefix: string, body: string, { flags, width }: Verb, withZeros: boolean): string {
  if (flags.includes("-")) return (prefix + body).padEnd(width);
  return withZeros ? prefix + body.padStart(width - prefix.length, "0") : (prefix + body).padStart(width);
}

export function formatFloat(value: HclValue, verb: Verb): string {
  const { letter, flags, precision } = verb;
  // Go's releases differ on which of the two flags wins.
  if (flags.includes("0") && flags.includes("-")) undecided();
  const number = NUMBER.read(value);
  const text = numberText(number.value);
  const exact = letter.toLowerCase() === "g" && precision === undefined ? digitsOf(text) : exactDigitsOf(number);
  const places = precision ?? 6;
  let body: string;
  if (letter === "f") body = fixed(rounded(exact, exact.point + places), places);
  else if (letter.toLowerCase() === "e") body = scientific(rounded(exact, 1 + places), places);
  else body = general(exact, precision);
  if (letter === "E" || letter === "G") body = body.toUpperCase();
  return aligned(signOf(text.startsWith("-"), flags), body, verb, flags.includes("0"));
}

/** A number as `%v` gives it. */
export const shortestText = (value: HclValue): string =>
  formatFloat(value, { letter: "g", flags: "", width: 0, precision: undefined });

const BASES: Readonly<Record<string, readonly [radix: number, prefix: string]>> = {
  b: [2, "0b"],
  o: [8, "0"],
  x: [16, "0x"],
  X: [16, "0X"],
};

export function formatInteger(value: HclValue, verb: Verb): string {
  const { letter, flags, precision } = verb;
  const integer = BIG_INTEGER.read(value);
  if (integer === 0n && precision === 0) return "";
  const [radix, prefix] = BASES[letter] ?? [10, ""];
  const digits = (integer < 0n ? -integer : integer).toString(radix).padStart(precision ?? 0, "0");
  const start = signOf(integer < 0n, flags) + (flags.includes("#") ? prefix : "");
  const withZeros = flags.includes("0") && precision === undefined;
  return aligned(start, letter === "X" ? digits.toUpperCase() : digits, verb, withZeros);
}
