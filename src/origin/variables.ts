import { posix } from "node:path";
import type { Base } from "../base/base.ts";
import { cached, once } from "../collections.ts";
import type { Attribute } from "../hcl/hcl.ts";
import type { Lookup } from "../judge/lookup.ts";
import { child, children, entries, isList, isNull, isObject, textOf, type Maybe, type Value } from "../plan/value.ts";
import { code } from "../prose.ts";
import { isVariablesFile } from "../configuration/load/paths.ts";
import { compareAttribute } from "./blocks.ts";
import { both, CONSTANT, valueOf, type Pair, type Side } from "./scope.ts";
import type { Terragrunt } from "./terragrunt.ts";
import { joined, NOTHING, unknown, type Keys, type Trail } from "./trail.ts";

/** Whether a written value is the planned one, which its type may have converted, sorted or filled in. */
function explains(written: Maybe, planned: Maybe): boolean {
  if (isList(written))
    return (
      isList(planned) &&
      written.length === planned.length &&
      written.every((one, index) => explains(one, planned[index]) || planned.some((own) => explains(one, own)))
    );
  if (isObject(written))
    return (
      isObject(planned) &&
      entries(written).every(([key, one]) => isNull(one) || explains(one, child(planned, key))) &&
      (children(written).length > 0 || children(planned).length === 0)
    );
  return written === null ? isNull(planned) : written !== undefined && textOf(written) === textOf(planned);
}

const constantOf = (attribute: Attribute | undefined): Maybe =>
  attribute && valueOf(CONSTANT, "head", attribute.expression);

/** Where the root's variables get their values. A plan does not say, so each file is held to the values that it has. */
export class RootVariables {
  readonly #assignments = new Map<string, Pair<Attribute>>();

  constructor(
    private readonly lookup: Lookup,
    private readonly base: Base,
    private readonly terragrunt: Terragrunt | undefined,
  ) {}

  /** Those that Terraform reads by itself, the one that wins first. */
  readonly #automatic = once(() => {
    const own = [...this.base.settings.keys()]
      .filter((path) => posix.dirname(path) === this.base.folder)
      .sort()
      .reverse();
    return [/\.auto\.tfvars(\.json)?$/, /(^|\/)terraform\.tfvars(\.json)?$/].flatMap((name) =>
      own.filter((path) => name.test(path)),
    );
  });

  /** The others that agree with the plan. One is `needed` if no automatic file or default gives one of its values. */
  readonly #named = once(() => {
    const { variables } = this.lookup.plan;
    const others = [...this.base.settings].filter(
      ([path]) => isVariablesFile(path) && !this.#automatic().includes(path),
    );
    return others.flatMap(([path, { head }]) => {
      const set = [...(head?.attributes ?? [])].filter(([name]) => variables.has(name));
      const wrong = set.filter(([name, attribute]) => !explains(constantOf(attribute), variables.get(name)));
      const isNeeded = set.some(([name]) => !this.#isExplained(name, this.#first(name, this.#automatic(), "head")));
      return set.length > 0 && wrong.length === 0 ? [{ path, isNeeded }] : [];
    });
  });

  #isExplained(name: string, attribute: Attribute | undefined): boolean {
    return explains(constantOf(attribute), this.lookup.plan.variables.get(name) ?? null);
  }

  #declared(name: string, side: Side, argument: string): Attribute | undefined {
    const root = side === "head" ? this.lookup.sourceOf("") : this.base.modules.get("");
    return root?.variables.get(name)?.attributes.get(argument);
  }

  #first(name: string, paths: readonly string[], side: Side): Attribute | undefined {
    const assigned = paths.map((path) => this.base.settings.get(path)?.[side]?.attributes.get(name));
    return assigned.find(Boolean) ?? this.#declared(name, side, "default");
  }

  #assignment(name: string): Pair<Attribute> {
    return cached(this.#assignments, name, () => {
      const needed = this.#named().flatMap(({ path, isNeeded }) => (isNeeded ? path : []));
      return both((side) => this.#first(name, [...needed, ...this.#automatic()], side));
    });
  }

  /** The values that the base would plan with. One that cannot be told is left out. */
  atBase(): Map<string, Value> {
    return new Map(
      [...this.lookup.plan.variables].flatMap(([name, planned]): [string, Value][] => {
        if (this.follow(name, []).edit === undefined) return [[name, planned]];
        const { head, base } = this.#assignment(name);
        const old =
          this.#isExplained(name, head) && !this.terragrunt?.input(name, []).edit ? constantOf(base) : undefined;
        return old === undefined ? [] : [[name, old]];
      }),
    );
  }

  follow(name: string, keys: Keys): Trail {
    const what = `The variable ${code(name)}`;
    const pair = this.#assignment(name);
    const isDefault = pair.head === this.#declared(name, "head", "default");
    const input = isDefault ? this.terragrunt?.input(name, keys) : undefined;
    const isExplained = this.#isExplained(name, pair.head);
    if (input && (this.terragrunt?.sets(name) || !isExplained)) return input;
    if (!isExplained || this.base.settings.get(pair.head?.file.path ?? "")?.isUnclear)
      return unknown(`${what} is set from outside the repository, so its value at the base is not known.`);
    const own = compareAttribute(pair, keys, CONSTANT, what);
    const inFile = (path: string): Pair<Attribute> =>
      both((side) => this.#first(name, [path, ...this.#automatic()], side));
    const rival = this.#named().find(({ path }) => {
      const isAssigned = this.base.settings.get(path)?.head?.attributes.has(name) === true;
      return isAssigned && Boolean(compareAttribute(inFile(path), keys, CONSTANT, what).edit) !== Boolean(own.edit);
    });
    if (rival)
      return unknown(
        `${what} is edited in one place that may set it. The plan does not show whether ${code(rival.path)} was used.`,
      );
    return joined([own, input ?? NOTHING]);
  }
}
