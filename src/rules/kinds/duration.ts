import { textOf } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";

const NANOSECONDS = new Map(
  Object.entries({ ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9, d: 86_400e9, w: 604_800e9 }).map(
    ([unit, length]) => [unit, BigInt(length)],
  ),
);
const AMOUNT = String.raw`\d{1,18}(?:\.\d{1,9})?`;
const PART = new RegExp(`(${AMOUNT})(ns|us|µs|ms|s|m|h|d|w)`, "g");
const WHOLE = new RegExp(`^(?:${PART.source}){1,6}$`);
const BARE = new RegExp(`^${AMOUNT}$`);
const ISO = new RegExp(
  `^P(?=.)(?:(\\d{1,9})Y)?(?:(\\d{1,9})M)?((?:${AMOUNT}[WD]){0,2})(?:T((?:${AMOUNT}[HMS]){1,3}))?$`,
);
const CLOCK = /^(?:(\d{1,9})\.)?(\d\d):(\d\d):(\d\d)$/;
const SOUNDS_LIKE_ONE =
  /(^|_)(ttl|duration|timeout|interval|period|retention|window|delay|age|lifetime|idle|expir[a-z]+|deadline|lease)s?(_|$)/;

function nanoseconds(parts: string): bigint {
  let total = 0n;
  for (const [, amount = "", unit = ""] of parts.matchAll(PART)) {
    const [whole = "", fraction = ""] = amount.split(".");
    total += BigInt(whole + fraction.padEnd(9, "0")) * (NANOSECONDS.get(unit) ?? 0n);
  }
  return total;
}

/** Months and years have no fixed length, so they are counted apart. */
function lengthOf(text: string, bareUnit?: string): string | undefined {
  if (!/^[P\d]/.test(text)) return undefined;
  const [isIso, years = 0, months = 0, days = "", time = ""] = ISO.exec(text) ?? [];
  if (isIso) return `${Number(years) * 12 + Number(months)} months ${nanoseconds((days + time).toLowerCase())}`;
  const clock = text.replace(
    CLOCK,
    (_, d: string | undefined, h: string, m: string, s: string) => `${d ?? 0}d${h}h${m}m${s}s`,
  );
  const parts = BARE.test(text) ? text + (bareUnit ?? "") : clock;
  return WHOLE.test(parts) ? `0 months ${nanoseconds(parts)}` : undefined;
}

export const duration = defineRule({
  id: "duration",
  forSecrets: true,
  canonical: (value, { facts }) => lengthOf(textOf(value) ?? "", facts.text("unit")) ?? value,
  strength: ({ name, facts }) => (facts.has("unit") || SOUNDS_LIKE_ONE.test(name) ? "proven" : "likely"),
  compare({ before, after, facts }) {
    const texts = [textOf(before) ?? "", textOf(after) ?? ""];
    if (facts.has("unit") || texts.filter((text) => BARE.test(text)).length !== 1) return undefined;
    const [a, b] = texts.map((text) => lengthOf(text, "s"));
    return a !== undefined && a === b ? { strength: "likely", final: true } : undefined;
  },
});
