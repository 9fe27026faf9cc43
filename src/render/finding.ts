import { groupBy, unique, uniqueBy } from "../common/collections.ts";
import { FINDING } from "../messages/comment.ts";
import type { Message } from "../messages/message.ts";
import { losesData, needsApproval } from "../report/findings.ts";
import type { ChangeReport, LossReport, PlanReport } from "../report/schema.ts";
import { approvals, fixes } from "./advice.ts";
import { alert, join, paragraph, prose, strong, text, type Block, type Line, type Row } from "./blocks.ts";
import { diffOf, entriesOf } from "./entries.ts";
import { remark } from "./rows.ts";
import { firstTime, isInRepository, linkTo, nameOf, placeOf, type View } from "./view.ts";

type Changes = readonly ChangeReport[];
type Origin = NonNullable<ChangeReport["origin"]>;

/** With more kinds of cause than this, the alert would be no summary. */
const MAX_REASONS = 3;
const MAX_LINKS = 4;
const MIN_UNFOLDED_ENTRIES = 12;

export const lossOf = ({ loss }: ChangeReport): LossReport =>
  loss ?? { noun: "stateful resource", contents: "its data", notes: [] };

const some = (messages: readonly (Message | string | false)[]): Line =>
  join(unique(messages).map((one) => (one ? prose(one) : [])));

/** For sentences that say "it" of another change than the reader would think. */
const about = (change: ChangeReport, line: Line): Line =>
  join([prose(FINDING.about({ address: nameOf(change) })), line]);

const hasReason = ({ reasonIds = [] }: ChangeReport, id: string): boolean => reasonIds.includes(id);

/** Whether the pull request asks for the losses and the weakened safeguards. A spurious cause is another matter. */
function whoAsked(changes: Changes, { base }: PlanReport): Message | false {
  const kinds = changes.flatMap((change) => [
    ...(losesData(change) ? [change.origin?.kind] : []),
    ...(change.weakens ?? []).map(({ origin }) => origin),
  ]);
  const unasked = kinds.filter((kind) => kind !== "edit");
  const isKnown = (kind: string | undefined): boolean => kind !== undefined && kind !== "unknown";
  if (unasked.length > 0 && unasked.length === kinds.length && unasked.every(isKnown)) return FINDING.notAsked;
  return unasked.length > 0 && base !== undefined && FINDING.notConfirmed;
}

/** Changes that follow others in the same way differ only in the addresses, which the diff has. */
const kindOfDoubt = ({ type, follows, reason, reasonIds }: ChangeReport): string =>
  follows.length > 0 && reasonIds ? [type, ...reasonIds].join() : reason;

/** Why it is spurious or in doubt. A real and certain cause is in the diff, unless no value forces it. */
function causes(changes: Changes, roots: Changes): Line[] {
  const renames = changes.filter(({ renamedFrom, verdict }) => renamedFrom !== undefined && verdict === "spurious");
  const renamed = new Set(renames.flatMap(({ address, renamedFrom }) => [address, renamedFrom]));
  const isUnsure = ({ confidence }: ChangeReport): boolean => confidence === "low";
  const rest = changes.filter(({ address }) => !renamed.has(address));
  const spurious = roots.filter(({ verdict, address }) => verdict === "spurious" && !renamed.has(address));
  const isUnexplained = (change: ChangeReport): boolean => {
    const { action, differences, origin } = change;
    if (action === "delete") return origin?.kind !== "edit";
    const isInOrigin = origin?.kind === "pending" && hasReason(change, "judge.tainted");
    return action === "replace" && !isInOrigin && !differences.some((one) => one.forcesReplacement);
  };
  const unsure = rest.filter((one) => isUnsure(one) && one.renamedFrom === undefined);
  const reasons = [
    ...spurious,
    ...uniqueBy(unsure, kindOfDoubt),
    ...roots.filter((one) => !renamed.has(one.address) && isUnexplained(one)),
  ];
  const verdict =
    spurious.length > 0
      ? FINDING[spurious.some(isUnsure) ? "probablySpurious" : "spurious"]
      : rest.some((one) => one.risky && one.verdict === "real") && FINDING.unproven;
  const told = uniqueBy(reasons, ({ reason }) => reason).slice(0, MAX_REASONS);
  const shifts = told.length > 1 ? told.filter((one) => hasReason(one, "judge.movedTo")) : [];
  return [
    some(
      renames.length > 0
        ? [FINDING.renamed({ count: renames.length }), renames.some(isUnsure) && FINDING.unsureRename]
        : [],
    ),
    some([verdict, ...told.filter((one) => !shifts.includes(one)).map(({ reason }) => reason)]),
    ...shifts.map((one) => about(one, prose(one.reason))),
  ];
}

/** An edit of something else does not explain a weakened safeguard. */
function originsOf(change: ChangeReport): Origin[] {
  const { origin, weakens = [] } = change;
  const own = weakens.flatMap(({ origin: kind, originSummary: summary }) => (kind && summary ? { kind, summary } : []));
  const isBeside = own.length > 0 && own.length === weakens.length && !losesData(change);
  return origin && !isBeside ? [origin, ...own] : own;
}

/** What to do where plansift has no remedy, or has given it already. */
function nextStep(changes: Changes, roots: Changes): Message | false {
  if (changes.some(({ remedies }) => remedies.length > 0)) return FINDING.sameFix;
  const addresses = roots.filter(({ verdict }) => verdict === "spurious").map(nameOf);
  return (
    changes.some(({ risky }) => risky) && (addresses.length > 0 ? FINDING.makeAgree({ addresses }) : FINDING.findOut)
  );
}

/** One cause: what would be lost and why, the diff from the cause on, the fix, and the code that approves it. */
export function finding(changes: Changes, plan: PlanReport, empty: ReadonlySet<ChangeReport>, view: View): Block[] {
  const addresses = new Set(changes.map(({ address }) => address));
  const roots = changes.filter(
    (one) => ![...one.follows, ...one.rootCauses, one.renamedFrom ?? ""].some((up) => addresses.has(up)),
  );
  const lost = changes.filter(losesData);
  const [first] = lost;
  const losses = first && (lost.length > 1 ? FINDING.manyLost({ count: lost.length }) : FINDING.lost(lossOf(first)));
  const common = first?.loss?.notes.filter((note) => lost.every(({ loss }) => loss?.notes.includes(note))) ?? [];
  const weakened = unique(changes.flatMap(({ weakens = [] }) => weakens.map(({ summary }) => summary)));
  const [emptied, gated] = [changes.filter((one) => empty.has(one)).length, changes.filter(needsApproval)];
  const isRename = changes.some(({ renamedFrom, verdict }) => renamedFrom !== undefined && verdict === "spurious");
  const origins = uniqueBy(
    roots
      .filter((one) => !empty.has(one))
      .flatMap(originsOf)
      .filter(({ kind }) => !isRename || kind !== "edit"),
    ({ summary }) => summary,
  ).slice(0, MAX_REASONS);
  // Why an origin is unknown is often the same for the whole plan, so that is said once.
  const told = origins.filter(
    ({ kind, summary, detail }) => firstTime(view, [summary, detail]).length > 0 || kind !== "unknown",
  );

  // The diff names the lines too, but nothing in it can be a link.
  const places = uniqueBy(
    [...origins, ...roots, ...lost].flatMap(({ location }) => location ?? []),
    placeOf,
  );
  const links = places
    .filter(isInRepository)
    .slice(0, view.sourceUrl === undefined ? 0 : MAX_LINKS)
    .map((one) => linkTo(view, one));

  const why = causes(changes, roots);
  const rules = uniqueBy(
    changes.flatMap(({ required = [] }) => required),
    (one) => JSON.stringify(one),
  );
  const isExplained = lost.length + weakened.length + rules.length > 0 || why.some(({ length }) => length > 0);
  const gate =
    FINDING[gated.every(({ baseline }) => baseline && baseline !== "same") ? "notInBaseline" : "needsApproval"];
  const asked = !view.inIssue && whoAsked(changes, plan);
  // Of several safeguards, each stands beside its resource, and so does a warning about only one.
  const isMixed = weakened.length > 1;
  const warned = groupBy(
    changes.flatMap((one) => (one.movesFrom ? [] : one.warnings)),
    String,
  );
  const isOwn = (warning: string): boolean => changes.length > 1 && warned.get(warning)?.length === 1;
  const remarks = ({ weakens = [], warnings }: ChangeReport): Row[] =>
    [...(isMixed ? weakens.map(({ summary }) => summary) : []), ...warnings.filter(isOwn)].map(remark);
  const originLine = ({ kind, summary, detail }: Origin): Line => {
    const line = some([detail ?? false, summary]);
    const [root, other] = roots.filter(({ origin }) => origin?.summary === summary);
    const isUpstream = first !== undefined && root !== undefined && other === undefined && !losesData(root);
    return isUpstream && (kind === "pending" || kind === "drift") ? about(root, line) : line;
  };
  const lines = [
    losses ? join([strong(losses), some([asked, ...(lost.length === 1 ? common : [])])]) : [],
    weakened.length > 0
      ? some([isMixed ? FINDING.manyWeakened({ count: weakened.length }) : (weakened[0] ?? ""), !losses && asked])
      : [],
    some([!isExplained && gated.length > 0 && gate({ count: gated.length })]),
    ...rules.map(({ reason, unsure }) => join([prose(FINDING[unsure ? "maybeRequired" : "required"]), text(reason)])),
    ...why,
    ...told.map(originLine),
    some([emptied > 0 && FINDING.empty({ count: emptied })]),
    some([...warned.keys()].filter((one) => !isOwn(one))),
    links.length > 0 ? join([prose(FINDING.source), join(links, ", ")]) : [],
  ];

  // The two halves of a rename stand together.
  const newAt = new Map(changes.flatMap((one) => (one.renamedFrom === undefined ? [] : [[one.renamedFrom, one]])));
  const sorted = isRename ? [...lost, ...changes] : changes;
  const items = unique(sorted.flatMap((one) => [one, newAt.get(one.address) ?? one])).map((change) => ({
    change,
    plan,
  }));
  const notesOf = new Map(lost.length > 1 ? lost.map((one) => [nameOf(one), lossOf(one).notes.map(remark)]) : []);
  const entries = entriesOf(items, { inFinding: true, remarks }).map((entry) => ({
    ...entry,
    details: [...(notesOf.get(entry.name ?? "") ?? []), ...(entry.details ?? [])],
  }));
  // Of many renames, only those that lose nothing and need no approval are folded.
  const grave = new Set(
    changes.filter((one) => losesData(one) || needsApproval(one) || one.weakens?.length).map(nameOf),
  );
  const last = entries.findLastIndex(({ name }) => name === undefined || grave.has(name));
  const unfolded = entries.slice(0, isRename ? Math.max(last + 2, MIN_UNFOLDED_ENTRIES) : undefined);
  const room = unfolded.reduce((sum, { rows }) => sum + rows.length + 1, 0);

  const isBlocking = changes.some(({ blocking }) => blocking);
  const isSettled = !isBlocking && gated.length > 0;
  const advice = isSettled ? [] : fixes(changes, plan, view);
  const step = !isSettled && advice.length === 0 && nextStep(changes, roots);
  return [
    ...alert(isBlocking || lost.some((one) => one.risky && !one.approved) ? "danger" : "warning", lines),
    ...diffOf(entries, view, unfolded.length < entries.length ? room : Infinity),
    ...advice,
    ...(step ? paragraph(strong(FINDING.fix), prose(step)) : []),
    ...approvals(changes, view),
  ];
}
