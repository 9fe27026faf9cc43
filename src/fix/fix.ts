import { groupBy } from "../common/collections.ts";
import { InputError } from "../errors.ts";
import { mentionAll, tell } from "../judge/words.ts";
import type { Plan } from "../plan/plan.ts";
import { code, codeList } from "../messages/prose.ts";
import { patch } from "../remedies/patch.ts";
import { undoIfInterrupted } from "../terraform-cli/interrupt.ts";
import { choose, covers, type Choice, type Wishes } from "./choose.ts";
import { checkSource, type Examined, type Runner } from "./examined.ts";
import { patchOf, Staged, targetOf, type Target } from "./files.ts";
import { repairState } from "./state.ts";
import { compared, planAgain } from "./verify.ts";

export type { Examined };

export interface FixRequest extends Wishes, Runner {
  readonly dryRun: boolean;
  readonly verify: boolean;
  /** For the plan that `verify` makes. */
  readonly planArguments: readonly string[];
  /** Takes one line of prose. */
  say(prose: string): void;
  print(patch: string): Promise<void>;
  /** Judges the new plan of an old one. */
  examine(plan: Plan, old: Examined): Examined;
}

function told({ plan, remedy, left }: Choice, verb: string): string {
  const names = tell(mentionAll(remedy.mends.map(({ address }) => address)), plan.show);
  if (left === undefined) return `${verb} ${names} (${remedy.kind}).`;
  return `Left ${names} (${remedy.kind}), since ${left}${(remedy.command ?? remedy.obstacle) ? "" : ` The remedy: ${tell(remedy.summary, plan.show)}`}`;
}

function targetsOf(choices: readonly Choice[]): Target[] {
  const byRoot = groupBy(choices, ({ plan }) => plan.judged.lookup.source.repositoryRoot ?? "");
  const targets = [...byRoot].flatMap(([root, own]) =>
    patch(own.flatMap(({ splices }) => splices)).map((file) => targetOf(root, file)),
  );
  return [...groupBy(targets, ({ path }) => path).values()].flatMap(([first, ...twins]) => {
    if (twins.some(({ after }) => after !== first?.after))
      throw new InputError(
        `The plans want different edits of ${code(first?.name ?? "")}, which they share by a link. Edit it by hand.`,
      );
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
      request.say(
        await repairState(
          plan,
          own.flatMap(({ remedy }) => remedy.command?.instances ?? []),
          request,
        ),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(
        `${error.message} ${done.length > 0 ? `Repaired before it: ${codeList(done, Infinity)}.` : "No state was repaired."} No file was changed.`,
      );
    }
    done.push(plan.name);
  }
}

/** The risky changes that no applied remedy reaches. */
function unfixed(plans: readonly Examined[], applied: readonly Choice[]): string[] {
  const mended = new Set(applied.flatMap(({ remedy }) => remedy.mends));
  return plans.flatMap(({ judged, show }) =>
    judged.changes.flatMap(({ resource, outcome: { roots }, risk }) => {
      const isMended = (one: typeof resource): boolean =>
        mended.has(judged.moves.byTarget.get(one)?.from ?? one) || mended.has(one);
      return risk.risky && !isMended(resource) && !(roots.length > 0 && roots.every(isMended))
        ? show.address(resource.address)
        : [];
    }),
  );
}

/** Writes the files and repairs the states, and gives the new plans if it made any. On any failure the files are put back. */
async function carryOut(
  plans: readonly Examined[],
  applied: readonly Choice[],
  targets: readonly Target[],
  request: FixRequest,
): Promise<Examined[]> {
  const staged = new Staged(targets);
  const undo = (): void => {
    if (staged.putBack() > 0) request.say("The files were put back as they were.");
    staged.discard();
  };
  return undoIfInterrupted(undo, async () => {
    try {
      staged.prepare();
      await repairStates(applied, request);
      staged.write();
      for (const choice of applied) request.say(told(choice, "Fixed"));
      if (targets.length > 0)
        request.say(
          `Wrote ${codeList(
            targets.map(({ name }) => name),
            Infinity,
          )}.`,
        );
      const fresh: Examined[] = [];
      for (const plan of request.verify ? plans : []) {
        const again = request.examine(await planAgain(plan, request, request.planArguments), plan);
        for (const line of compared(plan, again)) request.say(line);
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
  if (stray !== undefined) throw new InputError(`No plan changes ${code(stray)}. Copy the address from the report.`);

  const choices = choose(plans, request);
  const applied = choices.filter(({ left }) => left === undefined);
  const targets = targetsOf(applied);
  if (choices.length === 0) request.say("There is nothing to fix.");
  for (const choice of choices) if (choice.left !== undefined) request.say(told(choice, ""));
  if (request.dryRun) {
    const patches = targets.map((target) =>
      patchOf(target, (line) => plans.some(({ secrets }) => secrets.isCopiedIn(line))),
    );
    for (const choice of applied) request.say(told(choice, "Would fix"));
    if (patches.length > 0) await request.print(patches.join(""));
    return 0;
  }
  const fresh = await carryOut(plans, applied, targets, request);
  const left = request.verify ? unfixed(fresh, []) : unfixed(plans, applied);
  if (left.length > 0) request.say(`Still at risk: ${codeList(left, 20)}.`);
  else if (applied.length > 0 && !request.verify) request.say("Plan again to see the result.");
  return left.length > 0 ? 1 : 0;
}
