import { typeOf } from "../plan/address.ts";
import type { Hide } from "../secrets/hide.ts";
import { SecretSet } from "../secrets/secret-set.ts";
import { HIDDEN } from "./redactor.ts";
import type { ChangeReport, DifferenceReport, PlanReport, Report, ValueReport } from "./schema.ts";

/** The fields that hold a text of the plan or the source. The others hold our own words, and codes. */
const TEXTS = new Set(
  [
    "address previousAddress renamedFrom rootCauses follows upstream trigger path label context before after value kept",
    "lines reason summary notes warnings messages values scope snippet id removed to detail addresses unlisted",
  ].flatMap((names) => names.split(" ")),
);

/** With its quotes. A shorter value may well stand in an address by chance. */
const MIN_COPY_LENGTH = 10;

type Finder = Pick<Hide, "replaceIn">;

function withoutMatches(hide: Finder, part: unknown, field: string): unknown {
  if (typeof part === "string") {
    if (!TEXTS.has(field)) return part;
    const sign = field === "lines" && /^[-+ ] /.test(part) ? part.slice(0, 2) : "";
    const shown = sign + hide.replaceIn(part.slice(sign.length), () => HIDDEN);
    return field === "snippet" && shown !== part ? undefined : shown;
  }
  if (Array.isArray(part)) return part.map((one) => withoutMatches(hide, one, field));
  if (typeof part !== "object" || part === null) return part;
  const isRecord = field === "scope" || (field === "values" && !("path" in part && "value" in part));
  return Object.fromEntries(
    Object.entries(part).map(([key, one]) => [key, withoutMatches(hide, one, isRecord ? field : key)]),
  );
}

/** A saved report has only the paths of its values. One that may hold a hidden attribute is hidden whole. */
function withoutAttributes(hide: Hide, plan: PlanReport): PlanReport {
  const mayHold = (type: string, path: string): boolean => hide.covers(type, path) || hide.liesIn(type, path);
  // Prose, and other resources, may repeat a hidden value.
  const copies = new SecretSet();
  const hidden = (...texts: (string | undefined)[]): string => {
    for (const text of texts)
      if (text?.startsWith('"') && text.length >= MIN_COPY_LENGTH) copies.add(text.slice(1, -1));
    return HIDDEN;
  };
  const differences = (type: string, all: DifferenceReport[]): DifferenceReport[] =>
    all.map((one) =>
      mayHold(type, one.path)
        ? {
            ...one,
            before: hidden(one.before, one.after),
            after: one.unknown ? one.after : HIDDEN,
            lines: undefined,
            label: undefined,
          }
        : one,
    );
  // A listing names a block by what identifies it.
  const indexed = (path: string): string => path.replace(/\[(?!")[^\]]{0,200}\]/g, "[0]");
  const values = (type: string, all: ValueReport[]): ValueReport[] =>
    all.map((one) => (mayHold(type, indexed(one.path)) ? { path: one.path, value: hidden(one.value) } : one));
  const texts = (type: string, all: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(all).map(([path, text]) => [path, mayHold(type, path) ? HIDDEN : text]));
  const change = (one: ChangeReport): ChangeReport => {
    const { type, identity } = one;
    const isAboutHidden = one.differences.some(({ path }) => mayHold(type, path));
    return {
      ...one,
      differences: differences(type, one.differences),
      ...(one.values && { values: values(type, one.values) }),
      ...(identity && {
        identity: { ...identity, values: texts(type, identity.values), scope: texts(type, identity.scope) },
      }),
      ...(isAboutHidden && { remedies: [] }),
    };
  };
  const byPath = {
    ...plan,
    changes: plan.changes.map(change),
    drift: plan.drift.map((one) => ({ ...one, differences: differences(typeOf(one.address), one.differences) })),
    swallowed: plan.swallowed.map((one) => (mayHold(typeOf(one.address), one.path) ? { ...one, kept: HIDDEN } : one)),
  };
  return withoutMatches(copies, byPath, "") as PlanReport;
}

/** Applies the attributes of `hide` to a saved report's plans. One made in this run has had them applied already. */
export function hideAttributes(hide: Hide, plans: PlanReport[]): PlanReport[] {
  return hide.entries.length === 0 ? plans : plans.map((plan) => withoutAttributes(hide, plan));
}

/** Applies the patterns to all that is printed: names, text from the source, and saved reports. It follows the gate. */
export function hidePatterns(hide: Hide, report: Report): Report {
  return hide.entries.some(({ patterns }) => patterns) ? (withoutMatches(hide, report, "") as Report) : report;
}
