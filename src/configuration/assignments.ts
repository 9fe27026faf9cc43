import { cached, once } from "../common/collections.ts";
import type { Evaluation } from "./evaluate.ts";
import type { Unit } from "./load/module-tree.ts";
import { VarFiles } from "./load/var-files.ts";
import { jsonencode } from "../hcl/print.ts";
import { fromPlain, toPlain } from "../hcl/values/plain.ts";
import { entriesOf, gapIn, identityOf, isMapping, object, opaque, provenanceOf } from "../hcl/values/value.ts";
import { string, traced, unknown, type HclValue } from "../hcl/values/value.ts";
import { child, isList, isObject, namesIn, textOf, UNKNOWN, type Maybe } from "../plan/value.ts";

/** Whether a written value may be the planned one. What is unknown may be anything. */
export function mayBe(written: Maybe, planned: Maybe): boolean {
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
export function filled(own: HclValue, head: HclValue, planned: Maybe): HclValue {
  if (gapIn(own) === undefined || planned === undefined) return own;
  if (isMapping(own) && isMapping(head)) {
    const member = (key: string, one: HclValue): HclValue => {
      const other = head.attributes.get(key);
      return other ? filled(one, other, child(planned, key)) : one;
    };
    return traced(object(entriesOf(own).map(([key, one]) => [key, member(key, one)])), own.from);
  }
  const value = identityOf(own) === identityOf(head) ? planned : withPartOf(own, head, planned);
  return value === undefined ? own : traced(fromPlain(value), provenanceOf(own));
}

/** Two templates around the same unknown part: the planned text shows what that part is. */
function withPartOf(own: HclValue, head: HclValue, planned: Maybe): string | undefined {
  const [old, fresh] = [own, head].map((one) =>
    one.kind === "unknown" ? (one.around ?? { prefix: "", part: identityOf(one), suffix: "" }) : undefined,
  );
  if (!old || old.part !== fresh?.part || typeof planned !== "string" || !planned.startsWith(fresh.prefix))
    return undefined;
  const rest = planned.slice(fresh.prefix.length);
  return rest.endsWith(fresh.suffix)
    ? old.prefix + rest.slice(0, rest.length - fresh.suffix.length) + old.suffix
    : undefined;
}

/** A value that is assigned, with its file. One of Terragrunt's inputs has none. */
export interface Assigned {
  readonly value: HclValue;
  readonly path?: string;
}

/** One side's source, and what it assigns to the root's variables. */
export class Side {
  readonly files: VarFiles;
  readonly #assigned = new Map<string, Map<string, Assigned>>();
  readonly #automatic = once(() => this.files.automatic());

  constructor(
    private readonly evaluation: Evaluation,
    private readonly unit: () => Unit | undefined = () => evaluation.tree.unit,
  ) {
    this.files = new VarFiles(evaluation.tree);
  }

  declares(name: string): boolean {
    return this.evaluation.sourceOf("")?.variables.has(name) === true;
  }

  assignedIn(path: string): Map<string, Assigned> {
    const assigned = this.files.at(path);
    return new Map(assigned === "unreadable" ? [] : [...assigned].map(([name, value]) => [name, { value, path }]));
  }

  /** All that is known to be assigned, if Terraform is also given these files. A name need not be declared. */
  assigned(named: readonly string[]): Map<string, Assigned> {
    return cached(this.#assigned, JSON.stringify(named), () => {
      const inputs = this.unit()?.inputs;
      const given = inputs && isMapping(inputs) ? entriesOf(inputs) : [];
      return new Map<string, Assigned>([
        ...given.map(([name, value]) => [name, { value }] as const),
        ...[...this.#automatic(), ...named].flatMap((path) => [...this.assignedIn(path)]),
      ]);
    });
  }

  /** The value of a variable, if Terraform is also given these files. Undefined if it has none. */
  valueOf(name: string, named: readonly string[]): HclValue | undefined {
    for (const path of [...this.#automatic(), ...named].reverse()) {
      const assigned = this.files.at(path);
      const value = assigned === "unreadable" ? opaque({ cause: "file" }) : assigned.get(name);
      if (value) return value;
    }
    const [input, fallback] = [this.unit()?.input(name), this.evaluation.defaultOf(name)];
    // An unknown input may be null, and then the default counts.
    if (input?.kind === "unknown" && !input.around && fallback)
      return unknown(input.gap, "input or default", [input, fallback]);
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
