import { cached, groupBy, unique } from "../../common/collections.ts";
import { assignmentsOf } from "../../configuration/environments.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import type { SourceModule } from "../../configuration/load/module.ts";
import { openTree } from "../../configuration/load/walk.ts";
import type { Block, SourceFile } from "../../hcl/hcl.ts";
import { gapIn, identityOf } from "../../hcl/values/value.ts";
import type { JudgedPlan } from "../../judge/judge.ts";
import { withoutKeys } from "../../plan/address.ts";
import type { Message } from "../../messages/message.ts";
import { DOUBT } from "../../messages/remedies.ts";
import { spliced, type Splice } from "../patch.ts";
import { changesOf, type Changed } from "./changes.ts";
import { editedBlocks, keyOfBlock, realPathOf, treeWithBlocks, treeWithFiles, type EditedBlock } from "./edited.ts";
import { Scenarios, type Scenario } from "./scenarios.ts";
import { droppedReads, modulesOf, usersOf } from "./users.ts";

/** What an edit is for. */
export interface Goal {
  isMet(after: Evaluation): boolean;
  /** Whether a value of the plan's own environment is meant to change like this. */
  allows(changed: Changed): boolean;
}

/** Why an edit is not proven. */
export interface Obstacle {
  readonly kind: "unproven" | "drops-reference" | "side-effect";
  readonly why: Message;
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

/** A var-file or a Terragrunt file, as against a file of a module. */
const setsValues = ({ path }: SourceFile): boolean => /\.(tfvars|hcl)$/.test(path);

const holders = new WeakMap<Scenario, Map<string, Holder[]>>();

/** The modules of an environment that hold a file. */
function holdersOf(scenario: Scenario, path: string): Holder[] {
  const byPath = cached(holders, scenario, () =>
    groupBy(
      [...modulesOf(scenario.before)].flatMap(([address, module]) =>
        module ? [...module.files.values()].map((file) => ({ address, module, file })) : [],
      ),
      ({ file }) => realPathOf(scenario.tree.repositoryRoot, file.file),
    ),
  );
  return byPath.get(path) ?? [];
}

const loaded = new WeakMap<Scenario, boolean>();

/** A module of the repository that was not read may call the edited one. A downloaded module cannot. */
const isLoaded = (scenario: Scenario): boolean =>
  cached(loaded, scenario, () =>
    [...modulesOf(scenario.before).keys()].every((address) => {
      const module = scenario.before.loaded(address);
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
  private constructor(private readonly scenarios: Scenarios) {}

  /** Undefined if the plan's source is not in the repository. */
  static of(judged: JudgedPlan): Prover | undefined {
    const { tree, directory } = judged.lookup.source;
    // The plan's tree has only the modules that the plan shows.
    return tree && directory !== undefined
      ? new Prover(new Scenarios(judged, openTree(tree.layout, tree.isTofu, tree)))
      : undefined;
  }

  /** The source as it is, in the plan's world. A variable is traced to the file that sets it. */
  get before(): Evaluation {
    return this.scenarios.own.before;
  }

  /**
   * Undefined if the edit meets its goal, drops no reference, and changes no other value in the repository.
   * `beside` are edits for other environments, so only what they do to the plan's own counts.
   */
  obstacleTo(splices: readonly Splice[], goal: Goal, beside: readonly Splice[] = []): Obstacle | undefined {
    const edited = this.#parse(splices);
    const near = beside.filter(({ file }) => this.#mayRead(file));
    const all = near.length > 0 ? this.#parse([...splices, ...near]) : edited;
    const own = all && this.#apply(this.scenarios.own, all);
    if (!edited || !own) return { kind: "unproven", why: DOUBT.unevaluated };
    const [cut] = edited.blocks.flatMap(droppedReads);
    if (cut !== undefined)
      return { kind: "drops-reference", why: DOUBT.dropsReference({ reference: cut.split("[")[0] ?? cut }) };
    if (!goal.isMet(own.after)) return { kind: "unproven", why: DOUBT.notStored };
    for (const changed of own.changes)
      if (!goal.allows(changed)) {
        const block = withoutKeys(changed.address);
        const why = block === changed.address ? DOUBT.alsoChanges : DOUBT.alsoChangesInstance;
        return { kind: "side-effect", why: why({ name: changed.member, block }) };
      }
    const others = unique([
      ...unique(edited.blocks.map(({ path }) => path)).flatMap((path) => this.scenarios.reading(path, true)),
      ...[...edited.texts.keys()].flatMap((path) => this.scenarios.reading(path, false)),
    ]);
    for (const scenario of others) {
      const other = this.#apply(scenario, edited);
      if (!other) return { kind: "side-effect", why: DOUBT.unevaluatedThere({ other: scenario.description }) };
      for (const { address, member, before } of other.changes)
        if (!scenario.isHypothetical || gapIn(before)) {
          const why = DOUBT.changesThere({ other: scenario.description, name: member, block: withoutKeys(address) });
          return { kind: "side-effect", why };
        }
    }
    return undefined;
  }

  #mayRead(file: SourceFile): boolean {
    const { own } = this.scenarios;
    return setsValues(file) || holdersOf(own, realPathOf(own.tree.repositoryRoot, file)).length > 0;
  }

  #parse(splices: readonly Splice[]): Edited | undefined {
    const { own } = this.scenarios;
    const root = own.tree.repositoryRoot;
    const [blocks, texts] = [[] as EditedBlock[], new Map<string, string>()];
    for (const [path, all] of groupBy(splices, ({ file }) => realPathOf(root, file))) {
      const file = all[0]?.file;
      if (file === undefined) continue;
      if (setsValues(file)) {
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
  #apply(scenario: Scenario, { blocks, texts }: Edited): { after: Evaluation; changes: Iterable<Changed> } | undefined {
    const { before, tree, varFiles } = scenario;
    const placed = blocks.flatMap((block) => holdersOf(scenario, block.path).map((holder) => ({ ...holder, block })));
    const isGiven = tree.unit?.varFiles.some((path) => texts.has(tree.files.realPath(path))) === true;
    if (tree.root.module === undefined)
      return tree.unit && blocks.length === 0 && !isGiven ? { after: before, changes: [] } : undefined;
    // It is here because its text leads to an edited file, so one that was not found lies behind what did not load.
    const isUnread = blocks.length > 0 && placed.length === 0;
    if (isUnread || !isLoaded(scenario)) return undefined;
    if (placed.some(({ module, block }) => isOverridden(module, block))) return undefined;
    const reopened = treeWithFiles(tree, texts);
    if (reopened.root.module === undefined) return undefined;
    const byPath = groupBy(blocks, ({ path }) => path);
    const edited = treeWithBlocks(reopened, (module) =>
      [...module.files.values()].flatMap(({ file }) => byPath.get(realPathOf(tree.repositoryRoot, file)) ?? []),
    );
    const [old, fresh] = [assignmentsOf(tree), assignmentsOf(edited)];
    const variables = [...(texts.size > 0 ? tree.root.module.variables.keys() : [])].filter((name) => {
      const [one, other] = [old, fresh].map((side) => side.valueOf(name, varFiles));
      return (one && identityOf(one)) !== (other && identityOf(other));
    });
    const after = scenario.evaluate(edited);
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
