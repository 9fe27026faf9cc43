import { unique } from "../common/collections.ts";
import { sentences, type Message } from "../messages/message.ts";
import { JUDGE } from "../messages/judge.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Site } from "../rules/site.ts";
import type { Judgement } from "../rules/judgement.ts";
import { weighDifference } from "../rules/weigh.ts";

/** A verdict, with the changes that it comes from. */
export interface Cause extends Judgement {
  readonly follows: readonly ResourceChange[];
  readonly roots: readonly ResourceChange[];
  /** The data source or module whose `depends_on` defers the read that it comes from. */
  readonly heldBy?: string | undefined;
}

/** The verdict on one difference. */
export interface Finding extends Cause {
  readonly site: Site;
  /** An unknown value that is probably computed. It decides nothing, but keeps a spurious verdict from high confidence. */
  readonly doubtOnly?: boolean;
}

/** The verdict on a whole change. */
export interface Outcome extends Cause {
  readonly findings: readonly Finding[];
  /** The finding that the verdict rests on. */
  readonly site?: Site | undefined;
}

/** A change that follows thousands names a few, or the report would grow with the square of the plan. */
const MAX_NAMED = 20;

const NONE: readonly ResourceChange[] = [];

export function ownCause({ verdict, confidence, rule, reason }: Judgement): Cause {
  return { verdict, confidence, rule, reason, follows: NONE, roots: NONE };
}

const causeWith =
  (verdict: Cause["verdict"], confidence: Cause["confidence"]) =>
  (rule: string, reason?: Message): Cause =>
    ownCause({ verdict, confidence, rule, reason });

export const surelyReal = causeWith("real", "high");
export const probablyReal = causeWith("real", "low");
export const surelySpurious = causeWith("spurious", "high");
export const probablySpurious = causeWith("spurious", "low");

export function findingAt(site: Site): Finding {
  const { verdict, confidence, rule, reason } = weighDifference(site);
  return { verdict, confidence, rule, reason, follows: NONE, roots: NONE, site };
}

export const isProvenReal = ({ verdict, confidence }: Cause): boolean => verdict === "real" && confidence === "high";

export function doubted<T extends Cause>(judgement: T, why: Message): T {
  if (judgement.confidence === "low") return judgement;
  return { ...judgement, confidence: "low", reason: sentences(judgement.reason, why) };
}

/** One real cause makes the whole real, and one doubt keeps a spurious whole from high confidence. */
function weight({ verdict, confidence }: Cause): number {
  if (verdict === "real") return confidence === "high" ? 3 : 2;
  return confidence === "low" ? 1 : 0;
}

/** The verdict on something that has all these causes. */
export function allOf<T extends Cause>(causes: readonly T[]): T | undefined {
  const lead = causes.reduce<T | undefined>(
    (best, cause) => (best && weight(best) >= weight(cause) ? best : cause),
    undefined,
  );
  if (lead === undefined || causes.length === 1) return lead;
  const agreeing = [lead, ...causes.filter((cause) => cause.verdict === lead.verdict)];
  const gather = (field: "follows" | "roots"): ResourceChange[] =>
    unique(agreeing.flatMap((cause) => cause[field])).slice(0, MAX_NAMED);
  return { ...lead, follows: gather("follows"), roots: gather("roots") };
}

/** The verdict on something that has at least one of these causes, where the plan does not say which. */
export function oneOf(causes: readonly Cause[]): Cause | undefined {
  const merged = allOf(causes);
  if (merged?.verdict !== "real" || causes.every(isProvenReal)) return merged;
  return doubted(merged, JUDGE.otherSource);
}
