import coerce from "semver/functions/coerce.js";
import rcompare from "semver/functions/rcompare.js";
import intersects from "semver/ranges/intersects.js";
import { cached } from "../common/collections.ts";
import { hclBlock, hclKey, hclValue } from "../hcl/print.ts";
import { isProvenReal, type Finding } from "../judge/finding.ts";
import type { Lookup } from "../judge/lookup.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { child, textOf } from "../plan/value.ts";
import { sentences, type Message } from "../messages/message.ts";
import { DOUBT, REMEDY } from "../messages/remedies.ts";
import { placesAbove } from "../rules/site.ts";
import { findDoubted, findReplaced, type FixCandidate } from "./causes.ts";
import { releaseFor, releaseUrlOf } from "./changelog.ts";
import { leavesDeprecated } from "./misleading-state.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";

interface Provider {
  /** As the root module calls it. */
  readonly name: string;
  readonly source: string;
  /** The versions that may be in use, as a semver range. */
  readonly inUse: string;
  /** The version in the lock file. */
  readonly locked: string | undefined;
}

const complete = (version = "0"): string => coerce(version)?.version ?? "0.0.0";
const majorOf = (version: string): number => Number.parseInt(version, 10);

/** Terraform reads `1.2` as `1.2.0`, and its `~> 1.2` allows 1.3. A `!=` is left out. */
function rangeOf(constraint: string): string {
  const [, operator = "=", text] = /^(=|[<>]=?|~>)?\s*v?(\d+(?:\.\d+){0,2})(-[\w.]+)?$/.exec(constraint.trim()) ?? [];
  if (text === undefined) return "";
  if (operator !== "~>") return operator + complete(text);
  return text.split(".").length === 3 ? `~${text}` : `>=${complete(text)} <${majorOf(text) + 1}`;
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
  const inUse = configs.flatMap(({ constraint }) => constraint?.split(",").map(rangeOf) ?? []).join(" ");
  // A lock file that the plan's constraints rule out is not the one that was planned with.
  const isPlanned = locked !== undefined && intersects(inUse, complete(locked));
  return {
    name: configs.find(({ isRoot }) => isRoot)?.name ?? type,
    source,
    inUse: isPlanned ? complete(locked) : inUse,
    locked: isPlanned ? complete(locked) : undefined,
  };
}

function releaseOf(finding: Finding, kind: "fixed-in" | "introduced-in"): string | undefined {
  const { site, rule } = finding;
  if (!site.subject.catalog.knows(site.subject.type, kind)) return undefined;
  const facts = [site, ...placesAbove(site)].flatMap((place) => place.facts.all(kind));
  const fact = facts.find(
    (one) => child(one, 0) === rule || (child(one, 0) === "attribute-migration" && leavesDeprecated(finding)),
  );
  return textOf(child(fact, 1));
}

type Advice = Omit<Remedy, "fixes">;

function remedyWith({ name, source }: Provider, version: string, summary: Message): Advice {
  const required = `${hclKey(name)} = ${hclValue({ source, version })}`;
  const text = hclBlock("terraform", [hclBlock("required_providers", [required])]);
  return {
    kind: "provider-version",
    doubt: DOUBT.wholeProvider,
    summary,
    edits: [{ range: undefined, text }],
  };
}

function upgradeTo(provider: Provider, version: string, init: string, why: Message): Advice {
  const mayBe = (range: string): boolean => intersects(provider.inUse, range);
  const summary = sentences(
    why,
    (mayBe(`>=${version}`) ? REMEDY.requireIfOlder : REMEDY.requireVersion)({ init }),
    !mayBe(`>=${majorOf(version)}`) && REMEDY.majorVersion,
  );
  const releaseUrl = provider.locked && releaseUrlOf(provider.source, version);
  const remedy = remedyWith(provider, `>= ${version}, < ${majorOf(version) + 1}.0.0`, summary);
  return { ...remedy, ...(releaseUrl && { releaseUrl }) };
}

/** A changelog's line may hold only under a condition, so it is offered only where the release is known to be newer. */
function fromChangelog(tool: string, provider: Provider, candidate: FixCandidate): Advice | undefined {
  const { name, source, locked } = provider;
  if (locked === undefined) return undefined;
  const release = releaseFor(candidate, locked);
  if (release === undefined || releaseUrlOf(source, release.version) === undefined) return undefined;
  const why = release.isInPlace ? REMEDY.mayUpdateInPlace : REMEDY.mayBeFixed;
  const { version, names } = release;
  const data = { name, locked, version, names, type: candidate.resource.type };
  return upgradeTo(provider, version, `${tool} init -upgrade`, why(data));
}

function remedyFor(
  tool: string,
  provider: Provider,
  isEdit: boolean,
  fixed?: string,
  introduced?: string,
): Advice | undefined {
  const [name, init] = [provider.name, `${tool} init -upgrade`];
  const mayBe = (range: string): boolean => intersects(provider.inUse, range);
  if (introduced !== undefined && !mayBe(`>=${introduced}`)) return undefined;
  if (fixed !== undefined) {
    if (!mayBe(`<${fixed}`)) return undefined;
    return upgradeTo(
      provider,
      fixed,
      init,
      (isEdit ? REMEDY.upgradeInPlace : REMEDY.upgrade)({ name, version: fixed }),
    );
  }
  // Going back a major version is no remedy.
  if (introduced === undefined || !mayBe(`<${majorOf(introduced) + 1}`)) return undefined;
  return remedyWith(provider, `< ${introduced}`, REMEDY.downgrade({ name, version: introduced, init }));
}

/** Move to the release that fixed the difference, or back before the one that brought it. */
export const providerVersion: FindRemedies = (judged, candidates) => {
  const { lookup } = judged;
  const providers = new Map<string, Provider>();
  const providerOf = (resource: ResourceChange): Provider => {
    const source = sourceOf(resource);
    return cached(providers, source, () => providerAt(lookup, source));
  };
  // The instances of a block mostly get the same advice, and comparing ranges is slow.
  const advice = new Map<string, Advice | null>();
  const adviceOn = (provider: Provider, isEdit: boolean, fixed?: string, introduced?: string): Advice | null => {
    const find = (): Advice | null => remedyFor(lookup.source.tool, provider, isEdit, fixed, introduced) ?? null;
    return cached(advice, [provider.source, isEdit, fixed, introduced].join(), find);
  };
  const replaced = findReplaced(judged).flatMap(({ all }) => all);
  const edited = replaced.filter(({ causes }) =>
    causes.every((one) => isProvenReal(one) && releaseOf(one, "fixed-in") !== undefined),
  );
  const curated = [...candidates.flatMap(({ all }) => all), ...edited].flatMap(({ resource, causes }) => {
    const [remedy] = causes
      .map((cause) => [releaseOf(cause, "fixed-in"), releaseOf(cause, "introduced-in")] as const)
      .filter(([fixed, introduced]) => (fixed ?? introduced) !== undefined)
      .sort(([a], [b]) => rcompare(complete(a), complete(b)))
      .flatMap(
        ([fixed, introduced]) => adviceOn(providerOf(resource), causes.every(isProvenReal), fixed, introduced) ?? [],
      );
    return remedy ? [{ ...remedy, fixes: [resource] }] : [];
  });
  if (!lookup.source.locked?.size) return curated;
  const advised = new Set(curated.flatMap(({ fixes }) => fixes));
  const generated = [...replaced, ...findDoubted(judged)].flatMap((candidate) => {
    const { resource } = candidate;
    const remedy = !advised.has(resource) && fromChangelog(lookup.source.tool, providerOf(resource), candidate);
    return remedy ? [{ ...remedy, fixes: [resource] }] : [];
  });
  return [...curated, ...generated];
};
