/** A number that a float64 cannot hold. Every other number is a plain `number`, so the two never overlap. */
export class Decimal {
  constructor(readonly text: string) {}
}

const NUMBER = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,9}))?$/;
const MAX_PADDING = 400;

/** One spelling for each decimal value, or undefined if the text is no number. */
export function canonicalDecimal(text: string): string | undefined {
  const [, sign, whole = "", fraction = "", exponent = "0"] = NUMBER.exec(text) ?? [];
  const all = whole + fraction;
  if (all === "") return undefined;
  const start = all.search(/[1-9]/);
  if (start < 0) return "0";
  let end = all.length;
  while (all[end - 1] === "0") end--;
  const digits = all.slice(start, end);
  const point = whole.length - start + Number(exponent);
  const minus = sign === "-" ? "-" : "";
  if (point < -MAX_PADDING || point > digits.length + MAX_PADDING) return `${minus}0.${digits}e${point}`;
  if (point <= 0) return `${minus}0.${"0".repeat(-point)}${digits}`;
  if (point >= digits.length) return minus + digits.padEnd(point, "0");
  return `${minus}${digits.slice(0, point)}.${digits.slice(point)}`;
}

/** The exact value of a number's text, or undefined if the text is no number. */
export function exactNumber(text: string): number | Decimal | undefined {
  const canonical = canonicalDecimal(text);
  if (canonical === undefined) return undefined;
  const rounded = Number(canonical);
  return canonicalDecimal(String(rounded)) === canonical ? rounded : new Decimal(canonical);
}
