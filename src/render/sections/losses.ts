import { codeList } from "../../report/prose.ts";
import type { ChangeReport } from "../../report/schema.ts";
import { code, join, line, paragraph, points, prose, strong, type Block, type Line, type Plain } from "../blocks.ts";
import type { Cascade, Cause } from "../cascade.ts";
import { drawTree } from "../tree.ts";
import { bareReason, distinct, nameOf } from "../words.ts";
import { remedies, warnings } from "./advice.ts";
import type { PlanView } from "./view.ts";

function nextStep(cause: Cause, roots: readonly ChangeReport[]): Line {
  if (cause === "real") return line`Merge only if this is meant, and first back up what you still need.`;
  if (cause === "unproven") {
    return line`Find out whether this is meant before you apply. If it is not, remove its cause and plan again.`;
  }
  const names = roots.filter((root) => root.verdict === "spurious").map(nameOf);
  const where = names.length > 0 ? prose(codeList(names)) : "the root cause";
  return line`Do not apply this plan. Make the configuration and the state of ${where} agree, then plan again.`;
}

export function lossLine(change: ChangeReport): Line {
  const name = code(nameOf(change));
  const { noun, contents, notes } = change.loss ?? { noun: "resource", contents: "what it holds", notes: [] };
  const fate = change.action === "replace" ? "destroyed and created again" : "destroyed";
  const sentence =
    change.action === "update"
      ? line`The ${noun} of ${name} would be ${strong("dropped and rebuilt")}.`
      : line`${name} would be ${strong(fate)}, losing ${contents}.`;
  return join([sentence, ...notes.map(prose)]);
}

/** Among several root causes, a reason is of no use without the name of its change. */
function reasons(roots: readonly ChangeReport[]): Line[] {
  if (distinct(roots.map((root) => root.reason)).length === 1) return roots.slice(0, 1).map(bareReason);
  return roots.map((root) => line`${code(nameOf(root))}: ${bareReason(root)}`);
}

function labelled(label: string, items: readonly Line[]): Plain[] {
  if (items.length > 1) return [paragraph(strong(label)), ...points(items)];
  return items.map((item) => paragraph(line`${strong(label)} ${item}`));
}

function finding(cascades: readonly Cascade[], cause: Cause): Block[] {
  const nodes = cascades.flatMap((cascade) => cascade.nodes);
  const lost = cascades.flatMap((cascade) => cascade.losses);
  const changes = nodes.flatMap((node) => node.change ?? []);
  const roots = nodes.flatMap(({ change, parents }) => (change && parents.length === 0 ? [change] : []));
  const doubts = nodes.flatMap(({ change, parents }) =>
    change?.confidence === "low" && parents.length > 0 ? [change.reason] : [],
  );
  const fixes = remedies(changes);
  const danger = lost.some((change) => change.risky || change.blocking);
  const tree = drawTree(nodes);
  // With no cascade and no difference, as for a plain delete, the tree would only repeat the alert.
  const drawing: Plain[] = tree.length > lost.length ? [{ kind: "preformatted", language: "text", lines: tree }] : [];
  return [
    { kind: "alert", tone: danger ? "danger" : "warning", items: lost.map(lossLine) },
    ...drawing,
    ...labelled("Why:", reasons(roots)),
    ...labelled("Not certain:", distinct(doubts).map(prose)),
    ...warnings(changes).map(paragraph),
    ...(fixes.length > 0 ? fixes : labelled("What to do:", [nextStep(cause, roots)])),
  ];
}

/** One finding for each risky cascade, and one for all of a plan's real destruction. */
export function losses({ cascades }: PlanView, cause: Cause): Block[] {
  const chosen = cascades.filter((cascade) => cascade.cause === cause);
  if (cause === "real" && chosen.length > 0) return finding(chosen, cause);
  return chosen.flatMap((cascade) => finding([cascade], cause));
}
