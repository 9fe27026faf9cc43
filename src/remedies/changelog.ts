import compare from "semver/functions/compare.js";
import { unique } from "../common/collections.ts";
import { isProvenReal, type Finding } from "../judge/finding.ts";
import { textOf } from "../plan/value.ts";
import { placesAbove } from "../rules/site.ts";
import type { FixCandidate } from "./causes.ts";

interface Release {
  readonly version: string;
  /** As the catalog has them, so none is a key from the plan. */
  readonly names: readonly string[];
  readonly isInPlace: boolean;
}

/** Undefined for a provider whose changelog the catalog does not read, such as a fork. */
export function releaseUrlOf(source: string, version: string): string | undefined {
  const name = /^hashicorp\/(aws|azurerm|google|google-beta)$/.exec(source)?.[1];
  return name && `https://github.com/hashicorp/terraform-provider-${name}/releases/tag/v${version}`;
}

function firstAfter(locked: string, { site }: Finding, kind: "in-place-from" | "diff-fixed-in"): Release | undefined {
  if (!site.subject.catalog.knows(site.subject.type, kind)) return undefined;
  return [site, ...placesAbove(site)]
    .flatMap(({ facts, attribute }) =>
      facts
        .all(kind)
        .flatMap((value) => textOf(value) ?? [])
        .map((version) => ({ version, names: [attribute], isInPlace: kind === "in-place-from" })),
    )
    .filter(({ version }) => compare(version, locked) > 0)
    .sort((a, b) => compare(a.version, b.version))[0];
}

/** The first release after the locked one that may end a change. For a replacement, it has to cover every cause. */
export function releaseFor({ resource, causes }: FixCandidate, locked: string): Release | undefined {
  const isReplaced = resource.action === "replace";
  const found = causes.flatMap((cause) => {
    const fixed = isProvenReal(cause) ? undefined : firstAfter(locked, cause, "diff-fixed-in");
    // A line about a block does not hold for a part of it that the newest release still replaces for.
    const mayUpdate = isReplaced && !cause.site.facts.has("forces");
    return (mayUpdate ? firstAfter(locked, cause, "in-place-from") : undefined) ?? fixed ?? [];
  });
  const version = found
    .map((one) => one.version)
    .sort(compare)
    .at(-1);
  if (version === undefined || (isReplaced && found.length < causes.length)) return undefined;
  return {
    version,
    names: unique(found.flatMap(({ names }) => names)),
    isInPlace: found.every(({ isInPlace }) => isInPlace),
  };
}
