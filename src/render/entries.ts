import { cached, groupBy, unique } from "../common/collections.ts";
import { NOTE, ORIGIN_NOTE, TITLE } from "../messages/comment.ts";
import { losesData } from "../report/findings.ts";
import type { ChangeReport, DifferenceReport, ValueReport } from "../report/schema.ts";
import { diff, fold, plain, type Block, type Row } from "./blocks.ts";
import { differenceRows, notes, remark, SIGNS, valueRows, verdictNote } from "./rows.ts";
import { firstTime, nameOf, placeOf, type Item, type View } from "./view.ts";

/** One resource in a diff, or many that change alike. */
export interface Entry {
  /** The address, if it is about one resource. */
  readonly name?: string;
  readonly head: Row;
  readonly rows: readonly Row[];
  /** What a reviewer seldom needs. It is folded. */
  readonly details?: readonly Row[];
  /** `values` are those of a new resource, which are unfolded if there is room. */
  readonly kind?: "values" | "addresses" | undefined;
}

export interface EntryOptions {
  /** The changes are those of a finding. It gives their reasons, and they keep their order. */
  readonly inFinding?: boolean;
  /** More to say of a change, below its first line. */
  readonly remarks?: (change: ChangeReport) => Row[];
}

/** What this many changes share is shown once. A finding names more of them one by one. */
const MIN_SHARING = { section: 3, finding: 6 };
const MAX_NAMED_IN_FINDING = 10;
const MAX_UNFOLDED_ROWS = 24;
const MAX_HEAD_LENGTH = 96;
const NAMES = [/^(name|metadata\.name)$/, /^(bucket|identifier)$/, /^(cluster_identifier|title|account_id|\w+_name)$/];

function objectName(values: readonly ValueReport[] = []): string | undefined {
  const short = values.filter(({ value }) => value.startsWith('"') && value.length <= 50);
  return NAMES.map((pattern) => short.find(({ path }) => pattern.test(path))).find(Boolean)?.value;
}

const lineOf = ({ origin, location }: ChangeReport): string =>
  placeOf(origin?.kind === "edit" ? (origin.location ?? location) : location);

function headNotes({ change, label }: Item, { inFinding }: EntryOptions): string[] {
  const { origin, action, previousAddress, baseline, renamedFrom } = change;
  return [
    lineOf(change),
    label !== undefined && NOTE.inPlan({ plan: label }),
    renamedFrom !== undefined && change.verdict === "spurious" && NOTE.newAddress,
    previousAddress !== undefined && NOTE.movedFrom({ address: previousAddress }),
    (change.imported === true || action === "import") && NOTE.imported,
    action === "forget" && NOTE.forgotten,
    action === "unknown" && NOTE.unknownAction,
    !inFinding && change.verdict === "spurious" && action !== "update" && verdictNote(change),
    !inFinding && origin && origin.kind !== "edit" && origin.kind !== "unknown" && ORIGIN_NOTE[origin.kind],
    baseline && baseline !== "same" && NOTE[baseline],
  ].flatMap((one) => notes(one) || []);
}

/** The object's own name follows its address where it is lost, or where the line has room. */
function headOf(item: Item, options: EntryOptions): Row {
  const { change } = item;
  const [address, name, note] = [nameOf(change), objectName(change.values), notes(...headNotes(item, options))];
  const isNamed =
    name && !change.renamedFrom && (losesData(change) || (address + name + note).length <= MAX_HEAD_LENGTH);
  return { sign: SIGNS[change.action], depth: 0, text: isNamed ? `${address} ${name}` : address, note };
}

/** The other differences follow from a replacement, or are spurious beside a real edit. */
function isShown(one: DifferenceReport, change: ChangeReport): boolean {
  if (one.verdict === "real" || one.forcesReplacement) return true;
  if (change.action !== "update") return change.verdict === "spurious" && !change.differences.some(forces);
  return change.verdict === "spurious" || one.confidence === "low" || one.upstream !== undefined;
}

const forces = ({ forcesReplacement }: DifferenceReport): boolean => forcesReplacement;

/** Why it is spurious, in doubt or deleted. That a value is edited, or that a resource is new, goes without saying. */
function reasonsOf(change: ChangeReport, shown: readonly DifferenceReport[], inFinding = false): string[] {
  const { verdict, confidence, action, reason } = change;
  const needsReason = (one: DifferenceReport): boolean =>
    inFinding && (action !== "update" || verdict !== "real" || confidence === "low")
      ? false
      : one.confidence === "low" || (one.verdict === "spurious" && !one.upstream?.length);
  const own = shown.flatMap((one) => (needsReason(one) ? (one.reason ?? []) : []));
  const isPlain = verdict === "real" && confidence === "high";
  const isObvious = isPlain && (shown.length > 0 || ["create", "move", "import", "forget"].includes(action));
  const isFollower = confidence === "high" && shown.some(({ upstream }) => upstream?.length);
  const isTainted = isPlain && action === "replace" && !shown.some(forces);
  return own.length > 0 || inFinding || ((isObvious || isFollower) && !isTainted) ? own : [reason];
}

/** A change whose old value is left out where many follow one cause, so that they can share a line. */
function withoutOldValues(items: readonly Item[]): (one: DifferenceReport) => DifferenceReport {
  const following = items.flatMap(({ change }) => change.differences.filter((one) => one.unknown && one.upstream));
  const groups = groupBy(following, ({ path, upstream }) => JSON.stringify([path, upstream]));
  const crowded = new Set([...groups.values()].filter(({ length }) => length >= MIN_SHARING.finding).flat());
  return (one) => (crowded.has(one) ? { ...one, before: undefined } : one);
}

function crowdEntry(members: readonly Item[], rows: readonly Row[], options: EntryOptions): Entry {
  const [count, plans] = [members.length, unique(members.map(({ plan }) => plan)).length];
  const all = members.map((member) => headNotes(member, options));
  const common = (all[0] ?? []).filter((note) => all.every((own) => own.includes(note)));
  const names = members.map(({ change }, at): Row => {
    const note = notes(...(all[at] ?? []).filter((one) => !common.includes(one)));
    return { sign: " ", depth: 1, text: nameOf(change), note };
  });
  const named = names.splice(0, options.inFinding ? MAX_NAMED_IN_FINDING : 0);
  const text = plain(plans > 1 ? NOTE.resourcesInPlans({ count, plans }) : NOTE.resources({ count }));
  const head: Row = { sign: SIGNS[members[0]?.change.action ?? "update"], depth: 0, text, note: notes(...common) };
  return { head, rows: [...rows, ...named], details: names, kind: "addresses" };
}

/** Lower is read first: what destroys, then doubts, then access. */
function rankOf({ change: { action, confidence, access } }: Item): number {
  const isGrave = action === "delete" || action === "replace" || action === "unknown";
  return [isGrave, confidence === "low", access === true, action !== "create", true].indexOf(true);
}

/** One entry for each change, less what many share, and then one for each thing that many share. */
export function entriesOf(given: readonly Item[], options: EntryOptions = {}): Entry[] {
  const { inFinding, remarks = () => [] } = options;
  const items = inFinding ? given : given.toSorted((a, b) => rankOf(a) - rankOf(b));
  const shorten = withoutOldValues(items);
  const renamed = new Set(items.map(({ change }) => (change.renameEdits?.length ? undefined : change.renamedFrom)));
  const shared = new Map<string, { rows: Row[]; members: Set<number> }>();
  const drafts = items.map((item, at) => {
    const { change } = item;
    const shown = change.differences.filter((one) => isShown(one, change));
    const groups = differenceRows(shown.map(shorten), change).map((rows) => {
      const group = cached(shared, JSON.stringify([change.action, rows]), () => ({ rows, members: new Set<number>() }));
      group.members.add(at);
      return group;
    });
    return { item, groups, reasons: reasonsOf(change, shown, inFinding) };
  });
  const isCrowd = ({ members }: { members: Set<number> }): boolean =>
    members.size >= MIN_SHARING[inFinding ? "finding" : "section"];
  const said = { shown: new Set<string>() };
  const singles = drafts.flatMap(({ item, groups, reasons }): Entry[] => {
    const { change } = item;
    const { action, values, renameEdits = [], differences } = change;
    const own = groups.filter((group) => !isCrowd(group));
    const extra = [
      ...(renameEdits.length > 0 ? [remark(NOTE.alsoChanges({ paths: renameEdits }))] : []),
      ...(inFinding ? [] : change.warnings.map(remark)),
      ...remarks(change),
    ];
    const rest = differences.filter((one) => !isShown(one, change));
    if (groups.length > 0 && own.length + extra.length + (action === "update" ? rest.length : 0) === 0) return [];
    const head = headOf(item, options);
    const why =
      own.length > 0 || groups.length === 0
        ? firstTime(
            said,
            reasons.filter((one) => !change.warnings.includes(one)),
          ).map(remark)
        : [];
    const listed = action === "delete" && renamed.has(change.address) ? [] : valueRows(SIGNS[action], values);
    const details = [...listed, ...differenceRows(rest, { verdict: "real" }).flat()];
    const kind = action === "create" && (!inFinding || change.weakens?.length) ? "values" : undefined;
    return [
      { name: nameOf(change), head, rows: [...own.flatMap(({ rows }) => rows), ...why, ...extra], details, kind },
    ];
  });
  const crowds = [...groupBy([...shared.values()].filter(isCrowd), ({ members }) => [...members].join()).values()];
  return singles.concat(
    crowds.map((groups) => {
      const members = [...(groups[0]?.members ?? [])].flatMap((at) => drafts[at] ?? []);
      const common = members[0]?.reasons.filter((one) => members.every(({ reasons }) => reasons.includes(one))) ?? [];
      const rows = [...groups.flatMap((group) => group.rows), ...firstTime(said, common).map(remark)];
      const crowd = members.map(({ item }) => item);
      return crowdEntry(crowd, rows, {
        ...options,
        inFinding: inFinding && crowd.some(({ change }) => losesData(change)),
      });
    }),
  );
}

/** A diff, with its details in a fold. Beyond `room` rows, the entries are folded too. */
export function diffOf(all: readonly Entry[], { hasFolds }: View, room = MAX_UNFOLDED_ROWS): Block[] {
  const whole = ({ head, rows, details = [] }: Entry): Row[] => [head, ...rows, ...details];
  if (!hasFolds) return diff(all.map(whole));
  const opened = all.map((one) => (one.kind === "values" ? { head: one.head, rows: whole(one).slice(1) } : one));
  const entries: readonly Entry[] =
    opened.reduce((sum, { rows }) => sum + rows.length + 1, 0) <= MAX_UNFOLDED_ROWS ? opened : all;
  let left = room;
  const end = entries.findIndex(({ rows }, at) => (left -= rows.length + 1) < 0 && at > 0 && at < entries.length - 1);
  const rest = end < 0 ? [] : entries.slice(end);
  const detailed = entries.filter(({ details }) => details?.length);
  const lists = detailed.filter(({ kind }) => kind === "addresses").length;
  const title = lists === 0 ? TITLE.values : lists < detailed.length ? TITLE.valuesAndAddresses : TITLE.addresses;
  const short = ({ head, rows }: Entry): Row[] => [head, ...rows];
  return [
    ...diff(entries.slice(0, entries.length - rest.length).map(short)),
    ...fold(TITLE.moreChanges({ count: rest.length }), diff(rest.map(short))),
    ...fold(title, diff(detailed.map(({ head, details = [] }) => [{ ...head, note: "" }, ...details])), lists === 0),
  ];
}
