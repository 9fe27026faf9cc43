import { groupBy } from "../../common/collections.ts";
import type { ChangeReport, DifferenceReport, OriginReport } from "../../report/schema.ts";
import { firstUnfolded, join, line, paragraph, strong, type Line, type Plain } from "../blocks.ts";
import { causesOf } from "../tree.ts";
import { counted, isGrave } from "../words.ts";
import { bestRemedies, warnings } from "./advice.ts";
import { approvedBy, howToApprove } from "./approvals.ts";
import { entriesOf, type Told } from "./entries.ts";
import { withoutCrowds } from "./followers.ts";
import { listingsOf } from "./listings.ts";
import { CARRIED, originNote, TITLES } from "./origins.ts";
import { movedFrom, reasonLine, ridersOf, statementsOf, type Statement } from "./statements.ts";
import { itemsOf, type Item, type PlanView } from "./view.ts";

/** More would push the pull request's conversation off the page. */
const MAX_UNFOLDED = 25;

const isReal = (item: { readonly verdict: string }): boolean => item.verdict === "real";
const isListing = ({ change }: Item): boolean =>
  (change.action === "create" || change.action === "delete") && isReal(change);
const said = (lines: readonly Line[]): Statement[] => lines.flatMap((text) => (text.length > 0 ? { line: text } : []));

/** The differences that the section on safeguards does not show already. */
function untold({ differences, weakens = [] }: ChangeReport): DifferenceReport[] {
  return differences.filter(
    ({ path, forcesReplacement }) => forcesReplacement || !weakens.some((one) => one.path === path),
  );
}

function toldReal(item: Item): Told[] {
  const { change } = item;
  const isShown = (one: DifferenceReport): boolean =>
    isReal(one) ||
    one.forcesReplacement ||
    one.upstream !== undefined ||
    (change.action === "update" && one.confidence === "low");
  const differences = untold(change);
  const shown = differences.filter(isShown);
  const isDoubt = (one: DifferenceReport): boolean =>
    one.confidence === "low" && (change.action === "update" || (change.confidence === "low" && one.forcesReplacement));
  const isExplained =
    change.confidence === "low" ? shown.some((one) => isDoubt(one) && one.reason) : change.differences.some(isShown);
  const statements = [
    ...said(movedFrom(change)),
    ...statementsOf(shown, "real", isDoubt),
    ...ridersOf(change.action === "update" ? differences.filter((one) => !isShown(one)) : []),
    ...said([
      ...(isExplained || (change.previousAddress && change.action === "move") ? [] : [reasonLine(change)]),
      ...warnings([change]),
    ]),
  ];
  return statements.length > 0 ? [{ ...item, statements }] : [];
}

/** Real edits on a change that is told elsewhere. They must not vanish into a fold with it. */
function toldRiding(item: Item): Told[] {
  const { change, view } = item;
  const drawn = new Set(view.told.has(change) ? causesOf(change) : []);
  const edits = untold(change).filter((one) => isReal(one) && !drawn.has(one));
  const lead = line`edit`;
  return edits.length > 0 ? [{ ...item, lead, statements: statementsOf(edits, "real", () => false) }] : [];
}

function toldSpurious(item: Item): Told {
  const { change } = item;
  const causes = causesOf(change).filter((one) => !isReal(one));
  const isExplained = causes.some(({ reason, confidence }) => reason && confidence === change.confidence);
  const statements = [
    ...said(movedFrom(change)),
    ...statementsOf(causes, "spurious", () => true),
    ...said([...(isExplained ? [] : [reasonLine(change)]), ...warnings([change])]),
  ];
  return { ...item, statements };
}

const entryBlocks = (entries: readonly Plain[][]): Plain[] =>
  firstUnfolded(entries, MAX_UNFOLDED, (count) => counted(count, "more entry"));

const perPlan = (items: readonly Item[], blocksOf: (changes: ChangeReport[], view: PlanView) => Plain[]): Plain[] =>
  [...groupBy(items, ({ view }) => view)].flatMap(([view, own]) =>
    blocksOf(
      own.map(({ change }) => change),
      view,
    ),
  );

/** Why something is deleted. That something is new goes without saying. */
function noteOn(item: Item): Line {
  const { change } = item;
  return join([
    ...movedFrom(change),
    change.action === "delete" || change.confidence === "low" ? reasonLine(change) : [],
    ...warnings([change]),
    originNote(item),
  ]);
}

/** A fix that a finding gives already is not given again. */
function untoldRemedies(changes: readonly ChangeReport[], { told, place }: PlanView): Plain[] {
  const given = new Set([...told].flatMap(({ remedies }) => remedies.map(({ snippet }) => snippet ?? "")));
  return bestRemedies(
    changes.filter(({ remedies: [best] }) => !best?.snippet || !given.has(best.snippet)),
    place,
  );
}

function realChanges(items: readonly Item[]): Plain[] {
  const isOwn = ({ change, view }: Item): boolean => isReal(change) && !view.told.has(change);
  const own = items.filter(isOwn);
  const listed = (action: string): Plain[][] =>
    listingsOf(
      own.filter((item) => isListing(item) && item.change.action === action),
      noteOn,
    );
  const { single, crowds } = withoutCrowds(own.filter((item) => !isListing(item)));
  const told = [...single.flatMap(toldReal), ...items.filter((item) => !isOwn(item)).flatMap(toldRiding)];
  const isUrgent = ({ change, lead }: Told): boolean =>
    lead === undefined && (isGrave(change) || change.confidence === "low");
  return [
    ...entryBlocks([
      ...listed("delete"),
      ...entriesOf(told.filter((one) => isUrgent(one) && one.change.action !== "update")),
      ...entriesOf(told.filter((one) => !isUrgent(one) || one.change.action === "update")),
      ...crowds,
    ]),
    ...entryBlocks(listed("create")),
    ...perPlan(own, untoldRemedies),
  ];
}

/** The real changes of all plans: first what the pull request does, then what it merely carries. */
export function changeSections(views: readonly PlanView[]): { title: string; blocks: Plain[] }[] {
  const byKind = groupBy(
    itemsOf(views, (change) => !change.allowed),
    ({ change }) => change.origin?.kind,
  );
  const of = (kind: OriginReport["kind"] | undefined): Plain[] => realChanges(byKind.get(kind) ?? []);
  const carried = [...CARRIED].map(([kind, title]) => {
    const blocks = of(kind);
    return { title: TITLES.carried, blocks: blocks.length > 0 ? [paragraph(strong(`${title}:`)), ...blocks] : [] };
  });
  return [
    { title: TITLES.edit, blocks: of("edit") },
    { title: "Real changes", blocks: of(undefined) },
    { title: TITLES.unknown, blocks: of("unknown") },
    ...carried,
  ];
}

type Standing = "blocking" | "approved" | "doubtful" | "noise";

function standingOf({ blocking, approved, confidence }: ChangeReport): Standing {
  if (blocking) return "blocking";
  if (approved) return "approved";
  return confidence === "low" ? "doubtful" : "noise";
}

export function spuriousChanges(views: readonly PlanView[], standing: Standing): Item[] {
  return itemsOf(
    views,
    (change, { told }) => !isReal(change) && !change.allowed && !told.has(change) && standingOf(change) === standing,
  );
}

/** An update that only seems spurious may well be meant, so it gets no advice to undo it. */
export function spuriousEntries(items: readonly Item[]): Plain[] {
  const { single, crowds } = withoutCrowds(items);
  const mayAdvise = ({ action, confidence, blocking }: ChangeReport): boolean =>
    blocking || action !== "update" || confidence === "high";
  return [
    ...entryBlocks([...entriesOf(single.map(toldSpurious)), ...crowds]),
    ...perPlan(items, (changes, { place }) => [
      ...howToApprove(changes),
      ...bestRemedies(changes.filter(mayAdvise), place),
    ]),
  ];
}

export function gatedNoise(views: readonly PlanView[], standing: "blocking" | "approved"): Plain[] {
  const items = spuriousChanges(views, standing);
  return [...perPlan(items, approvedBy), ...spuriousEntries(items)];
}

export const doubtfulNoise = (views: readonly PlanView[]): Plain[] =>
  spuriousEntries(spuriousChanges(views, "doubtful"));
