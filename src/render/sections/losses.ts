import { groupBy } from "../../common/collections.ts";
import { codeList } from "../../messages/prose.ts";
import type { ChangeReport } from "../../report/schema.ts";
import {
  code,
  fold,
  join,
  line,
  paragraph,
  points,
  prose,
  strong,
  type Block,
  type Line,
  type Plain,
} from "../blocks.ts";
import { destroysData, type Cascade, type Cause, type Node } from "../cascade.ts";
import type { ShowPlace } from "../place.ts";
import { causesOf, drawTree } from "../tree.ts";
import { actionOf, bareReason, counted, differenceLine, distinct, MAX_TOLD_APART, nameOf } from "../words.ts";
import { remedies, warnings } from "./advice.ts";
import { approvedBy, howToApprove, oneApproval } from "./approvals.ts";
import { lossLines, placesOf } from "./loss-lines.ts";
import { whoAsked } from "./origins.ts";
import { renameDoubt, renameList, valuesOfTold } from "./renames.ts";
import { renamesAmong, type PlanView } from "./view.ts";

export interface Finding {
  readonly blocking: boolean;
  readonly changes: readonly ChangeReport[];
  readonly blocks: Block[];
  /** Folds: the name of each change, if the finding only counts some, and the values of what comes and goes. */
  readonly details: Block[];
}

/** Of many cascades with one cause, the first few stand for all. */
const MAX_DRAWN = 3;

function nextStep(cause: Cause, roots: readonly ChangeReport[], changes: readonly ChangeReport[]): Line {
  if (cause === "real") return line`Merge only if this is meant, and first back up what you still need.`;
  if (cause === "unproven") {
    return line`Find out whether this is meant before you apply. If it is not, remove its cause and plan again.`;
  }
  const renamed = changes.find((change) => change.renamedFrom !== undefined);
  if (renamed?.renamedFrom !== undefined) {
    return line`Add a ${code("moved")} block from ${code(renamed.renamedFrom)} to ${code(renamed.address)}, then plan again.`;
  }
  const names = roots.filter((root) => root.verdict === "spurious").map(nameOf);
  const where = names.length > 0 ? prose(codeList(names)) : "the root cause";
  return line`Do not apply this plan. Make the configuration and the state of ${where} agree, then plan again.`;
}

/** Each change by name, with the differences that it does not merely inherit. */
function roll(changes: readonly ChangeReport[]): Plain[] {
  const blocks = [...groupBy(changes, actionOf)].flatMap(([action, group]): Plain[] => {
    const items = group.map((change) => {
      const own = join(
        causesOf(change).flatMap((one) => (one.upstream?.length ? [] : [differenceLine(one)])),
        "; ",
      );
      return join([code(nameOf(change)), own.length > 0 ? line`(${own})` : ""]);
    });
    return [paragraph(strong(`${action}:`)), { kind: "names", items }];
  });
  return fold(`All ${counted(changes.length, "change")} of this finding`, blocks);
}

/** Among several root causes, a reason is of no use without the name of its change. A loss has shown its own line. */
function reasons(roots: readonly ChangeReport[], place: ShowPlace): Line[] {
  const groups = [...groupBy(roots, (root) => root.reason).values()];
  return groups.flatMap((group) => {
    const where = placesOf(
      group.filter((root) => !destroysData(root)),
      place,
    );
    const names = groups.length > 1 || where.length > 0 ? line`${prose(codeList(group.map(nameOf)))}${where}: ` : "";
    return group.slice(0, 1).map((root) => line`${names}${bareReason(root)}`);
  });
}

function labelled(label: string, items: readonly Line[]): Plain[] {
  const [first, rest] = [items.slice(0, MAX_TOLD_APART), items.slice(MAX_TOLD_APART)];
  if (items.length > 1)
    return [paragraph(strong(label)), ...points(first), ...fold(`${rest.length} more`, points(rest))];
  return items.map((item) => paragraph(line`${strong(label)} ${item}`));
}

const changesOf = (nodes: readonly Node[]): ChangeReport[] => nodes.flatMap((node) => node.change ?? []);
const rootsOf = (nodes: readonly Node[]): ChangeReport[] =>
  changesOf(nodes.filter(({ parents }) => parents.length === 0));

/** How the losses come about, and the changes that this names. */
function story(
  cascades: readonly Cascade[],
  { renames: harmless, place }: PlanView,
): { blocks: Plain[]; isWhole: boolean } {
  const nodes = cascades.flatMap((cascade) => cascade.nodes);
  const isListed = cascades.every(({ isRename }) => isRename) && cascades.length + harmless.length > 1;
  const renames = isListed ? renamesAmong(changesOf(nodes)) : [];
  const toDraw = isListed ? cascades.filter((cascade) => cascade.nodes.length > 2) : cascades;
  // With no cascade and no difference, as for a plain delete, a tree would only repeat the alert.
  const telling = toDraw.filter(
    (one) => one.nodes.length > 1 || one.losses.some(({ differences }) => differences.length),
  );
  const drawnNodes = (cascades[0]?.cause === "real" ? telling : telling.slice(0, MAX_DRAWN)).flatMap(
    (one) => one.nodes,
  );
  const { lines, drawn } = drawTree(drawnNodes);
  const doubts = nodes.flatMap(({ change, parents }) =>
    change?.confidence === "low" && parents.length > 0 && change.renamedFrom === undefined ? [change.reason] : [],
  );
  const why = line`${strong("Why:")} The same plan creates ${renames.length > 1 ? "each" : "it"} again, and only the address changes.`;
  const tree: Plain[] = lines.length > 0 ? [{ kind: "preformatted", language: "text", lines }] : [];
  const blocks = [
    ...(isListed
      ? [
          paragraph(why),
          ...renameList(renames),
          ...renameList(harmless, 0),
          ...tree,
          ...renameDoubt([...renames, ...harmless]),
        ]
      : [...tree, ...labelled("Why:", reasons(rootsOf(nodes), place))]),
    ...labelled("Not certain:", distinct(doubts).map(prose)),
  ];
  return { blocks, isWhole: drawn.size === telling.flatMap((one) => one.nodes).length };
}

function finding(cascades: readonly Cascade[], cause: Cause, view: PlanView, told: Map<string, ChangeReport>): Finding {
  const nodes = cascades.flatMap((cascade) => cascade.nodes);
  const lost = cascades.flatMap((cascade) => cascade.losses);
  const changes = [...changesOf(nodes), ...(cascades[0]?.isRename ? view.renames.flat() : [])];
  const { best, others } = remedies(changes, view.place, told);
  const blocking = changes.some((change) => change.blocking);
  const danger = blocking || lost.some((change) => change.risky && !change.approved);
  const settled = !blocking && lost.every((change) => change.approved);
  const items = lossLines(lost, view.place);
  const { blocks: how, isWhole } = story(cascades, view);
  const fixes = [...best, ...others];
  const blocks: Block[] = [
    { kind: "alert", tone: danger ? "danger" : "warning", items },
    ...approvedBy(changes),
    ...how,
    ...whoAsked(lost, view),
    ...warnings(changes).map(paragraph),
    ...(settled || fixes.length > 0 ? fixes : labelled("What to do:", [nextStep(cause, rootsOf(nodes), changes)])),
    ...(cause === "real" ? howToApprove(changes) : oneApproval(changes)),
  ];
  const isNamed = isWhole && (items.length === lost.length || lost.length <= MAX_TOLD_APART || cascades[0]?.isRename);
  return { blocking, changes, blocks, details: [...(isNamed ? [] : roll(changes)), ...valuesOfTold(view, changes)] };
}

/** Joins the groups whose first cascades have the same key. */
function joinedBy(groups: readonly Cascade[][], keyOf: (roots: ChangeReport[]) => string | undefined): Cascade[][] {
  const byKey = groupBy(groups, (group) =>
    group[0]?.isRename ? "" : (keyOf(rootsOf(group[0]?.nodes ?? [])) ?? group),
  );
  return [...byKey.values()].map((same) => same.flat());
}

/** One finding for all the cascades with one fix or one cause, and one for all of a plan's real destruction. */
export function findings(view: PlanView, cause: Cause): Finding[] {
  const chosen = view.cascades.filter((cascade) => cascade.cause === cause);
  const told = new Map<string, ChangeReport>();
  if (cause === "real" && chosen.length > 0) return [finding(chosen, cause, view, told)];
  const byFix = joinedBy(
    chosen.map((cascade) => [cascade]),
    ([root]) => root?.remedies[0] && JSON.stringify([root.remedies[0].summary, root.remedies[0].snippet]),
  );
  const groups = joinedBy(
    byFix,
    (roots) => distinct(roots.map(({ type, reason }) => `${type} ${reason}`)).join() || undefined,
  );
  // Those that block are shown first, so a remedy that several share goes with one of them.
  const blocks = (group: Cascade[]): number =>
    Number(group.some(({ nodes }) => nodes.some(({ change }) => change?.blocking)));
  return groups.sort((a, b) => blocks(b) - blocks(a)).map((group) => finding(group, cause, view, told));
}

/** For findings that there is no room to tell: the losses by name, and one line to approve. */
export function inBrief(changes: readonly ChangeReport[]): Block[] {
  const lost = changes.filter(destroysData);
  const tone = changes.some(({ blocking }) => blocking) ? "danger" : "warning";
  return [
    { kind: "alert", tone, items: [line`${strong(counted(lost.length, "more stateful resource"))} would lose data:`] },
    { kind: "names", items: lost.map((change) => code(nameOf(change))) },
    ...oneApproval(changes),
  ];
}
