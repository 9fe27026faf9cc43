import { groupBy } from "../common/collections.ts";
import { InputError } from "../errors.ts";
import { format, sentences } from "../messages/message.ts";
import { FIX, FIX_ERROR } from "../messages/fix.ts";
import type { Plan } from "../plan/plan.ts";
import { patch } from "../remedies/patch.ts";
import { undoIfInterrupted } from "../terraform-cli/interrupt.ts";
import { choose, covers, type Choice, type FixOptions } from "./choose.ts";
import { checkSource, type Examined, type Runner } from "./examined.ts";
import { patchOf, Staged, targetOf, type Target } from "./files.ts";
import { repairState } from "./state.ts";
import { compared, planAgain } from "./verify.ts";

export type { Examined };

export interface FixRequest extends FixOptions, Runner {
  readonly dryRun: boolean;
  readonly verify: boolean;
  /** For the plan that `verify` makes. */
  readonly planArguments: readonly string[];
  /** Takes one line of prose. */
  report(prose: string): void;
  print(patch: string): Promise<void>;
  /** Judges the new plan of an old one. */
  examine(plan: Plan, old: Examined): Examined;
}

function resultOf({ plan, remedy, skipped }: Choice, isDryRun = false): string {
  const data = { all: remedy.fixes.map(({ address }) => address), kind: remedy.kind };
  const advice = !remedy.command && !remedy.obstacle && skipped !== FIX.hasBlock && remedy.summary;
  const done = isDryRun ? FIX.wouldFix : FIX.fixed;
  return format(skipped ? sentences(FIX.skipped(data), skipped, advice) : done(data), plan.show);
}

function targetsOf(choices: readonly Choice[]): Target[] {
  const byRoot = groupBy(choices, ({ plan }) => plan.judged.lookup.source.repositoryRoot ?? "");
  const targets = [...byRoot].flatMap(([root, own]) =>
    patch(own.flatMap(({ splices }) => splices)).map((file) => targetOf(root, file)),
  );
  return [...groupBy(targets, ({ path }) => path).values()].flatMap(([first, ...twins]) => {
    if (twins.some(({ after }) => after !== first?.after))
      throw new InputError(FIX_ERROR.linkConflict({ file: first?.name ?? "" }));
    return first ?? [];
  });
}

/** State by state. A failure says which were done. */
async function repairStates(choices: readonly Choice[], request: FixRequest): Promise<void> {
  const done: string[] = [];
  for (const [plan, own] of groupBy(
    choices.filter(({ remedy }) => remedy.command),
    (choice) => choice.plan,
  )) {
    try {
      const instances = own.flatMap(({ remedy }) => remedy.command ?? []);
      request.report(format(await repairState(plan, instances, request)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const repaired = done.length > 0 ? FIX_ERROR.someRepaired({ plans: done }) : FIX_ERROR.noneRepaired;
      throw new InputError(sentences(error.reason, repaired));
    }
    done.push(plan.name);
  }
}

/** The risky changes that no applied remedy fixes. */
function unfixed(plans: readonly Examined[], applied: readonly Choice[]): string[] {
  const fixed = new Set(applied.flatMap(({ remedy }) => remedy.fixes));
  return plans.flatMap(({ judged, show }) =>
    judged.changes.flatMap(({ resource, outcome: { roots }, risk }) => {
      const isFixed = (one: typeof resource): boolean =>
        fixed.has(judged.moves.byTarget.get(one)?.from ?? one) || fixed.has(one);
      return risk.risky && !isFixed(resource) && !(roots.length > 0 && roots.every(isFixed))
        ? show.address(resource.address)
        : [];
    }),
  );
}

/** Writes the files and repairs the states, and gives the new plans if it made any. On any failure the files are restored. */
async function apply(
  plans: readonly Examined[],
  applied: readonly Choice[],
  targets: readonly Target[],
  request: FixRequest,
): Promise<Examined[]> {
  const staged = new Staged(targets);
  const undo = (): void => {
    if (staged.restore() > 0) request.report(format(FIX.restored));
    staged.discard();
  };
  return undoIfInterrupted(undo, async () => {
    try {
      staged.prepare();
      await repairStates(applied, request);
      staged.write();
      for (const choice of applied) request.report(resultOf(choice));
      for (const { name } of targets) request.report(format(FIX.wrote({ file: name })));
      const fresh: Examined[] = [];
      for (const plan of request.verify ? plans : []) {
        const again = request.examine(await planAgain(plan, request, request.planArguments), plan);
        for (const line of compared(plan, again)) request.report(format(line));
        fresh.push(again);
      }
      staged.discard();
      return fresh;
    } catch (error) {
      undo();
      throw error;
    }
  });
}

/** Applies the best remedy of each root cause. Gives 1 if a risky change is left, and throws an InputError if it fails. */
export async function fix(plans: readonly Examined[], request: FixRequest): Promise<0 | 1> {
  for (const plan of plans)
    if (plan.judged.lookup.plan.format !== "json" || plan.remedies.length > 0 || request.verify) checkSource(plan);
  const addresses = plans.flatMap(({ judged }) => judged.changes.map(({ resource }) => resource.address));
  const stray = [...request.address, ...request.ignoreChanges].find(
    (name) => !addresses.some((address) => covers(name, address)),
  );
  if (stray !== undefined) throw new InputError(FIX_ERROR.unknownAddress({ address: stray }));

  const choices = choose(plans, request);
  const applied = choices.filter(({ skipped }) => !skipped);
  const targets = targetsOf(applied);
  if (choices.length === 0) request.report(format(FIX.nothing));
  for (const choice of choices) if (choice.skipped) request.report(resultOf(choice));
  if (request.dryRun) {
    const patches = targets.map((target) =>
      patchOf(target, (line) => plans.some(({ secrets }) => secrets.isCopiedIn(line))),
    );
    for (const choice of applied) request.report(resultOf(choice, true));
    if (patches.length > 0) await request.print(patches.join(""));
    return 0;
  }
  const fresh = await apply(plans, applied, targets, request);
  const left = request.verify ? unfixed(fresh, []) : unfixed(plans, applied);
  if (left.length > 0) request.report(format(FIX.atRisk({ all: left })));
  else if (applied.length > 0 && !request.verify) request.report(format(FIX.planAgain));
  return left.length > 0 ? 1 : 0;
}
