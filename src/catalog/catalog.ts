import { cached, groupBy, unique } from "../common/collections.ts";
import { textOf, valueAt, type Maybe, type Path, type Value } from "../plan/value.ts";
import { factLines, parseFact, type Fact, type FactKind } from "./fact.ts";
import { CURATED, DEPRECATED, GENERATED, RELEASES } from "./files.ts";
import { alternatives, indexBy, matches } from "./pattern.ts";

/** The facts about one attribute of one resource, most specific first. */
export class Facts {
  readonly #first = new Map<FactKind, Value>();

  constructor(private readonly facts: readonly Fact[]) {
    for (const { kind, value } of facts) if (!this.#first.has(kind)) this.#first.set(kind, value);
  }

  all(kind: FactKind): Value[] {
    return this.facts.filter((fact) => fact.kind === kind).map((fact) => fact.value);
  }

  get(kind: FactKind): Maybe {
    return this.#first.get(kind);
  }

  has(kind: FactKind): boolean {
    return this.get(kind) !== undefined;
  }

  text(kind: FactKind): string | undefined {
    return textOf(this.get(kind));
  }

  /** The most specific fact of these kinds, with this value if one is given. */
  first(kinds: readonly FactKind[], value?: Value): Fact | undefined {
    return this.facts.find((fact) => kinds.includes(fact.kind) && (value === undefined || fact.value === value));
  }
}

function specificity({ type, attribute, when }: Fact): number {
  const exactness = (pattern: string): number =>
    pattern.includes("*") ? Math.min(pattern.replaceAll("*", "").length, 9) : 10;
  return exactness(type) * 100 + exactness(attribute) * 2 + Number(when !== "");
}

const CURATED_LINES = CURATED.flatMap(factLines).map((line) => {
  return { line, types: line.slice(0, line.indexOf("\t")), start: line.slice(0, line.search(/[{*\t]/)) };
});

/** Reading the whole catalog would take as long as a small plan does, so only a type's own lines are parsed. */
function builtInFacts(type: string): Fact[] {
  const curated = CURATED_LINES.filter(({ start, types }) => type.startsWith(start) && matches(types, type));
  const generated = [GENERATED.get(type.split("_")[0] ?? "") ?? "", DEPRECATED, RELEASES].flatMap((file) =>
    linesIn(file, type),
  );
  return [...curated.map(({ line }) => line), ...generated].map(parseFact);
}

/** A generated file is sorted by type. */
function linesIn(file: string, type: string): string[] {
  const first = `\n${type}\t`;
  const start = file.indexOf(first);
  if (start < 0) return [];
  let end = start;
  while (file.startsWith(first, end)) end = file.indexOf("\n", end + 1);
  return factLines(file.slice(start, end));
}

interface Condition {
  readonly path: Path;
  readonly pattern: string;
}

function conditionOf(when: string): Condition {
  const steps = when.slice(0, when.indexOf("=")).split(".");
  const path = steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  return { path, pattern: when.slice(when.indexOf("=") + 1) };
}

const tested = ({ path }: Condition, resource: Maybe): string | undefined => textOf(valueAt(resource, path));

/** The facts about one attribute of a type. Resources that meet the same conditions share one answer. */
class Attribute {
  readonly #whens: string[];
  readonly #conditions: Condition[];
  readonly #answers = new Map<string, Facts>();

  constructor(readonly facts: readonly Fact[]) {
    this.#whens = unique(facts.map(({ when }) => when).filter(Boolean));
    this.#conditions = this.#whens.map(conditionOf);
  }

  of(resource: Maybe): Facts {
    let met = "";
    for (const one of this.#conditions) met += matches(one.pattern, tested(one, resource) ?? "") ? "y" : "n";
    return cached(this.#answers, met, this.#answer);
  }

  readonly #answer = (met: string): Facts =>
    new Facts(this.facts.filter(({ when }) => when === "" || met[this.#whens.indexOf(when)] === "y"));
}

interface Entry {
  readonly facts: readonly Fact[];
  readonly byKind: ReadonlyMap<FactKind, readonly Fact[]>;
  readonly attribute: (name: string) => Attribute;
}

/** What is known about providers. `own` facts, from a team's config file, come before the built-in ones. */
export class Catalog {
  readonly #types = new Map<string, Entry>();

  constructor(
    private readonly own: readonly Fact[] = [],
    private readonly builtIn = builtInFacts,
  ) {}

  /** Every fact about a type and its attributes, whatever its condition. */
  about(type: string): readonly Fact[] {
    return this.#entry(type).facts;
  }

  /** Whether facts were generated from the schema of a type's provider. */
  hasSchemaOf(type: string): boolean {
    return GENERATED.has(type.split("_")[0] ?? "");
  }

  /** Whether any fact of this kind is about a type or its attributes. */
  knows(type: string, kind: FactKind): boolean {
    return this.#entry(type).byKind.has(kind);
  }

  /** The attributes that have a fact of this kind. Patterns with a star name none. */
  attributesWith(type: string, kind: FactKind): string[] {
    const patterns =
      this.#entry(type)
        .byKind.get(kind)
        ?.filter((fact) => !fact.attribute.includes("*")) ?? [];
    return unique(patterns.flatMap((fact) => alternatives(fact.attribute)));
  }

  /** `resource` holds the values that conditions are tested on. */
  at(type: string, attribute: string, resource: Maybe): Facts {
    return this.#entry(type).attribute(attribute).of(resource);
  }

  /** Tells whether an attribute has a fact of these kinds under any condition. */
  mayHave(type: string, kinds: readonly FactKind[]): (attribute: string) => boolean {
    const { attribute } = this.#entry(type);
    return (name) => attribute(name).facts.some(({ kind }) => kinds.includes(kind));
  }

  /** Whether a type has facts of this kind with conditions, and `resource` has none of the values that they test. */
  dependsOnMissing(type: string, kind: FactKind, resource: Maybe): boolean {
    const conditional = this.about(type).filter((fact) => fact.kind === kind && fact.when !== "");
    return conditional.length > 0 && conditional.every(({ when }) => tested(conditionOf(when), resource) === undefined);
  }

  #entry(type: string): Entry {
    return cached(this.#types, type, this.#read);
  }

  readonly #read = (type: string): Entry => {
    const own = this.own.filter((fact) => matches(fact.type, type));
    const ranked = this.builtIn(type).map((fact) => ({ fact, rank: specificity(fact) }));
    const facts = [...own, ...ranked.sort((a, b) => b.rank - a.rank).map(({ fact }) => fact)];
    const [matching, known] = [indexBy(facts, ({ attribute }) => attribute), new Map<string, Attribute>()];
    const find = (name: string): Attribute =>
      new Attribute(matching(name).filter((fact) => (fact.attribute === "") === (name === "")));
    return { facts, byKind: groupBy(facts, ({ kind }) => kind), attribute: (name) => cached(known, name, find) };
  };
}
