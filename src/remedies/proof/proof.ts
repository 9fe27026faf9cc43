import { cached, groupBy, unique } from "../../common/collections.ts";
import { assignmentsOf } from "../../configuration/environments.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import type { SourceModule } from "../../configuration/load/module.ts";
import { openTree } from "../../configuration/load/walk.ts";
import type { Block } from "../../hcl/hcl.ts";
import { gapIn, identityOf } from "../../hcl/values/value.ts";
import type { JudgedPlan } from "../../judge/judge.ts";
import { withoutKeys } from "../../plan/address.ts";
import { code } from "../../messages/prose.ts";
import type { Splice } from "../patch.ts";
import { changesOf, type Changed } from "./changes.ts";
import { editedBlocks, keyOfBlock, realPathOf, spliced, treeWithBlocks, treeWithFiles } from "./edited.ts";
import type { EditedBlock } from "./edited.ts";
import { Trials, type Trial } from "./trials.ts";
import { cutBy, modulesOf, usersOf } from "./users.ts";

/** What an edit is for. */
export interface Goal {
  isReached(after: Evaluation): boolean;
  /** Whether a value of the plan's own environment is meant to change like this. */
  allows(changed: Changed): boolean;
}

/** Why an edit is not proven. Each `why` is prose, and goes on from "since". */
export interface Obstacle {
  readonly kind: "unproven" | "cut" | "reach";
  readonly why: string;
}

interface Edited {
  readonly blocks: readonly EditedBlock[];
  /** The new text of var-files and Terragrunt files, by their real paths. */
  readonly texts: ReadonlyMap<string, string>;
}

interface Holder {
  readonly address: string;
  readonly module: SourceModule;
  readonly file: Block;
}

const UNEVALUATED: Obstacle = { kind: "unproven", why: "the edited source could not be evaluated" };
const UNREACHED: Obstacle = { kind: "unproven", why: "the edited source is not shown to give the stored value" };

const holders = new WeakMap<Trial, Map<string, Holder[]>>();

/** The modules of an environment that hold a file. */
function holdersOf(trial: Trial, path: string): Holder[] {
  const byPath = cached(holders, trial, () =>
    groupBy(
      [...modulesOf(trial.before)].flatMap(([address, module]) =>
        module ? [...module.files.values()].map((file) => ({ address, module, file })) : [],
      ),
      ({ file }) => realPathOf(trial.tree.repositoryRoot, file.file),
    ),
  );
  return byPath.get(path) ?? [];
}

const loaded = new WeakMap<Trial, boolean>();

/** A module of the repository that was not read may call the edited one. A downloaded module cannot. */
const isLoaded = (trial: Trial): boolean =>
  cached(loaded, trial, () =>
    [...modulesOf(trial.before).keys()].every((address) => {
      const module = trial.before.loaded(address);
      return module === undefined || module.isDownloaded || module.failures.length === 0;
    }),
  );

const overrides = new WeakMap<SourceModule, Set<string>>();

/** Whether an override file has a say in a block, so that its own text is not the whole of it. */
function isOverridden(module: SourceModule, { before }: EditedBlock): boolean {
  const namesOf = (block: Block): string[] =>
    block.type === "locals" ? [...block.attributes.keys()] : [`${block.type} ${keyOfBlock(block)}`];
  const names = cached(overrides, module, () => {
    const files = [...module.files].filter(([name]) => /(^|_)override\./.test(name));
    return new Set(files.flatMap(([, file]) => file.blocks.flatMap(namesOf)));
  });
  return namesOf(before).some((name) => names.has(name));
}

/** Checks edits of one plan's source with the evaluator. */
export class Prover {
  private constructor(private readonly trials: Trials) {}

  /** Undefined if the plan's source is not in the repository. */
  static of(judged: JudgedPlan): Prover | undefined {
    const { tree, directory } = judged.lookup.source;
    // The plan's tree has only the modules that the plan shows.
    return tree && directory !== undefined
      ? new Prover(new Trials(judged, openTree(tree.layout, tree.isTofu, tree)))
      : undefined;
  }

  /** The source as it is, in the plan's world. A variable is traced to the file that sets it. */
  get before(): Evaluation {
    return this.trials.own.before;
  }

  /** Undefined if the edit reaches its goal, cuts no reference, and changes no other value in the repository. */
  obstacleTo(splices: readonly Splice[], goal: Goal): Obstacle | undefined {
    const edited = this.#parse(splices);
    const own = edited && this.#apply(this.trials.own, edited);
    if (!edited || !own) return UNEVALUATED;
    const [cut] = edited.blocks.flatMap(cutBy);
    if (cut !== undefined)
      return { kind: "cut", why: `the argument would no longer read ${code(cut.split("[")[0] ?? cut)}` };
    if (!goal.isReached(own.after)) return UNREACHED;
    for (const changed of own.changes)
      if (!goal.allows(changed)) {
        const [block, member] = [code(withoutKeys(changed.address)), code(changed.member)];
        const what = block === code(changed.address) ? block : `another instance of ${block}`;
        return { kind: "reach", why: `the edit would also change ${member} of ${what}` };
      }
    const others = unique([
      ...edited.blocks.flatMap(({ path }) => this.trials.reading(path, true)),
      ...[...edited.texts.keys()].flatMap((path) => this.trials.reading(path, false)),
    ]);
    for (const trial of others) {
      const other = this.#apply(trial, edited);
      if (!other) return { kind: "reach", why: `${trial.title} may use the same code, and could not be evaluated` };
      for (const { address, member, before } of other.changes)
        if (!trial.isSupposed || gapIn(before)) {
          const what = `${code(member)} of ${code(withoutKeys(address))}`;
          return { kind: "reach", why: `the edit may also change ${what} for ${trial.title}` };
        }
    }
    return undefined;
  }

  #parse(splices: readonly Splice[]): Edited | undefined {
    const { own } = this.trials;
    const root = own.tree.repositoryRoot;
    const [blocks, texts] = [[] as EditedBlock[], new Map<string, string>()];
    for (const [path, all] of groupBy(splices, ({ file }) => realPathOf(root, file))) {
      const file = all[0]?.file;
      if (file === undefined) continue;
      if (/\.(tfvars|hcl)$/.test(file.path)) {
        texts.set(path, spliced({ file, start: 0, end: file.text.length }, all));
        continue;
      }
      const [holder] = holdersOf(own, path);
      const found = holder && editedBlocks(root, holder.file, all);
      if (found === undefined) return undefined;
      blocks.push(...found);
    }
    return { blocks, texts };
  }

  /** Undefined if the environment cannot be evaluated with the edit. */
  #apply(trial: Trial, { blocks, texts }: Edited): { after: Evaluation; changes: Iterable<Changed> } | undefined {
    const { before, tree, varFiles } = trial;
    const placed = blocks.flatMap((block) => holdersOf(trial, block.path).map((holder) => ({ ...holder, block })));
    const isGiven = tree.unit?.varFiles.some((path) => texts.has(tree.files.realPath(path))) === true;
    if (tree.root.module === undefined)
      return tree.unit && blocks.length === 0 && !isGiven ? { after: before, changes: [] } : undefined;
    // It is here because its text leads to an edited file, so one that was not found lies behind what did not load.
    const isUnread = blocks.length > 0 && placed.length === 0;
    if (isUnread || !isLoaded(trial)) return undefined;
    if (placed.some(({ module, block }) => isOverridden(module, block))) return undefined;
    const reopened = treeWithFiles(tree, texts);
    if (reopened.root.module === undefined) return undefined;
    const edited = treeWithBlocks(reopened, (module) =>
      blocks.filter(({ path }) =>
        [...module.files.values()].some(({ file }) => realPathOf(tree.repositoryRoot, file) === path),
      ),
    );
    const [old, fresh] = [assignmentsOf(tree), assignmentsOf(edited)];
    const variables = [...(texts.size > 0 ? tree.root.module.variables.keys() : [])].filter((name) => {
      const [one, other] = [old, fresh].map((side) => side.valueOf(name, varFiles));
      return (one && identityOf(one)) !== (other && identityOf(other));
    });
    const after = trial.evaluate(edited);
    const users = usersOf(
      before,
      placed.map(({ address, block }) => [address, block]),
      variables,
    );
    function* changes(): Generator<Changed> {
      for (const user of users) yield* changesOf(user, before, after);
    }
    return { after, changes: changes() };
  }
}
