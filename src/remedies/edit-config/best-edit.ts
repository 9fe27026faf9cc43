import type { Span } from "../../hcl/hcl.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { splicesOf } from "../patch.ts";
import type { Obstacle, Prover } from "../proof/proof.ts";
import type { Edit } from "../remedy.ts";
import { alternativesFor, type Alternative } from "./alternatives.ts";
import { holdsSecret, type Argument } from "./arguments.ts";
import { goalOf, isEditedSince, type Candidates } from "./goal.ts";
import { DOUBT } from "../../messages/remedies.ts";

/** What all the edits of one plan are checked with. */
export interface Checks {
  readonly lookup: Lookup;
  readonly secrets: Secrets;
  readonly candidates: Candidates;
  readonly prover: () => Prover | undefined;
}

/** How one argument is best rewritten. */
export interface BestEdit {
  /** Set if it is better than writing the stored value in the argument's place. */
  readonly alternative?: Alternative | undefined;
  readonly obstacle?: Obstacle | undefined;
  readonly isStale?: boolean;
}

/** The first edit that is proven. Failing that, the first that meets its goal and keeps its references. */
export function bestEdit(
  { lookup, secrets, candidates, prover: open }: Checks,
  targets: readonly ResourceChange[],
  { argument, span }: { readonly argument: Argument; readonly span: Span | undefined },
  plain: readonly Edit[],
): BestEdit {
  const prover = span?.file.inRepository || plain.some(({ range }) => range?.file.inRepository) ? open() : undefined;
  const isWritable = (edits: readonly Edit[]): boolean => edits.every(({ range }) => range?.file.inRepository);
  if (prover === undefined) return isWritable(plain) ? { obstacle: { kind: "unproven", why: DOUBT.unevaluated } } : {};
  if (targets.some((one) => isEditedSince(prover.before, one, argument))) return { isStale: true };
  const obstacleTo = (edits: readonly Edit[]): Obstacle | undefined =>
    prover.obstacleTo(splicesOf(edits), goalOf(lookup, candidates, [{ targets, argument }]));
  let best: BestEdit = {};
  if (isWritable(plain)) {
    best = { obstacle: obstacleTo(plain) };
    if (best.obstacle === undefined) return best;
  }
  if (targets.some((one) => holdsSecret(secrets, one, argument))) return best;
  for (const alternative of alternativesFor(prover.before, targets, argument, span)) {
    if (alternative.edits.some(({ text, instead }) => secrets.inText(instead ?? text))) continue;
    const obstacle = obstacleTo(alternative.edits);
    if (obstacle === undefined) return { alternative };
    if (obstacle.kind === "side-effect" && best.obstacle?.kind !== "side-effect") best = { alternative, obstacle };
  }
  return best;
}
