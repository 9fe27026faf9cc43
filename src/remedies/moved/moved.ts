import { distance } from "fastest-levenshtein";
import { groupBy, unique } from "../../common/collections.ts";
import { topBlocks } from "../../configuration/load/module.ts";
import { referencesOf } from "../../hcl/hcl.ts";
import type { JudgedPlan } from "../../judge/judge.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { Move } from "../../judge/moves/compare.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { DOUBT, MOVED } from "../../messages/remedies.ts";
import { inModule, parseAddress, withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { stringAt } from "../../plan/value.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import type { Edit, FindRemedies, Remedy } from "../remedy.ts";
import { removeAndImportBlocks, movedBlocks, stateMove, type Relocation } from "./blocks.ts";
import { Coverage, moduleAround } from "./coverage.ts";
import { Scopes } from "./scopes.ts";
import { rekey, shiftedCount, type Rekeying } from "./shift.ts";

const MAX_TYPOS = 3;
const MAX_COMMANDS = 5;
const MAX_COMPARISONS = 400;

/** Adding or dropping `count` moves an object without any block. */
const isImplied = ({ address, previousAddress }: ResourceChange): boolean =>
  previousAddress === `${address}[0]` || address === `${previousAddress ?? ""}[0]`;

/** Whether a `moved` block took the object to its address, and so to its deletion. */
function hasWrongTarget({ from, to }: Move): boolean {
  if (from.previousAddress === undefined || isImplied(from)) return false;
  // A block that moves a whole module is right if the object goes on to a place within that module.
  const [old, now] = [parseAddress(from.previousAddress), parseAddress(from.address)];
  if (old.module !== now.module && old.resource === now.resource) return now.module !== parseAddress(to.address).module;
  return old.key !== now.key || from.reason === "delete_because_no_move_target";
}

/** The deletes that no values pair with a create, where a mistyped address or the lack of any rival does. */
function guesses({ lookup, moves }: JudgedPlan): Move[] {
  const open = lookup.changes.filter(
    (one) => one.managed && one.deposed === undefined && !moves.byOrigin.has(one) && !moves.byTarget.has(one),
  );
  const guessed = [...groupBy(open, ({ type }) => type).values()].flatMap((changes) => {
    const byAction = groupBy(changes, ({ action }) => action);
    const [deleted, created] = [byAction.get("delete") ?? [], byAction.get("create") ?? []];
    if (deleted.length * created.length > MAX_COMPARISONS) return [];
    return deleted.flatMap((from): Move[] => {
      const isStray = from.previousAddress !== undefined && !isImplied(from);
      const near = created
        .map((to) => ({ to, typos: isStray ? distance(from.address, to.address) : Infinity }))
        .sort((a, b) => a.typos - b.typos);
      const [best, next] = near;
      if (best === undefined) return [];
      const isTypo = best.typos <= MAX_TYPOS && best.typos !== next?.typos;
      const isAlone = deleted.length === 1 && next === undefined && moves.doubtful.get(from) === best.to;
      return isTypo || isAlone ? [{ from, to: best.to, proven: false, edits: [] }] : [];
    });
  });
  return [...groupBy(guessed, ({ to }) => to).values()].flatMap((rivals) => (rivals.length === 1 ? rivals : []));
}

/**
 * Drops the unsure moves between two module instances that hold different objects and share none for sure.
 * Such a move rests only on similar parts, such as the settings of two buckets.
 */
function withoutUnrelated({ lookup, moves }: JudgedPlan, all: readonly Move[]): Move[] {
  const moduleOf = ({ address }: ResourceChange): string => lookup.parse(address).module;
  const isLeft = (one: ResourceChange | undefined, action: string): boolean =>
    one?.action === action && !moves.byOrigin.has(one) && !moves.byTarget.has(one) && !moves.doubtful.has(one);
  const left = groupBy(
    lookup.changes.filter((one) => isLeft(one, "delete")),
    moduleOf,
  );
  const areUnrelated = ({ from, to }: Move): boolean =>
    moduleOf(from) !== moduleOf(to) &&
    (left.get(moduleOf(from)) ?? []).some(({ address }) => {
      const { resource, key } = lookup.parse(address);
      return isLeft(lookup.resource(inModule(moduleOf(to), resource) + key), "create");
    });
  const groups = groupBy(all, ({ from, to }) => `${moduleOf(from)} ${moduleOf(to)}`);
  const dropped = [...groups.values()].filter((own) => own[0] && !own.some(isConclusive) && areUnrelated(own[0]));
  const without = new Set(dropped.flat());
  return all.filter((move) => !without.has(move));
}

/** A block within a module holds for every root, call and instance of it. Undefined if no such block says the same. */
function withinModule(lookup: Lookup, steps: readonly Relocation[]): Advice | undefined {
  const inner = steps.map((step) => {
    const module = moduleAround(step);
    return { module, from: step.from.slice(module.length + 1), to: step.to.slice(module.length + 1) };
  });
  const [first] = inner;
  if (!first?.module || inner.some(({ from, to }) => from !== first.from || to !== first.to)) return undefined;
  const range = lookup.blockOrCall(inModule(first.module, first.to.split(".", 2).join(".")))?.range;
  if (!range?.file.inRepository || (first.from + first.to).includes("[")) return undefined;
  const isWritten = topBlocks(lookup.sourceOf(first.module), "moved")
    .flatMap(({ attributes }) => attributes.get("from") ?? [])
    .some(({ expression }) => referencesOf(expression).includes(first.from));
  return {
    summary: MOVED.addToModule({ file: range.file.path }),
    edits: [{ range: { ...range, end: range.start }, text: movedBlocks([first]), form: "above" }],
    hasBlock: isWritten,
  };
}

function commands({ source }: Lookup, steps: readonly Relocation[]): Message {
  const runs = steps
    .slice(0, MAX_COMMANDS)
    .map(({ from, to }) =>
      MOVED.run({ command: (show) => stateMove(source.tool, { from: show.address(from), to: show.address(to) }) }),
    );
  return sentences(...runs, steps.length > runs.length && MOVED.runMore({ count: steps.length - runs.length }));
}

type Advice = Pick<Remedy, "summary" | "edits" | "span" | "joins" | "isPartial" | "hasBlock"> & {
  /** What its blocks in the root module say. */
  readonly steps?: readonly Relocation[];
};

/** New blocks go before the root's block that an address lies in. */
function aboveRootBlock(lookup: Lookup, address: string, text: string): Edit {
  const range = lookup.blockOrCall(withoutKeys(address).split(".", 2).join("."))?.range;
  return { range: range && { ...range, end: range.start }, text, form: "above" };
}

/** `lead` is said only where there are blocks to show. */
function adviceOn(lookup: Lookup, secrets: Secrets, steps: readonly Relocation[], lead: Message): Advice {
  if (/^(0\.|1\.0\.)/.test(lookup.plan.version))
    return { summary: sentences(MOVED.oldTerraform, commands(lookup, steps)) };
  const secret = steps.find(({ from, to }) => secrets.inAddress(from) || secrets.inAddress(to));
  if (secret === undefined)
    return { steps, summary: lead, edits: [aboveRootBlock(lookup, steps[0]?.to ?? "", movedBlocks(steps))] };
  return { summary: MOVED.secretKey(secret) };
}

const isSure = ({ proven, isPlain }: Move): boolean => proven || isPlain === true;

const isConclusive = (move: Move): boolean => isSure(move) && move.isGuess !== true;

function caveat(moves: readonly Move[]): Message | undefined {
  if (moves.every(isSure)) return undefined;
  const names = unique(moves.flatMap((move) => move.edits));
  return sentences(MOVED.onlyIfSame({ count: moves.length }), names.length > 0 && MOVED.changeStays({ names }));
}

function renaming(
  lookup: Lookup,
  secrets: Secrets,
  coverage: Coverage,
  group: readonly { move: Move; step: Relocation }[],
): Advice {
  const mistargeted = group.filter(({ move }) => hasWrongTarget(move));
  const all = group.map(({ move, step }): Relocation => {
    const { address, previousAddress } = move.from;
    const rest = address.slice(step.from.length);
    // Any block for a resource turns its implied move off.
    if (previousAddress === undefined || !(isImplied(move.from) || hasWrongTarget(move))) return step;
    if (!previousAddress.endsWith(rest)) return { from: previousAddress, to: move.to.address };
    return { from: previousAddress.slice(0, previousAddress.length - rest.length), to: step.to };
  });
  const steps = [...new Map(all.map((step) => [step.from, step])).values()];
  const inModuleItself = mistargeted.length === 0 && coverage.missedBy(steps) ? withinModule(lookup, steps) : undefined;
  if (inModuleItself) return inModuleItself;
  const [targets, count] = [mistargeted.map(({ step }) => step.from), steps.length];
  const lead =
    mistargeted.length > 0 ? sentences(MOVED.wrongTarget({ targets }), MOVED.thenAdd({ count })) : MOVED.add({ count });
  const target = group[0]?.move.to.address ?? "";
  const span = parseAddress(target).module === "" ? lookup.block(target) : undefined;
  const advice = adviceOn(lookup, secrets, steps, lead);
  return {
    ...advice,
    span,
    isPartial: mistargeted.length > 0,
    joins: advice.edits !== undefined && mistargeted.length === 0,
  };
}

/** For a move out of an address that is still declared, or into one that is taken. */
function byStateMove(lookup: Lookup, moves: readonly Move[]): Advice {
  const steps = moves.map(({ from, to }) => ({ from: from.previousAddress ?? from.address, to: to.address }));
  return { summary: sentences(MOVED.addressInUse, commands(lookup, steps)) };
}

/** Most providers cannot move an object from one type to another, so it is removed from the state and imported. */
function byImport(lookup: Lookup, secrets: Secrets, { from, to }: Move): Advice {
  const summary = MOVED.otherType({ from: from.address, to: to.address });
  const id = stringAt(from.before, "id");
  const isWritable = id && !secrets.inText(id) && !secrets.inAddress(to.address) && !from.address.includes("[");
  return {
    summary,
    ...(isWritable && {
      edits: [aboveRootBlock(lookup, to.address, removeAndImportBlocks(from.address, to.address, id))],
    }),
  };
}

/** Tells Terraform that an object has only changed its address. */
export const moved: FindRemedies = (judged, _, secrets) => {
  const { lookup } = judged;
  const given: Remedy[] = [];
  const paired = lookup.changes.flatMap((one) => judged.moves.byOrigin.get(one) ?? []);
  const all = withoutUnrelated(judged, [...paired.filter(({ from, to }) => from.type === to.type), ...guesses(judged)]);
  const coverage = new Coverage(judged);
  const give = (moves: readonly Move[], { steps = [], ...advice }: Advice, shift?: Rekeying): void => {
    const missed = coverage.missedBy(steps) ?? (shift && coverage.missedByShift(shift));
    const gap = missed && DOUBT.otherBlocks({ other: missed });
    const summary = sentences(advice.summary, caveat(moves), gap);
    const isShared = advice.edits?.some(
      ({ range, form }) => form !== "above" && range && coverage.isCalledTwice(range.file.path),
    );
    const reference = shift?.droppedReference;
    const cut = reference === undefined ? undefined : DOUBT.dropsReference({ reference });
    const doubt = !moves.every(isSure) ? DOUBT.notSame : isShared ? DOUBT.sharedModule : (gap ?? cut);
    given.push({
      ...advice,
      ...(missed && { joins: false }),
      doubt,
      kind: "moved",
      fixes: moves.map(({ from }) => from),
      summary,
    });
  };
  for (const move of paired) if (move.from.type !== move.to.type) give([move], byImport(lookup, secrets, move));
  const scopes = new Scopes(
    lookup,
    new Map(all.map((one) => [one.from, one])),
    new Map(all.map((one) => [one.to, one])),
  );
  const isFree = ({ from, to }: Move): boolean => from.action === "delete" && to.action === "create";
  const others: Move[] = [];
  for (const moves of groupBy(all, (move) => withoutKeys(shiftedCount(move) ?? "")).values()) {
    const shift = moves.every(isFree)
      ? undefined
      : rekey({ lookup, secrets, scopes, evaluation: judged.evaluation }, moves);
    if (shift === undefined) {
      for (const move of moves) others.push(move);
      continue;
    }
    const advice = adviceOn(lookup, secrets, shift.steps, MOVED.thenAdd({ count: shift.steps.length }));
    const edits = advice.edits && [...advice.edits, ...(shift.edits ?? [])];
    const summary = sentences(shift.advice, advice.summary);
    give(moves, { edits, steps: shift.steps, isPartial: !shift.edits, summary, span: shift.span }, shift);
  }
  const stuck = others.filter((move) => !isFree(move));
  for (const moves of groupBy(stuck, ({ from }) => withoutKeys(from.address)).values())
    give(moves, byStateMove(lookup, moves));
  const free = others.filter(isFree).map((move) => ({ move, step: scopes.widest(move) }));
  for (const group of groupBy(free, ({ step }) => withoutKeys(step.from)).values()) {
    const moves = group.map(({ move }) => move);
    give(moves, renaming(lookup, secrets, coverage, group));
  }
  return given;
};
