import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DATA, readFacts } from "../../scripts/catalog/product.js";
import { Catalog } from "../../src/catalog/catalog.ts";
import { FACT_KINDS, factLines } from "../../src/catalog/fact.ts";
import { CURATED, DEPRECATED, GENERATED, RELEASES } from "../../src/catalog/files.ts";
import { GUARDS } from "../../src/judge/risk/guards.ts";
import { LOSSES } from "../../src/catalog/losses.ts";
import { alternatives } from "../../src/catalog/pattern.ts";
import { unique } from "../../src/common/collections.ts";
import { RULES } from "../../src/rules/rules.ts";

const facts = readFacts();
const files = [...new Set(facts.map(({ file }) => file))].map((file) => readFileSync(join(DATA, file), "utf8"));
const failing = (holds) => facts.filter((fact) => !holds(fact)).map(({ at, kind, value }) => `${at} ${kind} ${value}`);

const none = (value) => value === true;
const anything = (value) => value !== null;
const name = (value) => typeof value === "string" && /^[\w.]+$/.test(value);
const noun = (value) => LOSSES.has(value);
const rule = (value) => RULES.some(({ id }) => id === value);
const oneOf = (choices) => (value) => choices.includes(value);
const version = (value) => /^\d+\.\d+\.\d+$/.test(value);
const release = (value) => value.length === 2 && (value[0] === "edit" || rule(value[0])) && version(value[1]);

const SHAPES = {
  stateful: noun,
  rebuilds: noun,
  applies: rule,
  matters: rule,
  distrust: rule,
  default: anything,
  safeguard: (value) => value.length === 2 && GUARDS.has(value[0]),
  "server-added": anything,
  synonyms: (value) => Array.isArray(value) && value.length > 1,
  unit: oneOf(["ms", "s", "m", "h", "d"]),
  retention: oneOf(["forever", "none", "at-once", true]),
  enables: anything,
  selects: oneOf(["prefix", "suffix", "tags", "one-of", "above", "below", "before"]),
  "part-of": (value) => typeof value === "string",
  generates: oneOf(["words", "characters"]),
  successor: name,
  "belongs-in": (value) => value.length === 2 && name(value[1]),
  changeable: (value) => /^[a-z]+( [\w-]+)+$/.test(value),
  mirrors: name,
  "acts-on": name,
  guards: (value) => GUARDS.has(value),
  expires: anything,
  "declared-in": name,
  "set-by": name,
  "renamed-to": name,
  grants: (value) => Array.isArray(value) && value.every(name),
  "only-if": (value) => Object.entries(value).every(([key, wanted]) => name(key) && typeof wanted === "string"),
  keeps: (value) => typeof value === "string",
  "firewall-rule": ({ sources, ports = [] }) => [...sources, ...ports].every(name),
  public: ({ opens, at }) => ["database", "block", "grant"].includes(opens) && typeof at === "string",
  "access-policy": oneOf([true, false]),
  "fixed-in": release,
  "introduced-in": release,
  "in-place-from": version,
  "diff-fixed-in": version,
};

describe("every line of the catalog", () => {
  it("is in a file that the product loads", () => {
    const loaded = [...CURATED, ...GENERATED.values(), DEPRECATED, RELEASES];
    expect(files.filter((file) => !loaded.includes(file)).map((file) => file.split("\n")[0])).toEqual([]);
  });

  it("is found by each type that it names", () => {
    const catalog = new Catalog();
    const brief = ({ type, attribute, kind, value, when }) => JSON.stringify([type, attribute, kind, value, when]);
    const namesOf = ({ type }) => alternatives(type).map((one) => one.replaceAll("*", "x"));
    const known = new Map(
      unique(facts.flatMap(namesOf)).map((type) => [type, new Set(catalog.about(type).map(brief))]),
    );
    expect(failing((fact) => namesOf(fact).every((type) => known.get(type).has(brief(fact))))).toEqual([]);
  });

  it("has six columns, the last of them a source", () => {
    const lines = files.flatMap(factLines);
    expect(lines.length).toBeGreaterThan(0);
    expect(lines.filter((line) => !/^[^\t]+(\t[^\t]*){4}\t\S[^\t]*$/.test(line))).toEqual([]);
  });

  it("has well-formed patterns and at most one condition", () => {
    const isPattern = (pattern) => alternatives(pattern).every((one) => !/[{}]/.test(one));
    const isCondition = (when) => /^([\w.]+=[^=]*)?$/.test(when);
    expect(
      failing(({ type, attribute, when }) => isPattern(type) && isPattern(attribute) && isCondition(when)),
    ).toEqual([]);
  });

  it("has a value of the shape that its kind takes", () => {
    expect(failing(({ kind, value }) => (SHAPES[kind] ?? none)(value))).toEqual([]);
  });

  it("names an attribute unless its kind is about the type", () => {
    const isAboutType = (kind) => FACT_KINDS[kind].startsWith("On a type");
    const isEither = (kind) => SHAPES[kind] === release || kind === "firewall-rule";
    expect(failing(({ kind, attribute }) => isEither(kind) || isAboutType(kind) === (attribute === ""))).toEqual([]);
  });

  it.each([
    ["applies", "matters", ({ value }) => value],
    ["stateful", "stateless", () => ""],
    ["forces", "in-place", () => ""],
  ])("never has both %s and %s", (one, other, subjectOf) => {
    const claims = (kind) =>
      facts
        .filter((fact) => fact.kind === kind)
        .flatMap((fact) =>
          alternatives(fact.type).flatMap((type) =>
            alternatives(fact.attribute).map((attribute) => [type, attribute, subjectOf(fact), fact.when].join(" ")),
          ),
        );
    const claimed = new Set(claims(one));
    expect(claims(other).filter((claim) => claimed.has(claim))).toEqual([]);
  });
});

it("a generated file has exact names, of its own provider", () => {
  const providerOf = ({ file, source }) => (file.startsWith("generated") ? source.split(" ")[0] : undefined);
  const isExact = (fact) => fact.type.startsWith(providerOf(fact)) && !/[{*]/.test(fact.type + fact.attribute);
  expect(facts.some(providerOf)).toBe(true);
  expect(failing((fact) => providerOf(fact) === undefined || isExact(fact))).toEqual([]);
});
