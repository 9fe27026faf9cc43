import { probablySpurious, type Finding } from "../judge/finding.ts";
import type { JudgedChange } from "../judge/judge.ts";
import { isForcedByValues, lacksPaths } from "../judge/replace-paths.ts";
import { verdictOfForcing, verdictOfUpdate } from "../judge/verdict.ts";
import { HISTORY } from "../messages/history.ts";
import type { Message } from "../messages/message.ts";
import type { OriginKind } from "../origin/evidence.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Findings } from "../report/report.ts";
import { canRecur, isSafeguard } from "./exempt.ts";
import { keyOfDifference } from "./key.ts";

export interface Recurrence {
  /** The differences that came back, or that follow only from changes that did. */
  readonly findings: readonly Finding[];
  /** The change judged again, if nothing real is left of its cause. */
  readonly judged: JudgedChange | undefined;
  readonly reason: Message;
}

/** A cause lists no more of its roots than this, so a list this long may leave one out. */
const MAX_ROOTS = 20;

const isNewSource = (kind: OriginKind | undefined): boolean =>
  kind === "edit" || kind === "module-upgrade" || kind === "provider-upgrade";

/** Whether all that a difference comes from has come back. */
export function followsOnly(found: ReadonlyMap<ResourceChange, Recurrence>, { roots }: Finding): boolean {
  return roots.length > 0 && roots.length < MAX_ROOTS && roots.every((root) => found.get(root)?.judged);
}

function judgedAgain(change: JudgedChange, back: readonly Finding[], reason: Message): JudgedChange | undefined {
  const { resource, outcome } = change;
  const isReplaced = resource.action === "replace";
  if (outcome.site === undefined || (isReplaced && (!isForcedByValues(resource) || lacksPaths(resource))))
    return undefined;
  const covered = new Set(back);
  if (outcome.verdict === "spurious") return back.some(({ site }) => site === outcome.site) ? change : undefined;
  const findings = outcome.findings.map((one) =>
    covered.has(one) && one.verdict === "real"
      ? { ...one, ...probablySpurious("recurs", reason), follows: one.follows, roots: one.roots }
      : one,
  );
  const verdict = isReplaced ? verdictOfForcing(resource, findings) : verdictOfUpdate(resource, findings);
  return verdict?.verdict === "spurious" ? { ...change, outcome: { ...verdict, findings } } : undefined;
}

/** What the history shows of each change. `isRecorded` says whether it holds a key for that resource's provider. */
export function findRecurrences(
  { judged, origins, display }: Findings,
  isRecorded: (resource: ResourceChange, key: string | undefined) => boolean,
  day: string,
): Map<ResourceChange, Recurrence> {
  const found = new Map<ResourceChange, Recurrence>();
  const candidates = judged.changes.filter((one) => canRecur(one) && !isNewSource(origins.get(one.resource)?.kind));
  const look = (change: JudgedChange): void => {
    const { resource, outcome } = change;
    const follows = (one: Finding): boolean => followsOnly(found, one);
    const findings = outcome.findings.filter(
      (one) =>
        (follows(one) || isRecorded(resource, keyOfDifference(display, resource, one.site))) &&
        !isNewSource(origins.get(resource)?.carried?.get(one)) &&
        !isSafeguard(one.site),
    );
    if (findings.length === 0) return;
    const reason = findings.every(follows) ? HISTORY.follows({ day }) : HISTORY.recurs({ day });
    found.set(resource, { findings, reason, judged: judgedAgain(change, findings, reason) });
  };
  // The roots of a cascade go first, so that the rest can follow them.
  candidates.filter(({ outcome }) => outcome.roots.length === 0).forEach(look);
  candidates.filter(({ outcome }) => outcome.roots.length > 0).forEach(look);
  return found;
}
