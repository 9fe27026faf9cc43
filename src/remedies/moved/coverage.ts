import { join } from "node:path";
import { cached, groupBy, once } from "../../common/collections.ts";
import { assignmentsOf, environmentsOf, evaluationOf, fileSetting } from "../../configuration/environments.ts";
import { fitting, repositoryOf, type Environment } from "../../configuration/environments.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import { filesOf } from "../../configuration/load/module.ts";
import type { JudgedPlan } from "../../judge/judge.ts";
import { joinAddress, moduleAddress, moduleCalls, parseAddress, splitAddress } from "../../plan/address.ts";
import type { Message } from "../../messages/message.ts";
import { SHARED } from "../../messages/remedies.ts";
import type { Relocation } from "./blocks.ts";
import type { Rekeying } from "./shift.ts";

type Other = Environment & { readonly evaluation: Evaluation };

/** The innermost module instance that holds both ends of a move. */
export function moduleAround({ from, to }: Relocation): string {
  const [old, fresh] = [moduleCalls(parseAddress(from).module), moduleCalls(parseAddress(to).module)];
  const apart = old.findIndex(({ name, key }, at) => name !== fresh[at]?.name || key !== fresh[at].key);
  return moduleAddress(apart < 0 ? old : old.slice(0, apart));
}

/** The blocks and calls of which an address names one instance. */
function repeatedIn(address: string): string[] {
  const segments = splitAddress(address);
  return segments.flatMap(({ name, key }, at) =>
    key ? joinAddress([...segments.slice(0, at), { name, key: "" }]) : [],
  );
}

function keysIn(evaluation: Evaluation | undefined, block: string): string[] | undefined {
  const found = evaluation?.instances(block);
  return found?.kind === "instances" ? [...found.values.keys()] : undefined;
}

/** Undefined if the keys are not known. */
function hasKey(evaluation: Evaluation, block: string, key: string): boolean | undefined {
  const found = evaluation.instances(block);
  return found.kind === "instances" ? found.values.has(key) : undefined;
}

const namedKeysIn = (address: string): number => splitAddress(address).filter(({ key }) => key.includes('"')).length;

/** Who else plans the code that a plan's blocks are for. */
export class Coverage {
  readonly #roots = new Map<string, Message | null>();
  readonly #unlike = new Map<string, boolean>();
  readonly #shared = new Map<Other, Evaluation>();

  constructor(private readonly judged: JudgedPlan) {}

  readonly #others = once(() => {
    const { source, plan } = this.judged.lookup;
    return environmentsOf(source, plan).others.map((one) => ({ ...one, evaluation: evaluationOf(one) }));
  });

  readonly #calls = once(() => groupBy(filesOf(this.judged.lookup.source), ({ path }) => path));

  /** Whether the plan's root calls a file's module more than once. */
  isCalledTwice(path: string): boolean {
    return (this.#calls().get(path)?.length ?? 0) > 1;
  }

  /** Another root that calls a module. */
  otherRoot(module: string): Message | undefined {
    const { source } = this.judged.lookup;
    const { tree, folder } = source;
    const [first] = this.judged.lookup.sourceOf(module)?.files.values() ?? [];
    if (!tree || !first?.file.inRepository) return undefined;
    const find = (path: string): Message | null => {
      const roots = repositoryOf(source).rootsUsing(join(tree.repositoryRoot, path));
      const other = roots.find((root) => root.path !== folder && root.path !== tree.root.folder);
      return other ? SHARED.root({ folder: tree.fileAt(other.path).path || "." }) : null;
    };
    return cached(this.#roots, first.file.path, find) ?? undefined;
  }

  /** A unit's inputs may be anything, and it may run any root of the repository. */
  readonly #otherUnit = once(() => {
    const { source } = this.judged.lookup;
    return source.tree?.unit && repositoryOf(source).units().length > 1 ? SHARED.anyUnit : undefined;
  });

  /** Any other environment of the plan's root. `isAffected` can rule out only those whose values are known. */
  anyOther(isAffected: (other: Other) => boolean = () => true): Message | undefined {
    return this.#others().find(isAffected)?.description ?? this.#otherUnit() ?? this.otherRoot("");
  }

  /** With only the variables that an environment is given as the plan was. */
  #sharedValues(other: Other): Evaluation {
    const { plan } = this.judged.lookup;
    return cached(this.#shared, other, () => {
      const fits = fitting(other.tree, plan);
      return evaluationOf(other, (name) => fits(name, other.varFiles));
    });
  }

  /** An environment that may still declare an old address, which Terraform refuses to move, or have it under another key. */
  #missedAtOrigin({ from, to }: Relocation): Message | undefined {
    if (namedKeysIn(from) > namedKeysIn(to)) return this.anyOther();
    const { evaluation } = this.judged;
    if (evaluation?.block(from) === undefined) return undefined;
    const keyed = splitAddress(from).flatMap(({ key }) => key || []);
    const left = repeatedIn(from)
      .map((block, at) => ({ block, key: keyed[at] ?? "" }))
      .filter(({ block, key }) => !hasKey(evaluation, block, key));
    if (left.length === 0) return undefined;
    const mayDeclare = (other: Other): boolean =>
      left.every(({ block, key }) => hasKey(other.evaluation, block, key) !== false);
    return this.anyOther(mayDeclare);
  }

  /** An environment that these blocks of the root may leave out, or mislead. */
  missedBy(steps: readonly Relocation[]): Message | undefined {
    for (const step of steps) {
      const [module, blocks] = [moduleAround(step), repeatedIn(step.to)];
      const isIndexed = /\[\d+\]/.test(step.from);
      const isUnlike = (other: Other, block: string): boolean =>
        cached(this.#unlike, `${other.varFiles.join()} ${block} ${String(isIndexed)}`, () => {
          const [own, theirs] = [new Set(keysIn(this.judged.evaluation, block)), keysIn(other.evaluation, block)];
          if (!theirs?.every((key) => own.has(key))) return true;
          if (!isIndexed || theirs.length === 0) return false;
          // The same keys in another order would send each index to another object's key.
          return theirs.length < own.size || (own.size > 1 && !keysIn(this.#sharedValues(other), block));
        });
      const missed =
        (module === "" ? undefined : this.otherRoot(module)) ??
        (blocks.length === 0 ? undefined : this.anyOther((other) => blocks.some((block) => isUnlike(other, block)))) ??
        this.#missedAtOrigin(step);
      if (missed !== undefined) return missed;
    }
    return undefined;
  }

  /** Each other environment, also with only the variables that it takes from the same file as the plan did. */
  readonly #sharedSources = once(() => {
    const { source, plan } = this.judged.lookup;
    const { tree } = source;
    if (tree === undefined) return [];
    const [{ planned }, fits, side] = [environmentsOf(source, plan), fitting(tree, plan), assignmentsOf(tree)];
    const outside = new Set([...plan.variables.keys()].filter((name) => !fits(name, planned)));
    const own = { description: SHARED.variables({ names: [...outside] }), tree, varFiles: planned };
    return [...this.#others(), ...(outside.size > 0 ? [own] : [])].map((other) => {
      const isShared = (name: string): boolean =>
        !outside.has(name) && fileSetting(side, name, planned) === fileSetting(side, name, other.varFiles);
      const all = evaluationOf(other, (name) => !outside.has(name));
      return { description: other.description, all, shared: evaluationOf(other, isShared) };
    });
  });

  /**
   * An environment whose indexes may not have shifted as the plan's did. Its state is not known, so an equal list
   * proves nothing: it has to be the very list that was edited.
   */
  missedByShift({ counts, droppedReference, holdsIn }: Rekeying): Message | undefined {
    const hasNone = (other: Evaluation): boolean =>
      droppedReference === undefined && counts.every((block) => keysIn(other, block)?.length === 0);
    return this.#sharedSources().find(({ all, shared }) => !hasNone(all) && !holdsIn(shared))?.description;
  }
}
