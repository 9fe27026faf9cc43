import { basename } from "node:path";
import { cached, groupBy, once, uniqueBy } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import type { Unit } from "../configuration/load/module-tree.ts";
import { readFrom } from "../configuration/reads.ts";
import { fromPlain, toPlain } from "../hcl/values/plain.ts";
import { gapIn, identityOf, opaque, provenanceOf, traced, unknown, type HclValue } from "../hcl/values/value.ts";
import type { Value } from "../plan/value.ts";
import { filled, mayBe, Side } from "../configuration/assignments.ts";

/** One way in which a root variable may have got its value. */
export interface Assignment {
  readonly head: HclValue;
  readonly base: HclValue;
}

interface Given {
  readonly planned: ReadonlyMap<string, Value>;
  readonly head: Evaluation;
  readonly base: Evaluation;
  /** The var-files that the user named, or else undefined. */
  readonly named: readonly string[] | undefined;
  readonly candidates: () => readonly string[];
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

  #sets(path: string, name: string): boolean {
    return [this.#head, this.#base].some((side) => {
      const assigned = side.files.at(path);
      return assigned === "unreadable" || assigned.has(name);
    });
  }

  #with(name: string, named: readonly string[]): Assignment[] {
    if (!this.#fits(name, named)) return [];
    const planned = this.given.planned.get(name);
    const [head, base] = [this.#head.valueOf(name, named), this.#base.valueOf(name, named)];
    const missing = opaque({ cause: "variable", name });
    const complete = (own: HclValue | undefined): HclValue =>
      own && head ? filled(own, head, planned) : (own ?? missing);
    const old = complete(base);
    const guess = gapIn(old)?.name === "get_env" ? this.#baseWithDefaults(name, named) : undefined;
    return [{ head: complete(head), base: guess ? traced(guess, provenanceOf(old)) : old }];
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
      const isUnlisted = planned === undefined && this.given.head.sourceOf("")?.variables.has(name) === true;
      const found = isUnlisted ? [] : uniqueBy(this.#find(name), ({ base }) => identityOf(base));
      if (found.length > 0) return found;
      const value = planned === undefined ? unknown({ cause: "variable", name }, `var.${name}`) : fromPlain(planned);
      const outside = readFrom(value, { kind: "outside", name: `var.${name}` });
      return [{ head: outside, base: outside }];
    });
  }
}
