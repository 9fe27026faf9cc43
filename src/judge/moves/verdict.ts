import { sentences, type Message } from "../../messages/message.ts";
import { JUDGE } from "../../messages/judge.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { probablyReal, probablySpurious, surelySpurious, type Cause } from "../finding.ts";
import type { Move } from "./compare.ts";
import type { Moves } from "./moves.ts";

const rule = "address-shift";

function doubtAbout({ proven, edits }: Move): Message | undefined {
  if (edits.length > 0) return JUDGE.alsoChanges({ count: edits.length, edits });
  return proven ? undefined : JUDGE.notConfirmed;
}

/** The verdict on a change whose object only changes its address, or may. Undefined for any other. */
export function verdictOfMove(moves: Moves, resource: ResourceChange): Cause | undefined {
  const isNew = resource.action === "create";
  // A replacement is judged by the object that it destroys.
  const move = isNew ? moves.byTarget.get(resource) : moves.byOrigin.get(resource);
  const other = move ? (isNew ? move.from : move.to) : moves.doubtful.get(resource);
  if (other === undefined) return undefined;
  if (move && !move.isGuess) {
    const what = (isNew ? JUDGE.movedFrom : JUDGE.movedTo)(other);
    const reason = sentences(what, other.type !== resource.type && JUDGE.typeRenamed, doubtAbout(move));
    return (move.proven ? surelySpurious : probablySpurious)(rule, reason);
  }
  const edits = move && !move.isPlain ? move.edits : [];
  const what = (isNew ? JUDGE.maybeMovedFrom : JUDGE.maybeMovedTo)(other);
  return probablyReal(rule, sentences(what, edits.length > 0 && JUDGE.updatable({ edits }), JUDGE.checkMoved));
}
