import type { ChangeReport } from "../../report/schema.ts";
import { code, join, line, paragraph, points, prose, strong, type Block, type Line, type Plain } from "../blocks.ts";
import type { Cascade, Cause } from "../cascade.ts";
import { causesOf, drawTree } from "../tree.ts";
import { distinct, nameOf } from "../words.ts";
import { remedies, warnings } from "./advice.ts";
import type { PlanView } from "./view.ts";

const NEXT_STEP: Record<Cause, string> = {
  spurious:
    "Do not apply this plan. Make the configuration and the state agree on the first change above, then plan again.",
  unproven: "Find out whether this is meant before you apply. If it is not, remove its cause and plan again.",
  real: "Merge only if this is meant, and back up first what you still need.",
};

function lossLine(change: ChangeReport): Line {
  const name = code(nameOf(change));
  const { noun, contents, notes } = change.loss ?? { noun: "resource", contents: "what it holds", notes: [] };
  const fate = change.action === "replace" ? "destroyed and created again" : "destroyed";
  const sentence =
    change.action === "update"
      ? line`${name} would have its ${noun} ${strong("dropped and rebuilt")}.`
      : line`${name} would be ${strong(fate)}, losing ${contents}.`;
  return join([sentence, ...notes.map(prose)]);
}

/** The root causes say why. A follower adds its own reason only if it is in doubt. */
function reasons({ nodes }: Cascade): string[] {
  const roots = nodes.flatMap(({ change, parents }) => (change && parents.length === 0 ? [change] : []));
  const doubts = nodes.flatMap(({ change }) => (change?.confidence === "low" ? [change] : []));
  return [
    ...roots.flatMap((change) => [change.reason, ...extraReasons(change)]),
    ...doubts.map((change) => change.reason),
  ];
}

function extraReasons(change: ChangeReport): string[] {
  const own = distinct(causesOf(change).map((difference) => difference.reason));
  return change.reason === "" ? own : [];
}

function labelled(label: string, items: readonly Line[]): Plain[] {
  if (items.length > 1) return [paragraph(strong(label)), ...points(items)];
  return items.map((item) => paragraph(line`${strong(label)} ${item}`));
}

function finding(cascades: readonly Cascade[], cause: Cause): Block[] {
  const nodes = cascades.flatMap((cascade) => cascade.nodes);
  const lost = cascades.flatMap((cascade) => cascade.losses);
  const changes = nodes.flatMap((node) => node.change ?? []);
  const fixes = remedies(changes);
  const danger = lost.some((change) => change.risky || change.blocking);
  const tree = drawTree(nodes);
  // With no cascade and no difference, as for a plain delete, the tree would only repeat the alert.
  const drawing: Plain[] = tree.length > lost.length ? [{ kind: "preformatted", language: "text", lines: tree }] : [];
  return [
    { kind: "alert", tone: danger ? "danger" : "warning", items: lost.map(lossLine) },
    ...drawing,
    ...labelled("Why:", distinct(cascades.flatMap(reasons)).map(prose)),
    ...warnings(changes).map(paragraph),
    ...(fixes.length > 0 ? fixes : labelled("What to do:", [line`${NEXT_STEP[cause]}`])),
  ];
}

/** One finding for each risky cascade, and one for all of a plan's real destruction. */
export function losses({ cascades }: PlanView, cause: Cause): Block[] {
  const chosen = cascades.filter((cascade) => cascade.cause === cause);
  if (cause === "real" && chosen.length > 0) return finding(chosen, cause);
  return chosen.flatMap((cascade) => finding([cascade], cause));
}
