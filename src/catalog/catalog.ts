import { cached, groupBy, unique } from "../collections.ts";
import { textOf, valueAt, type Maybe, type Path, type Value } from "../plan/value.ts";
import { parseFact, type Fact, type FactKind } from "./fact.ts";
import { CURATED, GENERATED } from "./files.ts";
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

const LONGEST_START = 40;
const NO_FACTS = new Facts([]);

const conditions = new Map<string, { path: Path; pattern: string }>();

function conditionOf({ when }: Fact): { path: Path; pattern: string } {
  return cached(conditions, when, () => {
    const [attribute = "", pattern = ""] = when.split("=");
    return { path: attribute.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step)), pattern };
  });
}

/** The value that a fact's condition tests. */
function tested(fact: Fact, resource: Maybe): string | undefined {
  return textOf(valueAt(resource, conditionOf(fact).path));
}

function holding(facts: readonly Fact[], resource: Maybe): Facts {
  const holds = (fact: Fact): boolean => matches(conditionOf(fact).pattern, tested(fact, resource) ?? "");
  return new Facts(facts.filter((fact) => fact.when === "" || holds(fact)));
}

/** The lines whose type may match: it starts as this one does, up to its first brace or star. */
function curatedLines(type: string): string[] {
  const start = type
    .slice(0, LONGEST_START)
    .split("")
    .reduceRight(
      (rest, one) => `(?:[{*]|${one.replace(/\W/, ".")}${rest})`,
      type.length > LONGEST_START ? "" : "[{*\\t]",
    );
  const line = new RegExp(`\\n(?=[^#\\n])${start}[^\\n]*`, "g");
  const files = CURATED.filter(([shared]) => type.startsWith(shared));
  return files.flatMap(([, file]) => file().match(line) ?? []).map((found) => found.slice(1));
}

/** Generated files are large and sorted by type, so only the lines of one type are ever parsed. */
function generatedLines(type: string): string[] {
  const file = GENERATED.get(type.split("_")[0] ?? "")?.() ?? "";
  const lines: string[] = [];
  const start = `\n${type}\t`;
  for (let at = file.indexOf(start); at >= 0 && file.startsWith(start, at);) {
    const end = file.indexOf("\n", at + 1);
    lines.push(file.slice(at + 1, end));
    at = end;
  }
  return lines;
}

interface Entry {
  readonly facts: readonly Fact[];
  readonly byKind: ReadonlyMap<FactKind, readonly Fact[]>;
  /** A list where some of the facts have conditions, which each resource has to be tested for. */
  readonly factsOf: (attribute: string) => Facts | Fact[];
  readonly attributes: Map<string, Facts | Fact[]>;
  readonly tests: Map<readonly FactKind[], (attribute: string) => boolean>;
}

/** What is known about providers. `own` facts, from a team's config file, come before the built-in ones. */
export class Catalog {
  readonly #types = new Map<string, Entry>();

  constructor(private readonly own: readonly Fact[] = []) {}

  /** Every fact about a type and its attributes, whatever its condition. */
  about(type: string): readonly Fact[] {
    return this.#entry(type).facts;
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
    const { attributes, factsOf } = this.#entry(type);
    const found = cached(attributes, attribute, factsOf);
    return found instanceof Facts ? found : holding(found, resource);
  }

  /** Tells whether an attribute has a fact of these kinds under any condition. Pass the same list each time. */
  mayHave(type: string, kinds: readonly FactKind[]): (attribute: string) => boolean {
    const { facts, tests } = this.#entry(type);
    return cached(tests, kinds, () => {
      const patterns = facts.filter(({ kind }) => kinds.includes(kind)).map(({ attribute }) => attribute);
      const matching = indexBy(patterns, (pattern) => pattern);
      const answers = new Map<string, boolean>();
      const has = (attribute: string): boolean => matching(attribute).length > 0;
      return (attribute) => cached(answers, attribute, has);
    });
  }

  /** Whether a type has facts of this kind with conditions, and `resource` has none of the values that they test. */
  dependsOnMissing(type: string, kind: FactKind, resource: Maybe): boolean {
    const conditional = this.about(type).filter((fact) => fact.kind === kind && fact.when !== "");
    return conditional.length > 0 && conditional.every((fact) => tested(fact, resource) === undefined);
  }

  #entry(type: string): Entry {
    return this.#types.get(type) ?? this.#read(type);
  }

  #read(type: string): Entry {
    return cached(this.#types, type, () => {
      const curated = curatedLines(type).filter((line) => matches(line.slice(0, line.indexOf("\t")), type));
      const builtIn = [...curated, ...generatedLines(type)].map(parseFact);
      const own = this.own.filter((fact) => matches(fact.type, type));
      const ranked = builtIn.map((fact) => ({ fact, rank: specificity(fact) })).sort((a, b) => b.rank - a.rank);
      const facts = [...own, ...ranked.map(({ fact }) => fact)];
      const matching = indexBy(facts, ({ attribute }) => attribute);
      const factsOf = (attribute: string): Facts | Fact[] => {
        const found = matching(attribute).filter((fact) => (fact.attribute === "") === (attribute === ""));
        if (found.length === 0) return NO_FACTS;
        return found.some(({ when }) => when !== "") ? found : new Facts(found);
      };
      return {
        facts,
        byKind: groupBy(facts, ({ kind }) => kind),
        factsOf,
        attributes: new Map(),
        tests: new Map(),
      };
    });
  }
}
