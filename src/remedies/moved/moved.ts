import { distance } from "fastest-levenshtein";
import { groupBy, unique } from "../../common/collections.ts";
import { topBlocks } from "../../configuration/load/module.ts";
import { referencesOf } from "../../hcl/hcl.ts";
import type { JudgedPlan } from "../../judge/judge.ts";
import type { Lookup } from "../../judge/lookup.ts";
import type { Move } from "../../judge/moves/compare.ts";
import { mention, mentionAll, say, sentences, type Words } from "../../judge/words.ts";
import { inModule, parseAddress, withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { stringAt } from "../../plan/value.ts";
import { code, codeList } from "../../messages/prose.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { isShared, SHARED } from "../reach.ts";
import type { Edit, FindRemedies, Remedy } from "../remedy.ts";
import { handOverBlocks, movedBlocks, stateMove, type Relocation } from "./blocks.ts";
import { Coverage, moduleAround } from "./coverage.ts";
import { Scopes } from "./scopes.ts";
import { rekey, shiftedCount } from "./shift.ts";

const MAX_TYPOS = 3;
const MAX_COMPARISONS = 400;

/** Adding or dropping `count` moves an object without any block. */
const isImplied = ({ address, previousAddress }: ResourceChange): boolean =>
  previousAddress === `${address}[0]` || address === `${previousAddress ?? ""}[0]`;

/** Whether a `moved` block took the object to its address, and so to its deletion. */
function isMisled({ from, to }: Move): boolean {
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
 * Such a move is only a likeness of their parts, such as the settings of two buckets.
 */
function withoutStrangers({ lookup, moves }: JudgedPlan, all: readonly Move[]): Move[] {
  const moduleOf = ({ address }: ResourceChange): string => lookup.parse(address).module;
  const isLeft = (one: ResourceChange | undefined, action: string): boolean =>
    one?.action === action && !moves.byOrigin.has(one) && !moves.byTarget.has(one) && !moves.doubtful.has(one);
  const left = groupBy(
    lookup.changes.filter((one) => isLeft(one, "delete")),
    moduleOf,
  );
  const areStrangers = ({ from, to }: Move): boolean =>
    moduleOf(from) !== moduleOf(to) &&
    (left.get(moduleOf(from)) ?? []).some(({ address }) => {
      const { resource, key } = lookup.parse(address);
      return isLeft(lookup.resource(inModule(moduleOf(to), resource) + key), "create");
    });
  const groups = groupBy(all, ({ from, to }) => `${moduleOf(from)} ${moduleOf(to)}`);
  const dropped = [...groups.values()].filter((own) => own[0] && !own.some(isTelling) && areStrangers(own[0]));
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
    summary: `Add this block to ${code(range.file.path)}, so that every user of that module keeps what it has at the new address.`,
    edits: [{ range: { ...range, end: range.start }, text: movedBlocks([first]), form: "above" }],
    isPartial: isWritten,
  };
}

function commands({ source }: Lookup, steps: readonly Relocation[]): Words {
  const first = steps.slice(0, 5);
  const more = steps.length > first.length ? `, and likewise for ${steps.length - first.length} more` : "";
  return (show) => {
    const written = first.map(({ from, to }) =>
      stateMove(source.tool, { from: show.address(from), to: show.address(to) }),
    );
    return codeList(written, written.length) + more;
  };
}

type Advice = Pick<Remedy, "summary" | "edits" | "span" | "joins" | "isPartial"> & {
  /** What its blocks in the root module say. */
  readonly steps?: readonly Relocation[];
};

/** New blocks go before the root's block that an address lies in. */
function aboveRootBlock(lookup: Lookup, address: string, text: string): Edit {
  const range = lookup.blockOrCall(withoutKeys(address).split(".", 2).join("."))?.range;
  return { range: range && { ...range, end: range.start }, text, form: "above" };
}

/** `lead` is said only where there are blocks to show. */
function adviceOn(lookup: Lookup, secrets: Secrets, steps: readonly Relocation[], lead: Words): Advice {
  if (/^(0\.|1\.0\.)/.test(lookup.plan.version))
    return { summary: say`Terraform before 1.1 has no ${code("moved")} blocks: run ${commands(lookup, steps)}.` };
  const secret = steps.find(({ from, to }) => secrets.inAddress(from) || secrets.inAddress(to));
  if (secret === undefined)
    return { steps, summary: lead, edits: [aboveRootBlock(lookup, steps[0]?.to ?? "", movedBlocks(steps))] };
  const [from, to] = [mention({ address: secret.from }), mention({ address: secret.to })];
  return {
    summary: say`A key is secret, so no blocks are given. Write a ${code("moved")} block for each instance, as from ${from} to ${to}.`,
  };
}

const blocks = (steps: readonly Relocation[]): string => (steps.length === 1 ? "this block" : "these blocks");

const isSure = ({ proven, isPlain }: Move): boolean => proven || isPlain === true;

const isTelling = (move: Move): boolean => isSure(move) && move.isGuess !== true;

function caveat(moves: readonly Move[]): string {
  if (moves.every(isSure)) return "";
  const edits = unique(moves.flatMap((move) => move.edits));
  const still = edits.length > 0 ? ` The change of ${codeList(edits)} stays in the plan.` : "";
  return `Do so only if ${moves.length === 1 ? "it is meant to be the same object" : "they are meant to be the same objects"}.${still}`;
}

function renaming(
  lookup: Lookup,
  secrets: Secrets,
  coverage: Coverage,
  group: readonly { move: Move; step: Relocation }[],
): Advice {
  const misled = group.filter(({ move }) => isMisled(move));
  const all = group.map(({ move, step }): Relocation => {
    const { address, previousAddress } = move.from;
    const rest = address.slice(step.from.length);
    // Any block for a resource turns its implied move off.
    if (previousAddress === undefined || !(isImplied(move.from) || isMisled(move))) return step;
    if (!previousAddress.endsWith(rest)) return { from: previousAddress, to: move.to.address };
    return { from: previousAddress.slice(0, previousAddress.length - rest.length), to: step.to };
  });
  const steps = [...new Map(all.map((step) => [step.from, step])).values()];
  const inModuleItself = misled.length === 0 && coverage.missedBy(steps) ? withinModule(lookup, steps) : undefined;
  if (inModuleItself) return inModuleItself;
  const wrong = mentionAll(misled.map(({ step }) => step.from));
  const lead =
    misled.length > 0
      ? say`A \`moved\` block leads to ${wrong}, which the configuration does not have. Delete it, and add ${blocks(steps)} to the root module.`
      : `Add ${blocks(steps)} to the root module, so that Terraform keeps what it has at the new address.`;
  const target = group[0]?.move.to.address ?? "";
  const span = parseAddress(target).module === "" ? lookup.block(target) : undefined;
  const advice = adviceOn(lookup, secrets, steps, lead);
  return { ...advice, span, isPartial: misled.length > 0, joins: advice.edits !== undefined && misled.length === 0 };
}

/** For a move out of an address that is still declared, or into one that is taken. */
function byStateMove(lookup: Lookup, moves: readonly Move[]): Advice {
  const steps = moves.map(({ from, to }) => ({ from: from.previousAddress ?? from.address, to: to.address }));
  const summary = say`A \`moved\` block cannot move from or to an address that stays in use. Move in the state instead, and first take whatever holds a new address to a spare one: ${commands(lookup, steps)}.`;
  return { summary };
}

/** Most providers cannot move an object from one type to another, so the old type lets go of it and the new one adopts it. */
function handingOver(lookup: Lookup, secrets: Secrets, { from, to }: Move): Advice {
  const summary = say`Its type changes, which a \`moved\` block can do only where the provider supports it. Instead, take ${mention(from)} out of the state without destroying it, and import it as ${mention(to)}. Check the form of the id in the provider's docs.`;
  const id = stringAt(from.before, "id");
  const isWritable = id && !secrets.inText(id) && !secrets.inAddress(to.address) && !from.address.includes("[");
  return {
    summary,
    ...(isWritable && { edits: [aboveRootBlock(lookup, to.address, handOverBlocks(from.address, to.address, id))] }),
  };
}

/** Tells Terraform that an object has only changed its address. */
export const moved: FindRemedies = (judged, _, secrets) => {
  const { lookup } = judged;
  const given: Remedy[] = [];
  const paired = lookup.changes.flatMap((one) => judged.moves.byOrigin.get(one) ?? []);
  const all = withoutStrangers(judged, [...paired.filter(({ from, to }) => from.type === to.type), ...guesses(judged)]);
  const coverage = new Coverage(judged);
  const give = (moves: readonly Move[], { steps = [], ...advice }: Advice): void => {
    const missed = coverage.missedBy(steps);
    const gap = missed && `The same code is planned with ${missed}, which may need other blocks.`;
    const summary = sentences(advice.summary, caveat(moves), gap);
    const isFar = advice.edits?.some(({ range, form }) => form !== "above" && isShared(lookup.source, range)) === true;
    const unsure = "the plan does not prove that the old and the new address are one object";
    const doubt = !moves.every(isSure) ? unsure : isFar ? SHARED : missed && `the blocks may not cover ${missed}`;
    given.push({
      ...advice,
      ...(missed && { joins: false }),
      doubt,
      kind: "moved",
      mends: moves.map(({ from }) => from),
      summary,
    });
  };
  for (const move of paired) if (move.from.type !== move.to.type) give([move], handingOver(lookup, secrets, move));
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
    const advice = adviceOn(lookup, secrets, shift.steps, `Then add ${blocks(shift.steps)} to the root module.`);
    const edits = advice.edits && [...advice.edits, ...(shift.edits ?? [])];
    give(moves, {
      edits,
      steps: shift.steps,
      isPartial: !shift.edits,
      summary: sentences(shift.advice, advice.summary),
      span: shift.span,
    });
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
