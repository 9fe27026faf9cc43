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
import { findReplaced } from "./causes.ts";
import { leavesDeprecated } from "./misleading-state.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";

interface Provider {
  /** As the root module calls it. */
  readonly name: string;
  readonly source: string;
  /** The versions that may be in use, as a semver range. */
  readonly inUse: string;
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
    const summary = sentences(
      (isEdit ? REMEDY.upgradeInPlace : REMEDY.upgrade)({ name, version: fixed }),
      (mayBe(`>=${fixed}`) ? REMEDY.requireIfOlder : REMEDY.requireVersion)({ init }),
      !mayBe(`>=${majorOf(fixed)}`) && REMEDY.majorVersion,
    );
    return remedyWith(provider, `>= ${fixed}, < ${majorOf(fixed) + 1}.0.0`, summary);
  }
  // Going back a major version is no remedy.
  if (introduced === undefined || !mayBe(`<${majorOf(introduced) + 1}`)) return undefined;
  return remedyWith(provider, `< ${introduced}`, REMEDY.downgrade({ name, version: introduced, init }));
}

/** Move to the release that fixed the difference, or back before the one that brought it. */
export const providerVersion: FindRemedies = (judged, candidates) => {
  const { lookup } = judged;
  const providers = new Map<string, Provider>();
  const edited = findReplaced(judged)
    .flatMap(({ all }) => all)
    .filter(({ causes }) => causes.every((one) => isProvenReal(one) && releaseOf(one, "fixed-in") !== undefined));
  return [...candidates.flatMap(({ all }) => all), ...edited].flatMap(({ resource, causes }) => {
    const releases = causes
      .map((cause) => [releaseOf(cause, "fixed-in"), releaseOf(cause, "introduced-in")] as const)
      .filter(([fixed, introduced]) => (fixed ?? introduced) !== undefined);
    if (releases.length === 0) return [];
    const source = sourceOf(resource);
    const provider = cached(providers, source, () => providerAt(lookup, source));
    const [remedy] = releases
      .sort(([a], [b]) => rcompare(complete(a), complete(b)))
      .flatMap(
        ([fixed, introduced]) =>
          remedyFor(lookup.source.tool, provider, causes.every(isProvenReal), fixed, introduced) ?? [],
      );
    return remedy ? [{ ...remedy, fixes: [resource] }] : [];
  });
};
