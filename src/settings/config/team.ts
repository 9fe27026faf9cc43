import { Catalog } from "../../catalog/catalog.ts";
import type { Fact, FactKind } from "../../catalog/fact.ts";
import { typeOf } from "../../plan/address.ts";
import type { Value } from "../../plan/value.ts";
import { Hide } from "./hide.ts";
import type { ConfigFile } from "./schema.ts";
import { catalogPath, selects, type Selector } from "./select.ts";

type Claim = Selector & { readonly stateful: boolean; readonly noun?: string | undefined };

function factsOf(types: readonly string[], attributes: readonly string[], kind: FactKind, value: Value): Fact[] {
  return types.flatMap((type) =>
    attributes.map((attribute) => ({ type, attribute, kind, value, when: "", source: "config file" })),
  );
}

/** One claim a pattern, the most exact first. The sort is stable, so of two equals the earlier wins. */
function ranked(claims: readonly Claim[], key: keyof Selector): Claim[] {
  const exactness = (pattern: string): number =>
    pattern.replaceAll("*", "").length * 2 + Number(!pattern.includes("*"));
  return claims
    .flatMap((claim) => (claim[key] ?? []).map((pattern) => ({ claim, pattern })))
    .sort((a, b) => exactness(b.pattern) - exactness(a.pattern))
    .map(({ claim, pattern }) => ({ ...claim, [key]: [pattern] }));
}

function attributeFacts({ equivalent = [], distrust = [] }: Partial<ConfigFile>): Fact[] {
  const equivalences = equivalent.flatMap(({ type, attributes, rule, values, default: unset }) => {
    const paths = attributes.map(catalogPath);
    return [
      ...(rule === undefined ? [] : factsOf(type, paths, "applies", rule)),
      ...(values === undefined ? [] : factsOf(type, paths, "synonyms", values)),
      ...(unset === undefined ? [] : factsOf(type, paths, "default", unset)),
    ];
  });
  const distrusted = distrust.flatMap(({ type, attributes = ["*"], rule }) => {
    const within = attributes.map(catalogPath).flatMap((path) => [path, `${path}.*`, `${path}>*`, `${path}.*>*`]);
    return factsOf(type, within, "distrust", rule);
  });
  return [...equivalences, ...distrusted];
}

/** What is known once a team's config file is read. The plans of a run share it. */
export interface TeamFacts {
  readonly catalog: Catalog;
  readonly hide: Hide;
  /** Undefined where the team says nothing about the address. */
  readonly isStateful: (address: string) => boolean | undefined;
}

/** A catalog keeps what it has looked up, so the library's later calls need not start again. */
const BUILT_IN = new Catalog();

export function teamFacts(config: Partial<ConfigFile>): TeamFacts {
  // Stateful comes first, so that it wins a tie.
  const claims: Claim[] = [
    ...(config.stateful ?? []).map((claim) => ({ ...claim, stateful: true })),
    ...(config.stateless ?? []).map((claim) => ({ ...claim, stateful: false })),
  ];
  const byAddress = ranked(claims, "address");
  const wholeTypes = claims.filter(({ address }) => address === undefined);
  const typeFacts = ranked(wholeTypes, "type").flatMap(({ type = [], stateful, noun = "data store" }) =>
    stateful ? factsOf(type, [""], "stateful", noun) : factsOf(type, [""], "stateless", true),
  );
  const own = [...typeFacts, ...attributeFacts(config)];
  return {
    catalog: own.length > 0 ? new Catalog(own) : BUILT_IN,
    hide: new Hide(config.hide),
    isStateful(address) {
      const type = typeOf(address);
      return byAddress.find((claim) => selects(claim, { type, address }))?.stateful;
    },
  };
}
