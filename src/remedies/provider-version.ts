import { cached } from "../common/collections.ts";
import { hclBlock, hclKey, hclValue } from "../hcl/print.ts";
import { isProvenReal, type Finding } from "../judge/finding.ts";
import type { Lookup } from "../judge/lookup.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { child, textOf } from "../plan/value.ts";
import { code } from "../messages/prose.ts";
import { placesAbove } from "../rules/site.ts";
import { findReplaced } from "./causes.ts";
import { leavesDeprecated } from "./ill-advised.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";
import { isBefore, parseVersion, rangeOf, type Releases } from "./versions.ts";

interface Provider {
  /** As the root module calls it. */
  readonly name: string;
  readonly source: string;
  readonly inUse: Releases;
}

const withoutPublicHost = (source: string): string => source.replace(/^registry\.(terraform\.io|opentofu\.org)\//, "");

/** Before 0.13 a plan has only the provider's name, with its alias. */
function sourceOf({ provider, type }: ResourceChange): string {
  return provider?.includes("/")
    ? withoutPublicHost(provider)
    : `hashicorp/${(provider ?? type).split(/[._]/)[0] ?? ""}`;
}

function providerAt({ plan, source: { locked: releases } }: Lookup, source: string): Provider {
  const type = source.slice(source.lastIndexOf("/") + 1);
  const configs = (plan.providers ?? []).filter((one) =>
    one.source === undefined ? one.name === type : withoutPublicHost(one.source) === source,
  );
  const locked = [...(releases ?? [])].find(([address]) => withoutPublicHost(address) === source)?.[1];
  const inUse = rangeOf(configs.flatMap(({ constraint }) => constraint ?? []));
  // A lock file that the plan's constraints rule out is not the one that was planned with.
  const isPlanned = (version: string): boolean =>
    !isBefore(parseVersion(version), inUse.least) && isBefore(parseVersion(version), inUse.beyond);
  return {
    name: configs.find(({ isRoot }) => isRoot)?.name ?? type,
    source,
    inUse: locked !== undefined && isPlanned(locked) ? rangeOf([locked]) : inUse,
  };
}

function releaseOf(finding: Finding, kind: "fixed-in" | "introduced-in"): string | undefined {
  const { site, rule } = finding;
  const facts = [site, ...placesAbove(site)].flatMap((place) => place.facts.all(kind));
  const fact = facts.find(
    (one) => child(one, 0) === rule || (child(one, 0) === "attribute-migration" && leavesDeprecated(finding)),
  );
  return textOf(child(fact, 1));
}

type Advice = Omit<Remedy, "mends">;

function remedyWith({ name, source }: Provider, version: string, summary: string): Advice {
  const required = `${hclKey(name)} = ${hclValue({ source, version })}`;
  const text = hclBlock("terraform", [hclBlock("required_providers", [required])]);
  return {
    kind: "provider-version",
    doubt: "it changes the provider for every resource",
    summary,
    edits: [{ range: undefined, text }],
  };
}

function remedyFor(
  tool: string,
  provider: Provider,
  isEdit: boolean,
  fixed?: string,
  introduced?: string,
): Advice | undefined {
  const { least, beyond } = provider.inUse;
  const [name, init] = [code(provider.name), code(`${tool} init -upgrade`)];
  if (introduced !== undefined && !isBefore(parseVersion(introduced), beyond)) return undefined;
  if (fixed !== undefined) {
    const version = parseVersion(fixed);
    if (!isBefore(least, version)) return undefined;
    const upgrade = isBefore(version, beyond) ? "If yours is older, require that release" : "Require that release";
    const isMajor = !isBefore([version[0], 0, 0], beyond);
    const news = isEdit
      ? `The ${name} provider makes this change in place from ${fixed} on.`
      : `The ${name} provider no longer plans this difference from ${fixed} on.`;
    const summary = `${news} ${upgrade}, and run ${init}.`;
    const guide = isMajor ? " It is a new major version, so read its upgrade guide first." : "";
    return remedyWith(provider, `>= ${fixed}, < ${version[0] + 1}.0.0`, summary + guide);
  }
  // Going back a major version is no remedy.
  if (introduced === undefined || least[0] > parseVersion(introduced)[0]) return undefined;
  const summary = `The ${name} provider plans this difference from ${introduced} on. To put it off, require an earlier release and run ${init}. That fails if a later release has already upgraded the state.`;
  return remedyWith(provider, `< ${introduced}`, summary);
}

/** Move to the release that fixed the difference, or back before the one that brought it. */
export const providerVersion: FindRemedies = (judged, ailing) => {
  const { lookup } = judged;
  const providers = new Map<string, Provider>();
  const edited = findReplaced(judged)
    .flatMap(({ all }) => all)
    .filter(({ causes }) => causes.every((one) => isProvenReal(one) && releaseOf(one, "fixed-in") !== undefined));
  return [...ailing.flatMap(({ all }) => all), ...edited].flatMap(({ resource, causes }) => {
    const source = sourceOf(resource);
    const provider = cached(providers, source, () => providerAt(lookup, source));
    const newestFirst = (a = "0", b = "0"): number => (isBefore(parseVersion(a), parseVersion(b)) ? 1 : -1);
    const [remedy] = causes
      .map((cause) => [releaseOf(cause, "fixed-in"), releaseOf(cause, "introduced-in")] as const)
      .sort(([a], [b]) => newestFirst(a, b))
      .flatMap(
        ([fixed, introduced]) =>
          remedyFor(lookup.source.tool, provider, causes.every(isProvenReal), fixed, introduced) ?? [],
      );
    return remedy ? [{ ...remedy, mends: [resource] }] : [];
  });
};
