import { integer, string } from "../values/value.ts";
import { define, invalid, undecided, type Family, type Parameter } from "./define.ts";
import { TEXT } from "./parameters.ts";

interface Time {
  /** Its UTC fields hold the time on the clock in that zone, to the second. */
  readonly clock: Date;
  readonly nanoseconds: bigint;
  /** As `+01:00`. */
  readonly zone: string;
}

const SECOND = 1_000_000_000n;
const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)$/;

/** Undefined if the calendar has no such day, or the day no such time. */
export function parseClock(text: string): Date | undefined {
  const clock = new Date(`${text}Z`);
  return !Number.isNaN(clock.getTime()) && clock.toISOString().startsWith(text) ? clock : undefined;
}

function parseTime(text: string): Time {
  const [, local = "", fraction = "", zone = ""] = TIMESTAMP.exec(text) ?? invalid();
  // RFC 3339 forbids these, but some functions and releases accept them.
  if (/T\d:|,/.test(text) || /^.(?:2[4-9]|[3-9])|:[6-9]/.test(zone)) undecided();
  return {
    clock: parseClock(local) ?? invalid(),
    nanoseconds: BigInt(fraction.slice(0, 9).padEnd(9, "0")),
    zone: zone === "Z" || zone === "-00:00" ? "+00:00" : zone,
  };
}

const TIME: Parameter<Time> = { read: (value) => parseTime(TEXT.read(value)) };

const instantOf = ({ clock, nanoseconds, zone }: Time): bigint =>
  BigInt(Date.parse(clock.toISOString().replace("Z", zone))) * 1_000_000n + nanoseconds;

const UNITS = new Map(
  Object.entries({ ns: 1, us: 1e3, "\u00b5s": 1e3, "\u03bcs": 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 36e11 }),
);

function parseDuration(text: string): bigint {
  const unsigned = text.replace(/^[+-]/, "");
  if (unsigned === "0") return 0n;
  let total = 0n;
  for (const part of unsigned.split(/(?<=[^\d.])(?=[\d.])/)) {
    const [, whole = "", fraction = "", name = ""] = /^(\d*)(?:\.(\d*))?([^\d.]+)$/.exec(part) ?? [];
    const unit = UNITS.get(name);
    if (unit === undefined || whole + fraction === "") invalid();
    if (whole.length > 30 || fraction.length > 15) undecided();
    // Go works out the fraction in floating point too.
    total += BigInt(whole) * BigInt(unit) + BigInt(Math.trunc(Number(fraction) * (unit / 10 ** fraction.length)));
  }
  const signed = text.startsWith("-") ? -total : total;
  return BigInt.asIntN(64, signed) === signed ? signed : invalid();
}

const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

function fieldsOf({ clock, zone }: Time): Map<string, string> {
  const year = clock.getUTCFullYear();
  if (year < 0 || year > 9999) undecided();
  const [month = "", day = ""] = [MONTHS[clock.getUTCMonth()], DAYS[clock.getUTCDay()]];
  const hour = clock.getUTCHours();
  const numbers = {
    M: clock.getUTCMonth() + 1,
    D: clock.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: clock.getUTCMinutes(),
    s: clock.getUTCSeconds(),
  };
  const texts = {
    YYYY: String(year).padStart(4, "0"),
    YY: String(year % 100).padStart(2, "0"),
    MMMM: month,
    MMM: month.slice(0, 3),
    EEEE: day,
    EEE: day.slice(0, 3),
    AA: hour < 12 ? "AM" : "PM",
    aa: hour < 12 ? "am" : "pm",
    ZZZZZ: zone,
    ZZZZ: zone.replace(":", ""),
    ZZZ: zone === "+00:00" ? "UTC" : zone.replace(":", ""),
    Z: zone === "+00:00" ? "Z" : zone,
  };
  const fields = new Map(Object.entries(texts));
  for (const [letter, value] of Object.entries(numbers)) {
    fields.set(letter, String(value)).set(letter + letter, String(value).padStart(2, "0"));
  }
  return fields;
}

function formatdate(format: string, time: Time): string {
  const fields = fieldsOf(time);
  return format.replace(/''|'((?:[^']|'')*)('?)|([A-Za-z])\3*/g, (token, quoted?: string, closing?: string) => {
    if (token === "''") return "'";
    if (quoted === undefined) return fields.get(token) ?? invalid();
    if (closing === "") return token.endsWith("''") ? undecided() : invalid();
    return quoted.replaceAll("''", "'");
  });
}

export const TIMES: Family = {
  formatdate: define([TEXT, TIME], ([format, time]) => string(formatdate(format, time))),
  timeadd: define([TIME, TEXT], ([time, duration]) => {
    const added = time.nanoseconds + parseDuration(duration);
    const seconds = added / SECOND - (added % SECOND < 0n ? 1n : 0n);
    const clock = new Date(time.clock.getTime() + Number(seconds) * 1000);
    return string(formatdate("YYYY-MM-DD'T'hh:mm:ssZ", { ...time, clock }));
  }),
  timecmp: define([TIME, TIME], ([a, b]) => integer(Math.sign(Number(instantOf(a) - instantOf(b))))),
};
