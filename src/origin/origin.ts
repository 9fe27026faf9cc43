import type { Base } from "../base/base.ts";
import type { Finding } from "../judge/finding.ts";
import type { JudgedChange, JudgedPlan } from "../judge/judge.ts";
import type { Weakening } from "../judge/risk/weakenings.ts";
import { sentences } from "../judge/words.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { causesOf } from "./causes.ts";
import { Tracer } from "./changes.ts";
import { onlyUndoes } from "./drift.ts";
import { OTHER_KINDS, type Evidence, type Trail } from "./trail.ts";

export type OriginKind = "edit" | (typeof OTHER_KINDS)[number] | "pending";

/** Who asked for a change. */
export interface Origin extends Evidence {
  readonly kind: OriginKind;
  /** The real differences that have another origin than the change. */
  readonly carried?: ReadonlyMap<Finding, OriginKind>;
  /** Who asked for each safeguard to be weakened. One that is missing here counts as not asked for. */
  readonly weakenings?: ReadonlyMap<Weakening, OriginKind>;
}

const PENDING: Origin = { kind: "pending", summary: "Its source is unchanged, so the base would plan this too." };
const TEXT: Origin = { kind: "unknown", summary: "Only a binary or JSON plan can be held to its source." };
const UNSURE = "But plansift cannot tell whether that changes the value which causes this loss.";

/** An edit that may not reach the value gives way to firmer evidence, and never accounts for a loss. */
function originOf(trail: Trail, isLoss: boolean, { generated }: Base): Origin {
  const { edit } = trail;
  const isExact = edit?.isExact === true && !(isLoss && generated.has(edit.span?.file.path ?? ""));
  const kind = OTHER_KINDS.find((one) => trail[one] && (!edit || (one !== "unknown" && one !== "lookup")));
  const other = isExact ? undefined : kind && trail[kind];
  if (kind && other) return { kind, ...other };
  if (edit === undefined) return PENDING;
  if (isExact || !isLoss) return { kind: "edit", summary: edit.summary, span: edit.span };
  return { kind: "unknown", summary: sentences(edit.summary, UNSURE), span: edit.span };
}

function traced(tracer: Tracer, change: JudgedChange, base: Base): Origin {
  const { resource, outcome, risk } = change;
  const origin = originOf(tracer.ofChange(change), risk.loss !== undefined, base);
  const real = outcome.findings.filter(({ verdict, doubtOnly }) => verdict === "real" && !doubtOnly);
  if (resource.action === "update" && real.length < 2) return origin;
  const kinds = real.map(
    (finding) => [finding, originOf(tracer.ofFinding(resource, finding), false, base).kind] as const,
  );
  return { ...origin, carried: new Map(kinds.filter(([, kind]) => kind !== origin.kind)) };
}

/** The origin of each change. Without a base, only one that undoes drift has any. */
export function findOrigins(judged: JudgedPlan, base: Base | undefined): Map<ResourceChange, Origin> {
  const { lookup, changes } = judged;
  const tracer = base && lookup.plan.format === "json" ? new Tracer(judged, base) : undefined;
  return new Map(
    changes.flatMap((change): [ResourceChange, Origin][] => {
      const { resource } = change;
      const own = base && (tracer ? traced(tracer, change, base) : TEXT);
      const { drift } = !tracer && lookup.drift(resource.address) ? onlyUndoes(lookup, resource, causesOf(change)) : {};
      const origin: Origin | undefined = drift ? { kind: "drift", ...drift } : own;
      return origin ? [[resource, origin]] : [];
    }),
  );
}
