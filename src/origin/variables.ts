import { basename } from "node:path";
import { cached, groupBy, once, uniqueBy } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import type { Unit } from "../configuration/load/module-tree.ts";
import { readFrom } from "../configuration/reads.ts";
import { fromPlain, toPlain } from "../hcl/values/plain.ts";
import { gapIn, identityOf, opaque, provenanceOf, traced, unknown, type HclValue } from "../hcl/values/value.ts";
import type { Value } from "../plan/value.ts";
import { filled, mayBe, Side } from "../configuration/assignments.ts";
import { unreadAssignment } from "./unread-assignments.ts";

/** One way in which a root variable may have got its value. */
export interface Assignment {
  readonly head: HclValue;
  readonly base: HclValue;
  /** The base's default stands in for a value that may have come from outside the repository. */
  readonly isGuess?: boolean;
}

interface Given {
  readonly planned: ReadonlyMap<string, Value>;
  readonly head: Evaluation;
  readonly base: Evaluation;
  /** The var-files that the user named, or else undefined. */
  readonly named: readonly string[] | undefined;
  readonly candidates: () => readonly string[];
  readonly exists: Record<"head" | "base", (path: string) => boolean>;
  readonly workspace: string | undefined;
  /** One side's Terragrunt unit, with each `get_env` giving its default. */
  readonly withDefaults: (side: "head" | "base") => Unit | undefined;
}

/** Where the root's variables get their values. A plan does not say, so each committed file is held against it. */
export class RootVariables {
  readonly #head: Side;
  readonly #base: Side;
  readonly #withDefaults = once(() =>
    (["head", "base"] as const).map(
      (side) =>
        new Side(
          this.given[side],
          once(() => this.given.withDefaults(side)),
        ),
    ),
  );
  readonly #assignments = new Map<string, readonly Assignment[]>();

  constructor(private readonly given: Given) {
    [this.#head, this.#base] = [new Side(given.head), new Side(given.base)];
  }

  /** Whether the head gives a variable its planned value, with these files. */
  #fits(name: string, named: readonly string[]): boolean {
    const { planned, head } = this.given;
    const [wanted, written] = [planned.get(name), this.#head.valueOf(name, named)];
    if (wanted === undefined || written === undefined) return wanted === undefined;
    const converted = head.asVariable(name, JSON.stringify(named), written);
    return mayBe(toPlain(converted), toPlain(head.asVariable(name, "planned", fromPlain(wanted))));
  }

  /** The committed files that agree with the plan, and those that do once another file has overridden some values. */
  readonly #files = once(() => {
    const { planned, candidates, workspace } = this.given;
    const all = candidates().flatMap((path) => {
      const assigned = this.#head.files.at(path);
      if (assigned === "unreadable") return [];
      const names = [...assigned.keys()].filter((name) => planned.has(name));
      const wrong = names.filter((name) => !this.#fits(name, [path]));
      const right = names.filter((name) => this.#fits(name, [path]));
      return right.length > 0 || assigned.size === 0 ? { path, wrong, right } : [];
    });
    const agreeing = all.filter(({ wrong }) => wrong.length === 0);
    const givers = (files: typeof all): Map<string, string[]> =>
      groupBy(
        files.flatMap(({ right }) => right),
        String,
      );
    const [byAgreeing, byAny] = [givers(agreeing), givers(all)];
    // A file was used if nothing else gives one of its values, or it is named after the workspace.
    const isUsed = ({ path, right }: (typeof all)[number]): boolean =>
      basename(path).split(".")[0] === workspace ||
      right.some((name) => byAgreeing.get(name)?.length === 1 && !this.#fits(name, []));
    const overridden = all.filter(({ wrong }) => wrong.length > 0 && wrong.every((name) => byAny.has(name)));
    const paths = (files: typeof all): string[] => files.map(({ path }) => path);
    return { used: paths(agreeing.filter(isUsed)), agreeing: paths(agreeing), overridden: paths(overridden) };
  });

  /** The var-files that the pull request adds and removes. */
  readonly #edited = once(() => {
    const { candidates, exists } = this.given;
    const all = candidates();
    return { added: all.filter((one) => !exists.base(one)), removed: all.filter((one) => !exists.head(one)) };
  });

  /** A var-file that was moved to another folder has its old path at the base. */
  #atBase(path: string): string {
    const { added, removed } = this.#edited();
    const [old, other] = added.includes(path) ? removed.filter((one) => basename(one) === basename(path)) : [];
    return old !== undefined && other === undefined ? old : path;
  }

  #sets(path: string, name: string): boolean {
    return [this.#head, this.#base].some((side) => {
      const assigned = side.files.at(path);
      return assigned === "unreadable" || assigned.has(name);
    });
  }

  #with(name: string, named: readonly string[]): Assignment[] {
    if (!this.#fits(name, named)) return [];
    const planned = this.given.planned.get(name);
    const namedAtBase = named.map((path) => this.#atBase(path));
    const [head, base] = [this.#head.valueOf(name, named), this.#base.valueOf(name, namedAtBase)];
    const missing = opaque({ cause: "variable", name });
    const complete = (own: HclValue | undefined): HclValue =>
      own && head ? filled(own, head, planned) : (own ?? missing);
    const old = complete(base);
    const guess = gapIn(old)?.name === "get_env" ? this.#baseWithDefaults(name, named) : undefined;
    const value = guess ? traced(guess, provenanceOf(old)) : old;
    const { added } = this.#edited();
    const sides = [
      { side: this.#head, files: named },
      { side: this.#base, files: namedAtBase },
    ] as const;
    const unread = unreadAssignment(name, ...sides, added);
    const place = unread && (unread.path === undefined ? "inputs" : this.given.head.tree.fileAt(unread.path).path);
    // The plan shows nothing of a variable that the head lacks, nor of the file that stood in for a new one.
    const isUnseen =
      !this.#head.declares(name) || namedAtBase.some((path) => added.includes(path) && this.#sets(path, name));
    return [
      {
        head: complete(head),
        base: place === undefined ? value : readFrom(value, { kind: "unread", name: `var.${name}`, place }),
        isGuess: isUnseen && !this.#base.assigned(namedAtBase).has(name),
      },
    ];
  }

  /** If the defaults of `get_env` give the head the planned value, they are taken to hold for the base too. */
  #baseWithDefaults(name: string, named: readonly string[]): HclValue | undefined {
    const [head, base] = this.#withDefaults().map((side) => side.valueOf(name, named));
    return head && !gapIn(head) && mayBe(toPlain(head), this.given.planned.get(name)) ? base : undefined;
  }

  #find(name: string): Assignment[] {
    if (this.given.named) return this.#with(name, this.given.named);
    const { used, agreeing, overridden } = this.#files();
    const withEach = (paths: readonly string[]): Assignment[] =>
      paths.filter((path) => this.#sets(path, name)).flatMap((path) => this.#with(name, [path]));
    const [sure, likely, layered] = [withEach(used), withEach(agreeing), withEach(overridden)];
    if (sure.length > 0) return sure;
    const found = [...likely, ...this.#with(name, [])];
    if (found.length === 0) return layered;
    // A file that disagrees with the plan elsewhere is more likely another environment's, so its edit proves nothing.
    const isDoubted = likely.length === 0 && layered.some(({ head, base }) => identityOf(head) !== identityOf(base));
    return isDoubted ? found.map(({ head }) => ({ head, base: opaque({ cause: "variable", name }) })) : found;
  }

  /** Each way that agrees with the plan and gives the base another value. There is at least one. */
  of(name: string): readonly Assignment[] {
    return cached(this.#assignments, name, () => {
      const planned = this.given.planned.get(name);
      const isUnlisted = planned === undefined && this.#head.declares(name);
      const found = isUnlisted ? [] : uniqueBy(this.#find(name), ({ base }) => identityOf(base));
      if (found.length > 0) return found;
      const value = planned === undefined ? unknown({ cause: "variable", name }, `var.${name}`) : fromPlain(planned);
      const outside = readFrom(value, { kind: "outside", name: `var.${name}` });
      return [{ head: outside, base: outside }];
    });
  }
}
