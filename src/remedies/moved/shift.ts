import { groupBy, uniqueBy } from "../../common/collections.ts";
import { referencesOf, type Span } from "../../hcl/hcl.ts";
import { spanAt } from "../../judge/location.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { Move } from "../../judge/moves/compare.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { MOVED } from "../../messages/remedies.ts";
import { joinAddress, keyValue, parseAddress, splitAddress, withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { equal } from "../../plan/value.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import type { Edit } from "../remedy.ts";
import { asciiQuoted, type Relocation } from "./blocks.ts";
import { keysFromList, keysFromValues, type Keys } from "./keys.ts";
import { rekeyEdits } from "./rekey-edits.ts";
import type { Scopes } from "./scopes.ts";

/** The resource or module call within whose `count` an object only changes its index, if that is all it does. */
export function shiftedCount({ from, to }: Move): string | undefined {
  const [old, fresh] = [splitAddress(from.address), splitAddress(to.address)];
  const depth = old.findIndex(({ key }, index) => key !== fresh[index]?.key);
  const isIndex = (segments: typeof old): boolean => typeof keyValue(segments[depth]?.key ?? "") === "number";
  const blanked = (segments: typeof old): typeof old =>
    segments.map((one, index) => (index === depth ? { ...one, key: "" } : one));
  if (!isIndex(old) || !isIndex(fresh) || joinAddress(blanked(old)) !== joinAddress(blanked(fresh))) return undefined;
  return joinAddress(blanked(old).slice(0, depth + 1));
}

export interface Rekeying {
  readonly steps: readonly Relocation[];
  readonly advice: Message;
  readonly span: Span | undefined;
  /** Undefined where the source does not show how to make them. */
  readonly edits: readonly Edit[] | undefined;
  /** The block, in each instance of the modules around it. */
  readonly counts: readonly string[];
  /** What its `count` reads and its `for_each` does not. */
  readonly droppedReference: string | undefined;
  /** Whether other values give each index the same key. */
  readonly holdsIn: (evaluation: Evaluation) => boolean;
}

interface Tools {
  readonly lookup: Lookup;
  readonly secrets: Secrets;
  readonly scopes: Scopes;
  readonly evaluation: Evaluation | undefined;
}

/** What becomes of one `count` in one module instance. */
interface Rekeyed {
  readonly module: string;
  readonly steps: readonly Relocation[];
  readonly dropped: readonly string[];
  readonly keys: Keys;
}

function rekeyOne(tools: Tools, counted: string, moves: readonly Move[]): Rekeyed | undefined {
  const indexOf = ({ address }: ResourceChange): number => parseInt(address.slice(counted.length + 1), 10);
  const restOf = ({ address }: ResourceChange): string => address.slice(address.indexOf("]", counted.length) + 1);
  const members = tools.scopes.within(counted).filter((one) => !Number.isNaN(indexOf(one)));
  const goesTo = new Map(moves.map(({ from, to }) => [indexOf(from), indexOf(to)]));
  const taken = new Set(goesTo.values());
  if (taken.size < goesTo.size || moves.some(({ from, to }) => goesTo.get(indexOf(from)) !== indexOf(to)))
    return undefined;

  const { module } = parseAddress(counted);
  const block = tools.lookup.blockOrCall(counted);
  const planned = members.filter(({ action }) => action !== "delete" && action !== "forget");
  const rest = moves[0] && restOf(moves[0].to);
  const samples = new Map(
    planned
      .filter((one) => restOf(one) === rest)
      .sort((a, b) => indexOf(a) - indexOf(b))
      .map((one) => [indexOf(one), one]),
  );
  const keys =
    (block && keysFromList(tools.secrets, tools.evaluation, module, block)) ?? keysFromValues(tools.secrets, samples);
  if (keys === undefined || planned.some((one) => !keys.byIndex.has(indexOf(one)))) return undefined;

  const stored = new Set(members.filter(({ action }) => action !== "create").map(indexOf));
  const steps: Relocation[] = [];
  const dropped: string[] = [];
  for (const index of [...stored].sort((a, b) => a - b)) {
    const from = `${counted}[${index}]`;
    const key = keys.byIndex.get(goesTo.get(index) ?? (taken.has(index) ? -1 : index));
    if (key === undefined) dropped.push(from);
    else steps.push({ from, to: `${counted}[${asciiQuoted(key)}]` });
  }
  return { module, steps, dropped, keys };
}

/**
 * Terraform refuses a move from an index that still exists, so every instance goes to a `for_each` key.
 * The edit affects each instance of the modules around the block, so those in which nothing shifts get keys too.
 */
export function rekey(tools: Tools, moves: readonly Move[]): Rekeying | undefined {
  const shifts = groupBy(moves, shiftedCount);
  const [counted] = shifts.keys();
  if (counted === undefined) return undefined;
  const isLive = (scope: string): boolean => tools.scopes.within(scope).some(({ action }) => action !== "delete");
  const copies = tools.scopes.copiesOf(counted).filter(isLive);
  const all = copies.flatMap((scope) => rekeyOne(tools, scope, shifts.get(scope) ?? []) ?? []);
  const [keys, ...rivals] = uniqueBy(
    all.map((one) => one.keys),
    (one) => [one.forEach, ...one.replaces].join(),
  );
  if (keys === undefined || rivals.length > 0 || all.length < copies.length) return undefined;

  const dropped = all.flatMap((one) => one.dropped);
  const [old, fresh] = keys.replaces;
  const forEach = `for_each = ${(keys.shortened ?? keys).forEach}`;
  const advice = sentences(
    MOVED.forEach({ block: withoutKeys(counted), forEach, old, fresh }),
    keys.shortened && MOVED.moreKeys(keys.shortened),
    parseAddress(counted).module !== "" && MOVED.otherCalls,
    dropped.length > 0 && MOVED.stillDestroyed({ all: dropped, count: dropped.length }),
  );
  const block = tools.lookup.blockOrCall(counted);
  const module = tools.lookup.sourceOf(parseAddress(counted).module);
  const edits = block && module && rekeyEdits(module, block, keys);
  const count = block?.attributes.get("count");
  const holdsIn = (evaluation: Evaluation): boolean =>
    all.every((own) => {
      const theirs = block && keysFromList(tools.secrets, evaluation, own.module, block);
      return theirs !== undefined && equal([...theirs.byIndex.values()], [...own.keys.byIndex.values()]);
    });
  return {
    edits,
    steps: all.flatMap(({ steps }) => steps),
    advice,
    span: block && spanAt(block, ["count"]),
    counts: copies,
    droppedReference: count && !keys.isFromList ? referencesOf(count.expression)[0] : undefined,
    holdsIn,
  };
}
