import { cached, groupBy, unique } from "../common/collections.ts";
import { referencesOf } from "../hcl/hcl.ts";
import { withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { sentences, type Message } from "../messages/message.ts";
import { DOUBT } from "../messages/remedies.ts";
import { FIX } from "../messages/fix.ts";
import { obstacleTogether } from "../remedies/edit-config/together.ts";
import { overlap, splicesOf, type Splice } from "../remedies/patch.ts";
import { isApplicable, type Remedy } from "../remedies/remedy.ts";
import { topBlocks } from "../configuration/load/module.ts";
import type { Examined } from "./examined.ts";

export interface FixOptions {
  readonly state: boolean;
  /** Where a remedy is applied although it is not proven, and where `ignore_changes` is wanted. */
  readonly address: readonly string[];
  readonly ignoreChanges: readonly string[];
}

/** The best remedy of some root causes. */
export interface Choice {
  readonly plan: Examined;
  readonly remedy: Remedy;
  readonly splices: readonly Splice[];
  /** Why it is not applied. */
  readonly skipped?: Message | undefined;
}

/** A name covers the instances of its block, and all that is in its module. */
export function covers(name: string, address: string): boolean {
  return [address, withoutKeys(address)].some((own) => own.startsWith(name) && /^[.[]?$/.test(own.charAt(name.length)));
}

function isNamed(names: readonly string[], { judged }: Examined, { fixes }: Remedy): boolean {
  const addresses = fixes.flatMap((one) => [one.address, judged.moves.byOrigin.get(one)?.to.address ?? one.address]);
  return names.some((name) => addresses.some((address) => covers(name, address)));
}

const movedAway = new WeakMap<Examined["judged"], Set<string>>();

/** A plan does not show `moved` blocks, so it cannot tell that these were added since. */
function isInSource({ judged }: Examined, { kind, edits = [] }: Remedy): boolean {
  const from = cached(movedAway, judged, () => {
    const sources = ["moved", "removed"]
      .flatMap((type) => topBlocks(judged.lookup.sourceOf(""), type))
      .flatMap(({ attributes }) => attributes.get("from") ?? []);
    return new Set(sources.flatMap(({ expression }) => referencesOf(expression)));
  });
  return (
    kind === "moved" &&
    edits.some(({ text }) => [...text.matchAll(/^ {2}from = (.+)$/gm)].some(([, own = ""]) => from.has(own)))
  );
}

function whySkipped(plan: Examined, remedy: Remedy, options: FixOptions): Message | undefined {
  const { doubt, command, fixes, edits = [] } = remedy;
  if (edits.some(({ range }) => range && !range.file.inRepository)) return FIX.outside;
  if (remedy.isStale) return DOUBT.stale;
  if (remedy.hasBlock) return FIX.hasBlock;
  if (!isApplicable(remedy)) return DOUBT.byHand;
  if (isInSource(plan, remedy)) return FIX.hasBlock;
  const flags = [
    ...(command && !options.state ? ["--state"] : []),
    ...(doubt && !isNamed([...options.address, ...options.ignoreChanges], plan, remedy)
      ? [`--address ${withoutKeys(fixes[0]?.address ?? "")}`]
      : []),
  ];
  return flags.length > 0
    ? sentences(flags.at(-1) === "--state" ? FIX.changesState : doubt, FIX.addFlags({ flags: flags.join(" ") }))
    : undefined;
}

function bestOf(plan: Examined, options: FixOptions): Remedy[] {
  const byChange = new Map<ResourceChange, Remedy[]>();
  for (const remedy of plan.remedies)
    for (const one of remedy.fixes) cached(byChange, one, (): Remedy[] => []).push(remedy);
  const best = [...byChange.values()].flatMap((remedies) => {
    const ignoring = remedies.find((one) => one.kind === "ignore-changes" && isNamed(options.ignoreChanges, plan, one));
    const isOpen = (one: Remedy): boolean =>
      isApplicable(one) && (one.doubt === undefined || isNamed(options.address, plan, one));
    // The command that the report gives for a repair has to make that repair.
    const mayRepair = options.state && !remedies.some((one) => one.isStale === true);
    const repair = mayRepair ? remedies.find((one) => one.command && isOpen(one)) : undefined;
    return ignoring ?? repair ?? remedies.find((one) => one.isStale === true || isOpen(one)) ?? remedies.slice(0, 1);
  });
  return unique(best);
}

/** Each takes several proofs of all the edits. Past this, a group that fails waits whole for the next run. */
const MAX_SINGLED_OUT = 4;

function holdTogether(choices: readonly Choice[]): boolean {
  const all = choices.flatMap(({ remedy }) => remedy.proven ?? []);
  return [...groupBy(all, ({ checks }) => checks)].every(([own, proven]) => {
    const beside = all.filter(({ checks }) => checks !== own);
    return obstacleTogether(proven, beside) === undefined;
  });
}

/** The edits that fail beside those before them. They are found by halving, since nearly all hold. */
function failingTogether(choices: readonly Choice[]): Set<Choice> {
  const failing = new Set<Choice>();
  const add = (kept: readonly Choice[], more: readonly Choice[]): readonly Choice[] => {
    if (holdTogether([...kept, ...more])) return [...kept, ...more];
    const half = more.length >> 1;
    if (half > 0 && failing.size < MAX_SINGLED_OUT) return add(add(kept, more.slice(0, half)), more.slice(half));
    for (const one of more) failing.add(one);
    return kept;
  };
  const proven = choices.filter(({ remedy }) => remedy.proven);
  add([], proven);
  return failing;
}

/** What to apply in all the plans together. Two remedies that want different text in one place are both skipped. */
export function choose(plans: readonly Examined[], options: FixOptions): Choice[] {
  const choices = plans.flatMap((plan) =>
    bestOf(plan, options).map((remedy): Choice => {
      const skipped = whySkipped(plan, remedy, options);
      return {
        plan,
        remedy,
        skipped,
        splices: skipped === undefined ? splicesOf(remedy.edits ?? []) : [],
      };
    }),
  );
  const places = choices
    .flatMap((choice) => choice.splices.map((splice) => ({ choice, splice })))
    .sort((a, b) => a.splice.start - b.splice.start);
  const clashing = new Set<Choice>();
  const open = new Map<string, typeof places>();
  for (const place of places) {
    const near = (open.get(place.splice.file.path) ?? []).filter(({ splice }) => splice.end > place.splice.start);
    for (const other of near) if (overlap(other.splice, place.splice)) clashing.add(other.choice).add(place.choice);
    open.set(place.splice.file.path, [...near, place]);
  }
  const failing = failingTogether(choices.filter((one) => !one.skipped && !clashing.has(one)));
  return choices.map((choice) => {
    if (clashing.has(choice)) return { ...choice, splices: [], skipped: FIX.conflict };
    if (!failing.has(choice)) return choice;
    return { ...choice, remedy: { ...choice.remedy, obstacle: FIX.together }, splices: [], skipped: FIX.together };
  });
}
