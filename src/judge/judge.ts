import type { Catalog } from "../catalog/catalog.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import type { Span } from "../hcl/hcl.ts";
import type { Plan, ResourceChange } from "../plan/plan.ts";
import type { Source } from "../configuration/load/module.ts";
import { Cascade } from "./cascade/cascade.ts";
import { judgeDrift, type JudgedDrift } from "./drift.ts";
import type { Outcome } from "./finding.ts";
import { spanOfChange } from "./location.ts";
import { Lookup } from "./lookup.ts";
import type { Move } from "./moves/compare.ts";
import { findMoves, type Moves } from "./moves/moves.ts";
import { judgeOutputs, type JudgedOutput } from "./outputs.ts";
import { plannedEvaluation } from "./replay/planned-world.ts";
import { Replay } from "./replay/replay.ts";
import { touchesAccess } from "./risk/access.ts";
import { riskOf, statefulNoun, type Risk } from "./risk/risk.ts";
import { Weakenings, type Weakening } from "./risk/weakenings.ts";
import { Subjects, type IsSecret } from "./subject.ts";
import { findSwallowed, type Swallowed } from "./swallowed.ts";

export interface JudgedChange {
  readonly resource: ResourceChange;
  readonly outcome: Outcome;
  readonly risk: Risk;
  readonly weakenings: readonly Weakening[];
  readonly touchesAccess: boolean;
  /** On a create: its pairing with the delete of the very same object. */
  readonly rename: Move | undefined;
  /** The source that causes it. */
  readonly span: Span | undefined;
}

/** A plan with all its verdicts. It holds true values, secrets among them. */
export interface JudgedPlan {
  readonly lookup: Lookup;
  readonly moves: Moves;
  /** The source with the planned values, if it was loaded. */
  readonly evaluation: Evaluation | undefined;
  readonly changes: readonly JudgedChange[];
  readonly outputs: readonly JudgedOutput[];
  readonly drift: readonly JudgedDrift[];
  readonly swallowed: readonly Swallowed[];
}

/** What is known besides the plan and its source. */
export interface Knowledge {
  readonly catalog: Catalog;
  /** The team's word on an address, if it has one. */
  readonly isStateful: (address: string) => boolean | undefined;
  /** Any byte of a secret may count, so most equivalences do not hold for one. */
  readonly isSecret: IsSecret;
}

export function judge(plan: Plan, source: Source, { catalog, isStateful, isSecret }: Knowledge): JudgedPlan {
  const lookup = new Lookup(plan, source);
  const subjects = new Subjects(lookup, catalog, isSecret);
  const moves = findMoves(lookup, subjects);
  const evaluation = plannedEvaluation(lookup, moves);
  const replay = new Replay(lookup, evaluation);
  const cascade = new Cascade(lookup, subjects, moves, replay);
  const weakenings = new Weakenings(lookup, subjects, moves);
  const outcomes = lookup.changes.map((resource) => ({ resource, outcome: cascade.outcomeOf(resource) }));
  const changes = outcomes
    .filter(({ resource }) => resource.managed)
    .map(({ resource, outcome }): JudgedChange => {
      const move = resource.action === "create" ? moves.byTarget.get(resource) : undefined;
      const noun = statefulNoun(catalog, resource, isStateful(resource.address), plan.format !== "json");
      return {
        resource,
        outcome,
        risk: riskOf(catalog, resource, outcome, noun),
        weakenings: weakenings.of(resource),
        touchesAccess: touchesAccess(resource, outcome),
        rename: move?.from.action === "delete" ? move : undefined,
        span: spanOfChange(lookup.block(resource.address), resource, outcome.site?.path),
      };
    });
  return {
    lookup,
    moves,
    evaluation,
    changes,
    outputs: judgeOutputs(plan, subjects, cascade),
    drift: judgeDrift(lookup, subjects),
    swallowed: findSwallowed(lookup, catalog, replay),
  };
}
