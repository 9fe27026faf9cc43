import { GATE } from "../messages/gate.ts";
import type { Message } from "../messages/message.ts";
import { withWarning } from "../report/queries.ts";
import type { ChangeReport, DifferenceReport, PlanReport } from "../report/schema.ts";
import type { Allowance, Requirement } from "../settings/config/schema.ts";
import { coversPath, coversPlan, selects } from "../settings/config/select.ts";

export interface Allowances {
  readonly entries: readonly Allowance[];
  /** The entries of `require-approval`, which win over these. */
  readonly required?: readonly Requirement[] | undefined;
  /** As YYYY-MM-DD, in UTC. */
  readonly today: string;
}

/** The entry that names a change, and why it does not apply after all. */
interface Match {
  readonly entry: Allowance;
  readonly obstacle?: Message | undefined;
}

/** A report lists no more of a change's upstream than this, so a list this long may leave a cause out. */
const MAX_UPSTREAM = 20;

/** Only a replacement and an update have attributes as their cause. */
function causesOf({ action, differences }: ChangeReport): DifferenceReport[] {
  if (action === "replace") return differences.filter((difference) => difference.forcesReplacement);
  return action === "update" ? differences : [];
}

function upstreamOf(change: ChangeReport): string[] {
  const direct = causesOf(change).flatMap(({ upstream = [] }) => upstream);
  return [...new Set([...direct, ...change.follows, ...change.rootCauses])];
}

function isNamed({ attributes }: Allowance, { path }: DifferenceReport): boolean {
  return attributes.some((pattern) => coversPath(pattern, path));
}

function obstacleTo(entry: Allowance, change: ChangeReport, today: string): Message | undefined {
  const { attributes } = entry;
  if (entry.expires !== undefined && entry.expires < today)
    return GATE.allowExpired({ attributes, day: entry.expires });
  const causes = causesOf(change);
  const others = causes.filter((cause) => !isNamed(entry, cause)).map(({ path }) => path);
  if (others.length > 0) return GATE.allowOmits({ attributes, paths: [...new Set(others)] });
  if (change.action === "replace" && change.causesShown !== true) return GATE.allowOtherCause(entry);
  const untraced = causes.find(({ unknown, upstream }) => unknown === true && !upstream?.length);
  if (untraced && change.loss) return GATE.allowUnknown({ attributes, path: untraced.path });
  if (upstreamOf(change).length >= MAX_UPSTREAM) return GATE.allowTooMany(entry);
  return undefined;
}

/** One entry must cover the whole change: two reasons that each explain a half were never weighed together. */
function matchOf(change: ChangeReport, entries: readonly Allowance[], today: string): Match | undefined {
  const matches = entries
    .filter((entry) => selects(entry, change) && causesOf(change).some((cause) => isNamed(entry, cause)))
    .map((entry) => ({ entry, obstacle: obstacleTo(entry, change, today) }));
  return matches.find(({ obstacle }) => obstacle === undefined) ?? matches[0];
}

/** A value that comes from another change has that change as its cause, so it is allowed only if that one is. */
function withdrawFollowers(changes: readonly ChangeReport[], matches: Map<ChangeReport, Match>): void {
  const standing = changes.filter((change) => matches.has(change) && matches.get(change)?.obstacle === undefined);
  const allowed = new Set(standing.map(({ address }) => address));
  const followers = new Map<string, ChangeReport[]>();
  for (const change of standing) {
    for (const address of upstreamOf(change)) {
      const list = followers.get(address) ?? [];
      list.push(change);
      followers.set(address, list);
    }
  }
  // A Set's iterator visits what is added on the way.
  const refused = new Set([...followers.keys()].filter((address) => !allowed.has(address)));
  for (const address of refused) {
    for (const change of followers.get(address) ?? []) {
      const match = matches.get(change);
      if (match === undefined || match.obstacle !== undefined) continue;
      matches.set(change, { ...match, obstacle: GATE.allowFollows({ ...match.entry, address }) });
      refused.add(change.address);
    }
  }
}

function marked(change: ChangeReport, match: Match | undefined): ChangeReport {
  if (match === undefined) return change;
  if (match.obstacle) return withWarning(change, match.obstacle);
  const { reason, expires } = match.entry;
  return {
    ...change,
    allowed: { reason: reason.normalize().trim().replace(/\s+/g, " "), ...(expires && { expires }) },
  };
}

/** A plan's changes, with `allowed` on those that an entry covers and a warning on those that it nearly does. */
export function withAllowances({ name, changes }: PlanReport, { entries, today }: Allowances): ChangeReport[] {
  const inPlan = entries.filter(({ plan }) => plan?.some((pattern) => coversPlan(pattern, name)) ?? true);
  const matches = new Map<ChangeReport, Match>();
  for (const change of changes) {
    const match = change.required ? undefined : matchOf(change, inPlan, today);
    if (match) matches.set(change, match);
  }
  withdrawFollowers(changes, matches);
  return changes.map((change) => marked(change, matches.get(change)));
}
