import { basename } from "node:path";
import { cached, groupBy, once, uniqueBy } from "../collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { VarFiles } from "../configuration/load/var-files.ts";
import { readFrom } from "../configuration/reads.ts";
import { jsonencode } from "../hcl/print.ts";
import { fromPlain, toPlain } from "../hcl/values/plain.ts";
import { entriesOf, gapIn, identityOf, isMapping, object, opaque, provenanceOf } from "../hcl/values/value.ts";
import { string, traced, unknown, type HclValue } from "../hcl/values/value.ts";
import { child, isList, isObject, namesIn, textOf, UNKNOWN, type Maybe, type Value } from "../plan/value.ts";

/** One way in which a root variable may have got its value. */
export interface Assignment {
  readonly head: HclValue;
  readonly base: HclValue;
}

/** Whether a written value may be the planned one. What is unknown may be anything. */
function mayBe(written: Maybe, planned: Maybe): boolean {
  if (written === UNKNOWN) return true;
  if (isList(written))
    return isList(planned) && written.length === planned.length && written.every((one, at) => mayBe(one, planned[at]));
  if (isObject(written))
    return (
      isObject(planned) && namesIn(written, planned).every((key) => mayBe(child(written, key), child(planned, key)))
    );
  return written === planned || (textOf(written) !== undefined && textOf(written) === textOf(planned));
}

/** Where a side has the same unknown value as the head, such as a dependency's output, it has the planned one. */
function filled(own: HclValue, head: HclValue, planned: Maybe): HclValue {
  if (gapIn(own) === undefined || planned === undefined) return own;
  if (isMapping(own) && isMapping(head)) {
    const member = (key: string, one: HclValue): HclValue => {
      const other = head.attributes.get(key);
      return other ? filled(one, other, child(planned, key)) : one;
    };
    return traced(object(entriesOf(own).map(([key, one]) => [key, member(key, one)])), own.from);
  }
  return identityOf(own) === identityOf(head) ? traced(fromPlain(planned), provenanceOf(own)) : own;
}

/** One side's source, and what it assigns to the root's variables. */
class Side {
  readonly files: VarFiles;
  readonly #automatic = once(() => this.files.automatic());

  constructor(private readonly evaluation: Evaluation) {
    this.files = new VarFiles(evaluation.tree);
  }

  /** The value of a variable, if Terraform is also given these files. Undefined if it has none. */
  valueOf(name: string, named: readonly string[]): HclValue | undefined {
    for (const path of [...this.#automatic(), ...named].reverse()) {
      const assigned = this.files.at(path);
      const value = assigned === "unreadable" ? opaque({ cause: "file" }) : assigned.get(name);
      if (value) return value;
    }
    const [input, fallback] = [this.evaluation.tree.unit?.input(name), this.evaluation.defaultOf(name)];
    // An unknown input may be null, and then the default counts.
    if (input?.kind === "unknown" && fallback) return unknown(input.gap, "input or default", [input, fallback]);
    return input === undefined ? fallback : this.#asPassed(name, input);
  }

  /** Terragrunt passes an input in the environment, where a variable without a type takes it as a string. */
  #asPassed(name: string, input: HclValue): HclValue {
    const type = this.evaluation.sourceOf("")?.variables.get(name)?.attributes.get("type")?.expression;
    if (input.kind === "string" || gapIn(input) || (type && !(type.kind === "name" && type.name === "string")))
      return input;
    return traced(string(jsonencode(toPlain(input))), provenanceOf(input));
  }
}

interface Given {
  readonly planned: ReadonlyMap<string, Value>;
  readonly head: Evaluation;
  readonly base: Evaluation;
  /** The var-files that the user named, or else undefined. */
  readonly named: readonly string[] | undefined;
  readonly candidates: () => readonly string[];
  readonly workspace: string | undefined;
}

/** Where the root's variables get their values. A plan does not say, so each committed file is held against it. */
export class RootVariables {
  readonly #head: Side;
  readonly #base: Side;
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
    return [{ head: complete(head), base: complete(base) }];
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
