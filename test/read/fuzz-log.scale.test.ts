import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyse } from "../support/plan.ts";
import { InputError } from "../../src/errors.ts";
import { recordedCases } from "../support/labelled.ts";
import { plansInLog } from "../support/text.ts";

const numRuns = Number(process.env.FUZZ_RUNS ?? 600);

const PIECES = [
  "\n",
  " ",
  '"',
  "\\",
  "{",
  "}",
  "[",
  "]",
  ")",
  "#",
  "- ",
  "+ ",
  " -> ",
  "EOT",
  "<<-EOT\n",
  "\0",
  "\x1b[",
];
const at = fc.noBias(fc.nat());
const place = (text, index) => index % (text.length + 1);
const lineAt = (text, index) => text.lastIndexOf("\n", place(text, index)) + 1;
const between = (text, ends, piece = "") => text.slice(0, Math.min(...ends)) + piece + text.slice(Math.max(...ends));

/** Each loses or spoils a part of one plan. */
const damage = fc.oneof(
  at.map((end) => (text) => text.slice(0, place(text, end))),
  at.map((start) => (text) => text.slice(lineAt(text, start))),
  fc.tuple(at, at).map(
    (ends) => (text) =>
      between(
        text,
        ends.map((end) => place(text, end)),
      ),
  ),
  fc.tuple(at, at).map(
    (ends) => (text) =>
      between(
        text,
        ends.map((end) => lineAt(text, end)),
      ),
  ),
  fc.tuple(at, fc.nat(3), fc.constantFrom("", ...PIECES)).map(([start, length, piece]) => (text) => {
    return between(text, [place(text, start), place(text, start) + length], piece);
  }),
);

/** Undefined where the run would end with exit code 2. */
function reportsOn(text) {
  try {
    const reports = plansInLog(text).map((plan) => analyse(plan, { name: "plan" }));
    return reports.length === 0 || reports.some(({ errored }) => errored) ? undefined : reports;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Terraform counts no move and no forget, so a log cannot show that one is lost. */
const counted = (reports) =>
  reports
    .flatMap(({ changes }) => changes.map(({ action, type }) => `${action} ${type}`))
    .filter((change) => !/^(move|forget)/.test(change))
    .sort();

describe.each(["plan.txt", "plan.stdout.txt", "plan.jsonl"])("%s", (file) => {
  const texts = recordedCases(file).map(({ text }) => text);
  const whole = texts.filter((text) => reportsOn(text) && !plansInLog(text)[0].uncounted);

  test("a damaged plan is refused, or has all its changes", () => {
    const holds = fc.property(
      fc.constantFrom(...whole),
      fc.array(damage, { minLength: 1, maxLength: 2 }),
      (text, steps) => {
        const damaged = steps.reduce((rest, step) => step(rest), text);
        const reports = reportsOn(damaged);
        // What is left of 0.11's plan without its first and last lines is what its `show` prints.
        if (reports === undefined || plansInLog(damaged)[0].uncounted) return;
        expect(counted(reports)).toEqual(counted(reportsOn(text)));
      },
    );
    fc.assert(holds, { seed: 6, numRuns });
  });

  test("two plans spliced together cause no crash", () => {
    const one = fc.constantFrom(...texts);
    const holds = fc.property(one, one, at, at, damage, (a, b, end, start, step) => {
      const reports = reportsOn(step(a.slice(0, lineAt(a, end)) + b.slice(lineAt(b, start))));
      expect(reports?.length).not.toBe(0);
    });
    fc.assert(holds, { seed: 6, numRuns });
  });
});
