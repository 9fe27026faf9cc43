/** A binary float of any precision, as Terraform calculates with: `mantissa * 2 ** exponent`. */
export interface Float {
  readonly mantissa: bigint;
  readonly exponent: number;
}

const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);
const bitLength = (value: bigint): number => magnitude(value).toString(2).length;

/** The bits that it takes to hold a float exactly. */
export const bitsOf = ({ mantissa }: Float): number =>
  mantissa === 0n ? 0 : bitLength(mantissa) - bitLength(mantissa & -mantissa) + 1;

/** To the nearest, and a tie to the even one. */
export function rounded(float: Float, precision: number): Float {
  const excess = bitLength(float.mantissa) - precision;
  if (excess <= 0) return float;
  const [all, shift] = [magnitude(float.mantissa), BigInt(excess)];
  const kept = all >> shift;
  const [rest, half] = [all - (kept << shift), 1n << (shift - 1n)];
  const nearest = rest > half || (rest === half && kept % 2n === 1n) ? kept + 1n : kept;
  return rounded({ mantissa: float.mantissa < 0n ? -nearest : nearest, exponent: float.exponent + excess }, precision);
}

export const negated = ({ mantissa, exponent }: Float): Float => ({ mantissa: -mantissa, exponent });

export function sum(a: Float, b: Float): Float {
  const exponent = Math.min(a.exponent, b.exponent);
  const aligned = (one: Float): bigint => one.mantissa << BigInt(one.exponent - exponent);
  return { mantissa: aligned(a) + aligned(b), exponent };
}

export const product = (a: Float, b: Float): Float => ({
  mantissa: a.mantissa * b.mantissa,
  exponent: a.exponent + b.exponent,
});

export function quotient(a: Float, b: Float, precision: number): Float {
  const shift = precision + bitLength(b.mantissa) + 2;
  const [top, bottom] = [magnitude(a.mantissa) << BigInt(shift), magnitude(b.mantissa)];
  // The last bit records a remainder, so that what is just over a tie is not rounded as one.
  const all = (top / bottom) * 2n + (top % bottom === 0n ? 0n : 1n);
  const mantissa = a.mantissa < 0n === b.mantissa < 0n ? all : -all;
  return rounded({ mantissa, exponent: a.exponent - b.exponent - shift - 1 }, precision);
}

export const truncated = (float: Float): Float =>
  float.exponent >= 0 ? float : { mantissa: float.mantissa / (1n << BigInt(-float.exponent)), exponent: 0 };

/** The text has no exponent. */
export function parseDecimal(text: string, precision: number): Float {
  const [whole = "", fraction = ""] = text.split(".");
  const scale = { mantissa: 10n ** BigInt(fraction.length), exponent: 0 };
  return quotient({ mantissa: BigInt(whole + fraction), exponent: 0 }, scale, precision);
}

/** The fewest digits that tell a float from its neighbours, chosen as Go chooses them. It may have an exponent. */
export function shortestText(float: Float, precision: number): string {
  if (float.mantissa === 0n) return "0";
  const shift = precision + 1 - bitLength(float.mantissa);
  const [mantissa, exponent] = [magnitude(float.mantissa) << BigInt(shift), float.exponent - shift];
  const scale = exponent < 0 ? 5n ** BigInt(-exponent) : 1n << BigInt(exponent);
  const [lower = "", exact = "", upper = ""] = [-1n, 0n, 1n].map((step) => String((mantissa + step) * scale));
  const isInclusive = (mantissa & 2n) === 0n;
  const endsBefore = (digits: string, at: number): boolean => !/[1-9]/.test(digits.slice(at));
  for (let count = 1; ; count++) {
    const [low = 0, digit = 0, high = 0] = [lower, exact, upper].map((digits) => Number(digits[count - 1] ?? 0));
    const isExact = endsBefore(exact, count);
    const mayCut = isExact || low !== digit || (isInclusive && endsBefore(lower, count));
    const mayRaise = !isExact && digit !== high && (isInclusive || digit + 1 < high || !endsBefore(upper, count));
    if (!mayCut && !mayRaise) continue;
    const isTie = exact[count] === "5" && endsBefore(exact, count + 1);
    const raises = mayRaise && (!mayCut || (isTie ? digit % 2 === 1 : Number(exact[count]) >= 5));
    const digits = BigInt(exact.slice(0, count)) + BigInt(raises);
    return `${float.mantissa < 0n ? "-" : ""}${String(digits)}e${exact.length - count + Math.min(exponent, 0)}`;
  }
}
