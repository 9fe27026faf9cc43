import * as z from "zod/mini";
import { hash } from "../../common/hash.ts";
import { format, idsOf } from "../../messages/message.ts";
import { REPORT, SAVED } from "../../messages/report.ts";
import { withWarning } from "../queries.ts";
import { reportSchema, type ChangeReport, type LossReport } from "../schema.ts";
import { checked, confidence, ENTRY_DEPTH } from "./fields.ts";

const current = reportSchema.shape.plans.def.element.shape.changes.def.element;
const origin = current.shape.origin.def.innerType;
const remedy = current.shape.remedies.def.element;

/** A saved report says only in its text that a value is unknown. */
export const differences = z.array(
  z.pipe(
    z.extend(current.shape.differences.def.element, {
      confidence,
      origin: z.catch(z.optional(origin.shape.kind), "unknown"),
    }),
    z.transform((one) => (one.after === "(known after apply)" ? { ...one, unknown: true } : one)),
  ),
);

const weakening = current.shape.weakens.def.innerType.def.element;
const SET_BY_GATE = {
  blocking: true,
  allowed: true,
  required: true,
  approved: true,
  approvalCode: true,
  baseline: true,
  movesTo: true,
  movesFrom: true,
} as const;

/** A verdict that this release does not know is refused: no `fail-on` could be applied to it. */
const change = z.extend(z.omit(current, SET_BY_GATE), {
  action: z.string(),
  confidence,
  fingerprint: z.optional(z.string().check(z.regex(/^[\da-f]{16}$/))),
  differences: differences,
  origin: z.optional(z.extend(origin, { kind: z.catch(origin.shape.kind, "unknown") })),
  weakens: z.optional(z.array(z.extend(weakening, { origin: z.catch(weakening.shape.origin, "unknown") }))),
  remedies: z.array(z.extend(remedy, { kind: z.string() })),
});

const UNNAMED_LOSS: LossReport = { noun: "stateful resource", contents: "its data", notes: [] };
/** A report without ids has only its text to go by. */
const FORMER_IDS = [
  ["The old object leaves the state, and is not destroyed.", "report.oldObjectStays"],
  ["The config file's allowance for", "gate.allow"],
  ["This looks like a move between states:", "gate.moves"],
  ["To keep the object as it moves between states,", "gate.addRemoved"],
] as const;
const formerId = (text: string): string => FORMER_IDS.find(([start]) => text.startsWith(start))?.[1] ?? "";
const isFromGate = (id: string): boolean => id.startsWith("gate.");
const warningsOf = ({ warnings, warningIds }: z.infer<typeof change>): { text: string; id: string }[] =>
  warnings.map((text, index) => ({ text, id: warningIds?.[index] ?? formerId(text) }));
const HIDDEN_KEY = /\["\(sensitive \d+\)"\]/;

/** `action` is undefined where a later release added it. */
function mustLose(saved: z.infer<typeof change>, action: ChangeReport["action"] | undefined): boolean {
  if (!saved.stateful) return false;
  if (action === "replace") return !warningsOf(saved).some(({ id }) => idsOf(REPORT.oldObjectStays).includes(id));
  return action === "delete" || action === undefined;
}

/** The first release reported a weakened safeguard only in a warning. */
function weakeningIn(summary: string): NonNullable<ChangeReport["weakens"]> {
  const path = /^This [^`]+ \(`([^`]+)`: /.exec(summary)?.[1];
  return path === undefined ? [] : [{ path, summary }];
}

/** In a report with no `earlier`, a replacement's fingerprint stands only for what forces it. */
function withWeakenings(
  saved: z.infer<typeof change>,
  weakens: NonNullable<ChangeReport["weakens"]>,
): Partial<ChangeReport> {
  const { action, fingerprint, earlier, former, differences: all } = saved;
  if (action !== "replace" || fingerprint === undefined || earlier !== undefined) return {};
  const uncovered = weakens.filter(({ path }) => !all.some((one) => one.forcesReplacement && one.path === path));
  if (uncovered.length === 0) return {};
  return {
    fingerprint: hash([fingerprint, uncovered.map(({ summary }) => summary).sort()]).slice(0, 16),
    earlier: [],
    outdated: [fingerprint],
    ...(former && { former: { ...former, outdated: true } }),
  };
}

/** Where a saved change's fields disagree, or one is new, the stricter reading holds. */
export function readSavedChange(raw: unknown, where: string): ChangeReport {
  const saved = checked(change, raw, where, ENTRY_DEPTH);
  // The first release, which wrote no digest, gave objects with hidden keys the same fingerprint.
  const isAmbiguous = saved.digest === undefined && saved.fingerprint !== undefined && HIDDEN_KEY.test(saved.address);
  if (isAmbiguous) delete saved.fingerprint;
  const action = current.shape.action.safeParse(saved.action).data;
  const certainty = action === undefined ? "low" : saved.confidence;
  const loss = saved.loss ?? (mustLose(saved, action) ? UNNAMED_LOSS : undefined);
  // An update's confidence is that of the whole change, which says nothing of the part that it rebuilds.
  const unproven = saved.verdict === "spurious" || (certainty === "low" && action !== "update");
  const risky = saved.risky || (loss !== undefined && unproven);
  const weakens = saved.weakens ?? saved.warnings.flatMap(weakeningIn);
  const unapprovable =
    isAmbiguous || (saved.fingerprint === undefined && (risky || loss !== undefined || weakens.length > 0));
  // Earlier releases repeated each weakening among the warnings.
  const summaries = new Set(weakens.map(({ summary }) => summary));
  // What an earlier gate said of its config file and its other plans is for this one to say again.
  const warnings = warningsOf(saved).filter(({ text, id }) => !summaries.has(text) && !isFromGate(id));
  const report: ChangeReport = {
    ...saved,
    ...withWeakenings(saved, weakens),
    action: action ?? "unknown",
    confidence: certainty,
    ...(loss && { loss }),
    ...(weakens.length > 0 && { weakens }),
    risky,
    blocking: false,
    warnings: warnings.map(({ text }) => text),
    warningIds: warnings.length > 0 ? warnings.map(({ id }) => id) : undefined,
    remedies: saved.remedies
      .filter(({ summary, ids }) => !isFromGate(ids?.[0] ?? formerId(summary)))
      .flatMap((each) => remedy.safeParse(each).data ?? []),
  };
  const isNews = unapprovable && !report.warnings.includes(format(SAVED.noFingerprint));
  return isNews ? withWarning(report, SAVED.noFingerprint) : report;
}
