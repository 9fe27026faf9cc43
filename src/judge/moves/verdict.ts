import type { ResourceChange } from "../../plan/plan.ts";
import { codeList } from "../../messages/prose.ts";
import { ownCause, type Cause } from "../finding.ts";
import { mention, say } from "../words.ts";
import type { Move } from "./compare.ts";
import type { Moves } from "./moves.ts";

const rule = "address-shift";
const CHECK = "Check whether a `moved` block is missing.";

function doubtAbout({ proven, edits }: Move): string {
  if (edits.length > 0)
    return ` ${codeList(edits)} really ${edits.length === 1 ? "changes" : "change"} too, so check that it is meant to be the same object.`;
  return proven
    ? ""
    : " The plan cannot show that they are alike in everything, so check that it is meant to be the same object.";
}

/** The verdict on a change whose object only changes its address, or may. Undefined for any other. */
export function verdictOfMove(moves: Moves, resource: ResourceChange): Cause | undefined {
  const isNew = resource.action === "create";
  // A replacement is judged by the object that it destroys.
  const move = isNew ? moves.byTarget.get(resource) : moves.byOrigin.get(resource);
  const other = move ? (isNew ? move.from : move.to) : moves.doubtful.get(resource);
  if (other === undefined) return undefined;
  if (move && !move.isGuess) {
    const what = isNew
      ? say`It is the object that the same plan destroys as ${mention(other)}`
      : say`The same plan creates this object again as ${mention(other)}`;
    const reason = say`${what}: only its ${other.type === resource.type ? "address changes" : "address and the name of its type change"}.${doubtAbout(move)}`;
    return ownCause({ verdict: "spurious", confidence: move.proven ? "high" : "low", rule, reason });
  }
  const likeness =
    move && !move.isPlain
      ? `which differs only in what an update can change${move.edits.length > 0 ? ` (${codeList(move.edits)})` : ""}`
      : "which may be the same object";
  const reason = say`The plan ${isNew ? "destroys" : "creates"} ${mention(other)}, ${likeness}. ${CHECK}`;
  return ownCause({ verdict: "real", confidence: "low", rule, reason });
}
