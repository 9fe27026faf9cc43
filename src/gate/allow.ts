import { code, codeList } from "../messages/prose.ts";
import { ALLOWANCE_REFUSED } from "../report/queries.ts";
import type { ChangeReport, DifferenceReport, PlanReport } from "../report/schema.ts";
import type { Allowance } from "../settings/config/schema.ts";
import { coversPath, coversPlan, selects } from "../settings/config/select.ts";

export interface Allowances {
  readonly entries: readonly Allowance[];
  /** As YYYY-MM-DD, in UTC. */
  readonly today: string;
}

/** The entry that names a change, and the prose that says why it does not apply after all. */
interface Ruling {
  readonly entry: Allowance;
  readonly obstacle?: string | undefined;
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

function obstacleTo(entry: Allowance, change: ChangeReport, today: string): string | undefined {
  if (entry.expires !== undefined && entry.expires < today) return `it expired on ${code(entry.expires)}`;
  const causes = causesOf(change);
  const others = causes.filter((cause) => !isNamed(entry, cause)).map(({ path }) => path);
  if (others.length > 0) return `it does not name ${codeList([...new Set(others)])}`;
  if (change.action === "replace" && change.causesShown !== true) return "the replacement may have another cause";
  const untraced = causes.find(({ unknown, upstream }) => unknown === true && !upstream?.length);
  if (untraced && change.loss) return `the plan does not show why ${code(untraced.path)} is unknown`;
  if (upstreamOf(change).length >= MAX_UPSTREAM) return "this follows too many other changes to check them all";
  return undefined;
}

/** One entry must cover the whole change: two reasons that each explain a half were never weighed together. */
function ruleOn(change: ChangeReport, entries: readonly Allowance[], today: string): Ruling | undefined {
  const rulings = entries
    .filter((entry) => selects(entry, change) && causesOf(change).some((cause) => isNamed(entry, cause)))
    .map((entry) => ({ entry, obstacle: obstacleTo(entry, change, today) }));
  return rulings.find(({ obstacle }) => obstacle === undefined) ?? rulings[0];
}

/** A value that comes from another change has that change as its cause, so it is allowed only if that one is. */
function withdrawFollowers(changes: readonly ChangeReport[], rulings: Map<ChangeReport, Ruling>): void {
  const standing = changes.filter((change) => rulings.has(change) && rulings.get(change)?.obstacle === undefined);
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
      const ruling = rulings.get(change);
      if (ruling === undefined || ruling.obstacle !== undefined) continue;
      rulings.set(change, { ...ruling, obstacle: `this follows from ${code(address)}, which is not allowed` });
      refused.add(change.address);
    }
  }
}

function marked(change: ChangeReport, ruling: Ruling | undefined): ChangeReport {
  if (ruling === undefined) return change;
  const { attributes, reason, expires } = ruling.entry;
  if (ruling.obstacle === undefined) {
    return {
      ...change,
      allowed: { reason: reason.normalize().trim().replace(/\s+/g, " "), ...(expires && { expires }) },
    };
  }
  const warning = `${ALLOWANCE_REFUSED} ${codeList(attributes)} does not apply: ${ruling.obstacle}.`;
  return { ...change, warnings: [...change.warnings, warning] };
}

/** A plan's changes, with `allowed` on those that an entry covers and a warning on those that it nearly does. */
export function withAllowances({ name, changes }: PlanReport, { entries, today }: Allowances): ChangeReport[] {
  const inPlan = entries.filter(({ plan }) => plan?.some((pattern) => coversPlan(pattern, name)) ?? true);
  const rulings = new Map<ChangeReport, Ruling>();
  for (const change of changes) {
    const ruling = ruleOn(change, inPlan, today);
    if (ruling) rulings.set(change, ruling);
  }
  withdrawFollowers(changes, rulings);
  return changes.map((change) => marked(change, rulings.get(change)));
}
